"""For each clock, the change that matters, and what to believe of the noise between processes."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot

from warpwatch.units import format_share

DEFAULT_THRESHOLDS = {"device": 0.02, "span": 0.03, "host": 0.03}
# Relative deviations between processes, for files that hold none. On an H100, long kernels stay well within 0.5%, and
# the median case on the other clocks has 3 to 6%.
_ASSUMED_NOISE = {"device": 0.005, "span": 0.05, "host": 0.05}
# Each process calibrates the event pair anew, which moves its times by this much, however short they are.
_ASSUMED_TICKS = 1.5
# A few processes can agree by luck, or because they are all rounded to the same tick.
_LEAST_NOISE, _LEAST_TICKS = 0.0002, 0.5


@dataclass(frozen=True)
class Tolerance:
    chosen: Mapping[str, float]  # the user's thresholds, by clock
    event_tick_ns: float

    def threshold(self, clock: str) -> float:
        return self.chosen.get(clock, DEFAULT_THRESHOLDS[clock])

    def assumed_noise(self, clock: str, time_ns: float) -> float:
        return hypot(_ASSUMED_NOISE[clock], _ASSUMED_TICKS * self._tick_share(clock, time_ns))

    def least_noise(self, clock: str, time_ns: float) -> float:
        return hypot(_LEAST_NOISE, _LEAST_TICKS * self._tick_share(clock, time_ns))

    def describe(self) -> str:
        return ", ".join(f"{clock} {format_share(self.threshold(clock))}" for clock in DEFAULT_THRESHOLDS)

    def _tick_share(self, clock: str, time_ns: float) -> float:
        return 0 if clock == "host" else self.event_tick_ns / time_ns
