"""For each clock, the change that matters and the noise to expect between processes."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import hypot

from warpwatch.units import format_share, format_time

DEFAULT_THRESHOLDS = {"device": 0.02, "span": 0.15, "host": 0.15}
# Relative standard deviations between processes. On an H100, long kernels stay well within 0.5%, and the median
# case on the other clocks has 4%.
_NOISE = {"device": 0.005, "span": 0.04, "host": 0.04}
# Each process calibrates the event pair anew, which moves its times by about a tick, however short they are.
_NOISE_TICKS = 1
# Four times that noise, like the default thresholds. A few processes could not tell a smaller change from noise.
_THRESHOLD_TICKS = 4


@dataclass(frozen=True)
class Tolerance:
    chosen: Mapping[str, float]  # the user's thresholds, by clock
    event_tick_ns: float

    def threshold(self, clock: str, time_ns: float) -> float:
        least = _THRESHOLD_TICKS * self._tick_share(clock, time_ns)
        return self.chosen.get(clock, max(DEFAULT_THRESHOLDS[clock], least))

    def noise(self, clock: str, time_ns: float) -> float:
        return hypot(_NOISE[clock], _NOISE_TICKS * self._tick_share(clock, time_ns))

    def describe(self) -> str:
        words = {clock: format_share(share) for clock, share in {**DEFAULT_THRESHOLDS, **self.chosen}.items()}
        if self.event_tick_ns and "device" not in self.chosen:
            words["device"] += f" (at least {format_time(_THRESHOLD_TICKS * self.event_tick_ns)})"
        return ", ".join(f"{clock} {threshold}" for clock, threshold in words.items())

    def _tick_share(self, clock: str, time_ns: float) -> float:
        return self.event_tick_ns / time_ns if clock == "device" else 0
