from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from warpwatch.analysis.points import Point, Points, lasting_from, leaders


def point(value, spread=0.0, variant="a", file=0, **axes):
    return Point(file, variant, axes, value, value * (1 - spread), value * (1 + spread))


_POINTS = st.builds(point, st.floats(1, 1e9), st.floats(0, 0.9))


@given(_POINTS, _POINTS)
def test_a_speedup_holds_its_value_and_reverses_with_its_sides(first, second):
    forth, back = first.speedup_over(second), second.speedup_over(first)
    assert forth.low <= forth.value <= forth.high
    assert (forth.value, forth.low) == pytest.approx((1 / back.value, 1 / back.high))
    assert not (forth.is_gain and back.is_gain)


@given(st.lists(_POINTS, min_size=1, max_size=8))
def test_the_leaders_are_the_lowest_and_all_that_it_does_not_beat(costs):
    best, *level = leaders(Points(costs))
    assert best.value == min(cost.value for cost in costs)
    assert len(level) == sum(not best.beats(cost) for cost in costs) - 1


def test_a_win_must_pass_both_the_margin_and_the_spread():
    assert point(100).beats(point(106))
    assert not point(100).beats(point(104))
    assert not point(100, spread=0.1).beats(point(120, spread=0.1))


@given(st.lists(st.booleans(), max_size=8))
def test_a_crossover_is_the_start_of_the_last_unbroken_run_of_wins(wins):
    curve = [point(2 if win else 0.5, n=n) for n, win in enumerate(wins)]
    start = lasting_from(curve, lambda each: each.is_gain)
    assert (start and start.axes["n"]) == next((n for n in range(len(wins)) if all(wins[n:])), None)


def test_a_speedup_never_pairs_two_files_or_two_axis_values():
    baseline = Points([point(10, n=1), point(40, n=2, file=1)])
    others = Points([point(5, n=1), point(5, n=2), point(5, n=1, file=1), point(5, n=2, file=1)])
    assert [(each.file, each.axes, each.value) for each in others.speedup_over(baseline)] == [
        (0, {"n": 1}, 2),
        (1, {"n": 2}, 8),
    ]


def test_a_variant_that_wins_in_every_pass_wins_even_if_the_host_makes_both_unsteady():
    moods = ((0, 0.8), (1, 1.0), (2, 1.2))
    quick, slow = (replace(point(value, 0.5), passes=moods) for value in (100, 130))
    assert quick.beats(slow)
    assert (quick.speedup_over(slow).low, quick.speedup_over(slow).high) == pytest.approx((1.3, 1.3))
    assert not quick.beats(replace(slow, passes=((0, 1.2), (1, 1.0), (2, 0.8))))
    assert not quick.beats(replace(slow, passes=moods[:2]))
    assert not quick.beats(replace(slow, file=1))
