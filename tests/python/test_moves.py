"""The search for steps and drift in a series, on seeded noise."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warpwatch.analysis.history import ERROR_RATE
from warpwatch.analysis.moves import LEAST_CHANGE, find_course

CASES = 967
seeds = st.integers(0, 2**32 - 1)
pytestmark = pytest.mark.filterwarnings("error")


def course_of(values, **options):
    return find_course(np.array(values, float), ERROR_RATE / CASES, **options)


def noisy(levels, deviation, seed):
    return np.array(levels) * np.exp(np.random.default_rng(seed).normal(0, deviation, len(levels)))


NOISES = {
    "normal": lambda random, count: random.normal(size=count),
    "heavy tails": lambda random, count: random.standard_t(3, count),
    "outliers": lambda random, count: random.normal(size=count) + 30 * (random.random(count) < 0.02),
    "slow": lambda random, count: np.convolve(random.normal(size=count + 5), 0.4 ** np.arange(6), "valid"),
}


@pytest.mark.parametrize("count", [11, 300])
@pytest.mark.parametrize("kind", NOISES)
def test_noise_is_not_a_change_among_a_whole_suite_of_cases(kind, count):
    random = np.random.default_rng(0)
    wrong = sum(bool(course_of(np.exp(0.03 * NOISES[kind](random, count))).moves) for _ in range(CASES))
    assert wrong <= (1 if kind == "normal" else 3)


@settings(max_examples=30)
@given(seeds, st.sampled_from([(0, 1), (0, 4), (0, 27), (289, 1)]), st.sampled_from([1.012, 1 / 1.012]))
def test_ten_small_steps_are_one_change(seed, shape, step):
    steady, values_per_step = shape
    steps = [0] * steady + [number for number in range(11) for _ in range(values_per_step)]
    [move] = course_of(noisy(step ** np.array(steps), 0.005, seed)).moves
    assert move.ratio == pytest.approx(step**10, abs=0.03)
    assert move.start >= steady - 4


@given(seeds, st.integers(4, 60), st.integers(4, 60), st.sampled_from([0.5, 1.45, 46]))
def test_a_step_is_found_where_it_is(seed, before, after, factor):
    [move] = course_of(noisy([1] * before + [factor] * after, 0.01, seed), known_noise=0.01).moves
    assert (move.steps, move.ratio) == ((before,), pytest.approx(factor, rel=0.03))


@given(seeds, st.integers(0, 59))
def test_one_wild_run_neither_makes_nor_hides_a_drift(seed, place):
    wild = np.where(np.arange(60) == place, 10, 1)
    assert course_of(noisy(wild, 0.01, seed)).moves == []
    [move] = course_of(noisy(wild * np.geomspace(1, 1.127, 60), 0.01, seed)).moves
    assert move.ratio == pytest.approx(1.127, abs=0.03)


def test_an_old_gain_does_not_hide_a_new_loss():
    levels = [2] * 100 + [1] * 190 + list(1.012 ** np.arange(1, 11))
    gain, loss = course_of(noisy(levels, 0.005, 0)).moves
    assert (gain.steps, loss.steps) == ((100,), ())
    assert (gain.ratio, loss.ratio) == pytest.approx((0.5, 1.127), abs=0.015)


@pytest.mark.parametrize("recent", [1, 2, 3])
def test_a_step_counts_once_three_values_hold_it(recent):
    course = course_of(noisy([1] * 20 + [2] * recent, 0.01, 0))
    [found] = course.moves if recent == 3 else [course.jump]
    assert (found.steps, len(course.moves) + bool(course.jump)) == ((20,), 1)


def test_values_that_agree_by_luck_are_judged_by_their_intervals():
    values = [1] * 5 + [1.05] * 5
    assert course_of(values).moves
    assert not course_of(values, known_noise=0.02).moves


@given(seeds, st.floats(1e-6, 1e12))
def test_the_unit_and_the_direction_do_not_matter(seed, unit):
    values = noisy([1] * 15 + [1.1] * 15, 0.03, seed)
    same, inverse = course_of(values), course_of(unit / values)
    assert [move.ratio for move in same.moves] == pytest.approx([1 / move.ratio for move in inverse.moves])


@given(st.lists(st.sampled_from([1, 1.001, 2]) | st.floats(1e-9, 1e99), min_size=1, max_size=40))
def test_any_positive_values_give_moves_in_order_and_within_the_series(values):
    course = course_of(values)
    assert min(course.first, course.last) > 0
    assert [move.start for move in course.moves] == sorted(move.start for move in course.moves)
    assert all(0 <= move.start < move.end < len(values) and move.size > LEAST_CHANGE / 2 for move in course.moves)
