"""How much a time has changed, with an interval. Plain numbers in and out; docs/diff.md explains the model.

Times are logarithms here, so that a deviation is a share of the time. One process gives one observation: memory
placement and the calibration are fixed once per process, so its samples agree far better than two processes do.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

# The chance that the true ratio lies beyond a given end of its interval, so the interval holds 90%.
ERROR_RATE = 0.05
# An assumed deviation is trusted as if this many observations had shown it.
_ASSUMED_FREEDOM = 8
# With fewer degrees of freedom, not even a tenfold change would show.
_LEAST_FREEDOM = 2
# Among the thousand cases of a suite, luck this rare is to be expected.
_RAREST_LUCK = 0.001
# Times also drift more slowly than a run lasts. This is the variance of that drift, as a share of the variance
# between the passes of a run. A row's own interval assumes the same.
DEVICE_DRIFT_SHARE = 0.075
HOST_DRIFT_SHARE = 0.15
# Turns a median absolute deviation into a standard one.
SIGMA_PER_MAD = 1.4826


class Sample(NamedTuple):
    """One side's observations of one time."""

    log_times: Sequence[float]
    drift: float = 0  # the share of their variance that is left in their mean, however many there are


class Allowance(NamedTuple):
    """How much of a difference something other than the code could explain. More processes do not shrink it."""

    upwards: float = 0
    downwards: float = 0

    @classmethod
    def for_moves(cls, *moves: float) -> "Allowance":
        return cls(max([0, *moves]), -min([0, *moves]))

    def plus(self, other: "Allowance") -> "Allowance":
        return Allowance(self.upwards + other.upwards, self.downwards + other.downwards)


class Difference(NamedTuple):
    """After minus before."""

    centre: float
    error: float  # the standard error of the centre
    freedom: float


class Change(NamedTuple):
    """The ratio is the time after divided by the time before, and `low` to `high` is its interval."""

    before_ns: float
    after_ns: float
    before_processes: int
    after_processes: int
    ratio: float
    low: float
    high: float
    threshold: float  # a fraction
    p_value: float  # one-sided, against a change no larger than the threshold, for this case alone

    @property
    def is_past_threshold(self) -> bool:
        return self.low > 1 + self.threshold or self.high < 1 / (1 + self.threshold)


def deviation(*samples: Sequence[float]) -> float:
    """Pooled over the samples, each about its own mean. It is 0 if none has two values."""
    squares = 0.0
    for values in samples:
        centre = fmean(values)
        squares += sum((value - centre) ** 2 for value in values)
    return math.sqrt(squares / max(sum(len(values) - 1 for values in samples), 1))


def deviation_without_luck(before: Sequence[float], after: Sequence[float], usual: float) -> float:
    """A few observations can agree by luck. Their deviation is raised towards `usual`, as far as luck could explain."""
    from scipy.special import chdtri  # imported here to keep --help quick

    seen, freedom = deviation(before, after), len(before) + len(after) - 2
    most = seen * math.sqrt(freedom / float(chdtri(freedom, 1 - _RAREST_LUCK)))
    return max(seen, min(most, usual))


def paired_difference(before: Sequence[float], after: Sequence[float], least: float) -> Difference:
    """For two or more pairs of processes that took turns. `least` is the smallest deviation that is believed."""
    differences = [new - old for old, new in zip(before, after, strict=True)]
    error = max(deviation(differences), least * math.sqrt(2)) / math.sqrt(len(differences))
    return Difference(fmean(differences), error, len(differences) - 1)


def shows_noise(before: Sample, after: Sample) -> bool:
    return len(before.log_times) + len(after.log_times) - 2 >= _LEAST_FREEDOM


def separate_difference(before: Sample, after: Sample, least: float, assumed: float) -> Difference:
    """Welch's, for processes that ran apart. The deviation `assumed` stands in only if the observations show none."""
    sides = before, after
    pooled = deviation(before.log_times, after.log_times)
    if not shows_noise(before, after):
        deviations, freedom = [max(pooled, assumed)] * 2, _ASSUMED_FREEDOM
    elif min(len(side.log_times) for side in sides) == 1:
        deviations, freedom = [pooled] * 2, max(len(side.log_times) for side in sides) - 1
    else:
        deviations, freedom = [deviation(side.log_times) for side in sides], None
    variances = [
        max(each, least) ** 2 * (1 / len(side.log_times) + side.drift)
        for each, side in zip(deviations, sides, strict=True)
    ]
    welch = (variance**2 / (len(side.log_times) - 1) for variance, side in zip(variances, sides, strict=True))
    return Difference(
        fmean(after.log_times) - fmean(before.log_times),
        math.sqrt(sum(variances)),
        freedom or max(sum(variances) ** 2 / sum(welch), _LEAST_FREEDOM),
    )


def to_change(
    difference: Difference, allowance: Allowance, before_ns: float, processes: tuple[int, int], threshold: float
) -> Change:
    # Student's t. Imported here to keep --help quick; scipy.stats would take twice as long.
    from scipy.special import stdtr, stdtrit

    (centre, error, freedom), (upwards, downwards) = difference, allowance
    reach = error * float(stdtrit(freedom, 1 - ERROR_RATE))
    ratio, low, high = (_exp(each) for each in (centre, centre - upwards - reach, centre + downwards + reach))
    excess = max(centre - upwards, -centre - downwards) - math.log1p(threshold)
    p_value = float(stdtr(freedom, -excess / error))
    return Change(before_ns, before_ns * ratio, *processes, ratio, low, high, threshold, p_value)


def _exp(log: float) -> float:
    """Absurd input must not overflow."""
    return math.exp(min(max(log, -400), 400))
