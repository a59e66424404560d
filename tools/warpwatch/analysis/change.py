"""How much a time has changed, with an interval. Plain numbers in and out; docs/diff.md explains the model.

A process is one observation, however many repetitions it holds: memory placement, the core and the calibration are
fixed once per process, so its repetitions agree with each other far better than with the next process.
"""

import math
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

# The chance that the true ratio lies beyond a given end of its interval, so the interval holds 90%.
ERROR_RATE = 0.05
# The assumed noise counts as this many observations. With fewer, one file per side could miss a doubling.
PRIOR_WEIGHT = 8

_SIGMAS_IN_95_PERCENT = 1.96
_SIGMA_PER_MAD = 1.4826
_MEDIAN_ERROR_FACTOR = math.sqrt(math.pi / 2)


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
    p_value: float  # one-sided, against no change, for this case alone

    @property
    def is_past_threshold(self) -> bool:
        return self.low > 1 + self.threshold or self.high < 1 / (1 + self.threshold)


class Observation(NamedTuple):
    """One case in one process. `error` is the standard error of `log_time` within that process."""

    log_time: float
    error: float


def observe(times_ns: Sequence[float], uncertainty_ns: float | None) -> Observation:
    """The median of the repetitions. Its error is from their scatter or the stated uncertainty, whichever is more."""
    logs = [math.log(time) for time in times_ns]
    centre = median(logs)
    scatter = median(abs(log - centre) for log in logs) * _SIGMA_PER_MAD * _MEDIAN_ERROR_FACTOR
    stated = (uncertainty_ns or 0) / _SIGMAS_IN_95_PERCENT / math.exp(centre)
    return Observation(centre, max(scatter, stated) / math.sqrt(len(logs)))


def typical_ns(observations: Sequence[Observation]) -> float:
    """The geometric mean. It is not trimmed: trimming makes a case that flips between two speeds look steady."""
    return math.exp(fmean(observation.log_time for observation in observations))


def estimate(before: Sequence[Observation], after: Sequence[Observation], noise: float, threshold: float) -> Change:
    """A moderated t interval on log times. `noise` is the assumed relative deviation between processes."""
    # Student's t. Imported here to keep --help quick; scipy.stats would take twice as long.
    from scipy.special import stdtr, stdtrit

    before_ns, after_ns = typical_ns(before), typical_ns(after)
    squares = sum(
        (observation.log_time - math.log(centre)) ** 2
        for side, centre in ((before, before_ns), (after, after_ns))
        for observation in side
    )
    freedom = len(before) + len(after) - 2
    assumed = math.hypot(noise, median(observation.error for observation in (*before, *after))) ** 2
    # A few processes may agree by luck, so the assumption can raise the variance. It never lowers what was seen.
    moderated = (PRIOR_WEIGHT * assumed + squares) / (PRIOR_WEIGHT + freedom)
    variance = max(moderated, squares / max(freedom, 1))
    error = math.sqrt(variance * (1 / len(before) + 1 / len(after)))

    ratio = after_ns / before_ns
    reach = error * float(stdtrit(PRIOR_WEIGHT + freedom, 1 - ERROR_RATE))
    factor = math.exp(min(reach, 100))  # absurd input must not overflow
    p_value = float(stdtr(PRIOR_WEIGHT + freedom, -abs(math.log(ratio)) / error))
    return Change(
        before_ns, after_ns, len(before), len(after), ratio, ratio / factor, ratio * factor, threshold, p_value
    )
