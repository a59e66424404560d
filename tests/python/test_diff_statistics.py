"""The statistics behind `warpwatch diff`, on plain numbers."""

import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from warpwatch.analysis.change import PRIOR_WEIGHT, estimate, observe
from warpwatch.analysis.tolerance import Tolerance
from warpwatch.diff.verdicts import Verdict, judge

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
process_times = st.lists(st.floats(900, 1100), min_size=1, max_size=8)
factors = st.floats(0.3, 3)
DEFAULTS = Tolerance({}, event_tick_ns=32)


def change(before, after, clock="device"):
    old, new = ([observe([time], None) for time in times] for times in (before, after))
    return estimate(old, new, DEFAULTS.noise(clock, 20_000), DEFAULTS.threshold(clock, 20_000))


def scaled(times, factor):
    return [time * factor for time in times]


def draws(generator, count, deviation, centre=1.0):
    return [generator.lognormvariate(math.log(centre), deviation) for _ in range(count)]


@seeded
@given(process_times, process_times, factors)
def test_swapping_the_sides_mirrors_the_result(before, after, factor):
    forward, backward = change(before, scaled(after, factor)), change(scaled(after, factor), before)
    assert (forward.low, forward.ratio, forward.high) == pytest.approx(
        (1 / backward.high, 1 / backward.ratio, 1 / backward.low)
    )
    mirrored = {Verdict.SLOWER: Verdict.FASTER, Verdict.FASTER: Verdict.SLOWER}
    assert judge(backward, 100) is mirrored.get(judge(forward, 100), judge(forward, 100))


@seeded
@given(process_times, process_times, st.floats(1e-3, 1e9))
def test_the_unit_of_time_does_not_matter(before, after, unit):
    plain, converted = change(before, after), change(scaled(before, unit), scaled(after, unit))
    assert (converted.low, converted.high) == pytest.approx((plain.low, plain.high))


@seeded
@given(process_times, process_times, factors, st.integers(1, 10_000))
def test_a_verdict_never_contradicts_its_interval(before, after, factor, chances):
    found = change(before, scaled(after, factor))
    verdict = judge(found, chances)
    assert found.low < found.ratio < found.high
    assert verdict is not Verdict.SLOWER or found.low > 1.02
    assert verdict is not Verdict.FASTER or found.high < 1 / 1.02
    assert (verdict is Verdict.SAME) == (1 / 1.02 <= found.low <= found.high <= 1.02)


@seeded
@given(process_times, process_times, factors, st.floats(1.001, 10))
def test_a_further_slowdown_never_improves_the_verdict(before, after, factor, further):
    if judge(change(before, scaled(after, factor)), 900) is Verdict.SLOWER:
        assert judge(change(before, scaled(after, factor * further)), 900) is Verdict.SLOWER
    assert change(before, scaled(after, factor * further)).low > change(before, scaled(after, factor)).low


@seeded
@given(*[st.lists(st.floats(1e-9, 1e109), min_size=1, max_size=3)] * 2, st.floats(-1e100, 1e100))
def test_any_times_that_the_reader_accepts_give_finite_numbers(before, after, uncertainty):
    found = estimate([observe(before, uncertainty)], [observe([time], None) for time in after], 0.005, 0.02)
    assert all(map(math.isfinite, found))
    assert found.low > 0


def test_a_noisy_case_gets_the_standard_error_of_students_test():
    before, after = [100, 140, 90, 120], [150, 110, 170, 135, 160]
    student = stats.ttest_ind([math.log(time) for time in after], [math.log(time) for time in before])
    assert change(before, after).p_value == pytest.approx(stats.t.sf(student.statistic, student.df + PRIOR_WEIGHT))


@pytest.mark.parametrize(("deviation", "least"), [(0.01, 0.99), (0.04, 0.9), (0.2, 0.86)])
def test_the_interval_covers_the_true_ratio(deviation, least):
    generator = random.Random(1)
    changes = [change(draws(generator, 4, deviation), draws(generator, 4, deviation, 1.3), "host") for _ in range(2000)]
    assert sum(found.low <= 1.3 <= found.high for found in changes) / len(changes) >= least


def test_hundreds_of_unchanged_cases_seldom_raise_an_alarm():
    generator = random.Random(2)
    alarms = 0
    for _ in range(20):
        deviations = draws(generator, 500, 1.0, centre=0.04)  # a tenth of the cases move by more than the threshold
        changes = [change(draws(generator, 4, each), draws(generator, 4, each), "host") for each in deviations]
        alarms += any(judge(found, len(changes)) is Verdict.SLOWER for found in changes)
    assert alarms <= 2


def test_three_percent_on_the_device_is_caught_in_four_rounds():
    generator = random.Random(3)
    verdicts = Counter(
        judge(change(draws(generator, 4, 0.003), draws(generator, 4, 0.003, 1.03)), chances=9) for _ in range(500)
    )
    assert verdicts[Verdict.SLOWER] >= 450
    assert verdicts[Verdict.SAME] == 0


@pytest.mark.parametrize("processes", [(1, 1), (1, 2), (2, 2), (4, 4)])
def test_a_doubling_is_caught_among_thousands_of_cases(processes):
    assert judge(change([100] * processes[0], [200] * processes[1], "host"), 9000) is Verdict.SLOWER


def test_a_change_that_stands_alone_may_be_chance_in_a_crowd():
    found = change([100], [135], "host")
    assert (judge(found, 1), judge(found, 900)) == (Verdict.SLOWER, Verdict.UNSURE)


def test_a_case_that_flips_between_two_speeds_is_unsure():
    assert judge(change([100, 100, 100, 100, 150], [150, 150, 150, 150, 100], "host"), 1) is Verdict.UNSURE


def test_one_wild_repetition_moves_neither_the_time_nor_its_error():
    assert observe([100, 101, 99, 100, 900], None) == pytest.approx(observe([100, 101, 99, 100, 102], None))


def test_the_uncertainty_that_the_harness_states_widens_the_interval():
    verdicts = [
        judge(estimate([observe([1000], stated)], [observe([1100], stated)], 0.005, 0.02), 1) for stated in (1, 200)
    ]
    assert verdicts == [Verdict.SLOWER, Verdict.UNSURE]


def test_the_default_threshold_is_no_less_than_four_ticks_but_a_chosen_one_stands():
    assert DEFAULTS.threshold("device", 1000) == 0.128
    assert DEFAULTS.threshold("device", 10_000) == 0.02
    assert DEFAULTS.threshold("host", 50) == 0.15
    assert Tolerance({"device": 0.01}, 32).threshold("device", 1000) == 0.01
