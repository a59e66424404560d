"""Tells a changed machine from changed code, by the fixed probes that each pass records."""

import math
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from warpwatch.analysis.change import HOST_DRIFT_SHARE, Allowance, deviation
from warpwatch.diff.side import Side
from warpwatch.units import format_share

_TITLES = {
    "cpu_loop_ns": "a fixed CPU loop",
    "cpu_array_ns": "a CPU loop over an array",
    "launch_ns": "a launch",
    "round_trip_ns": "a launch and its wait",
    "copy_in_ns": "a copy to the GPU",
    "copy_out_ns": "a copy from the GPU",
}
_WORTH_STATING = 0.05


class _Probe(NamedTuple):
    title: str
    shift: float  # of the logarithm of its time, after minus before
    deviation: float  # between passes


class MachineChange:
    def __init__(self, before: Side, after: Side) -> None:
        old, new = _log_times(before), _log_times(after)
        self._probes = [
            _Probe(title, fmean(new[key]) - fmean(old[key]), deviation(old[key], new[key]))
            for key, title in _TITLES.items()
            if key in old and key in new
        ]

    @property
    def unseen_drift(self) -> float:
        """Probes are brief and unlike most cases, so they show only about half of the host's drift."""
        return HOST_DRIFT_SHARE / 2 if self._probes else HOST_DRIFT_SHARE

    def could_explain(self, case_deviation: float) -> Allowance:
        """How far it could have moved a time that depends on the host.

        A case that stayed steady while a probe moved from pass to pass cannot depend much on what that probe measures.
        """
        moves = [
            probe.shift * (case_deviation / probe.deviation if case_deviation < probe.deviation else 1)
            for probe in self._probes
        ]
        return Allowance.for_moves(*moves)

    def describe(self) -> Iterator[str]:
        for title, shift, _ in self._probes:
            if abs(change := math.expm1(shift)) >= _WORTH_STATING:
                yield f"{title} takes {format_share(abs(change))} {'more' if change > 0 else 'less'} time"


def _log_times(side: Side) -> dict[str, list[float]]:
    times = defaultdict(list)
    for file in side.files:
        for probes in file.probes:
            for key, time in probes.items():
                times[key].append(math.log(time))
    return times
