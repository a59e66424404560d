"""What a history keeps of each result file: a few numbers per case."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from warpwatch.analysis.moves import Floats
from warpwatch.analysis.sweeps import Spread, spread_of
from warpwatch.results.model import Case, Mark, Results

Machine = tuple[str, ...]  # the GPU, the CPU and whether the build was unoptimised, as far as they are known


@dataclass(frozen=True)
class Run:
    path: Path
    context: dict[str, str]
    machine: Machine
    is_complete: bool
    is_unoptimised: bool
    names: list[str]
    clocks: list[str]  # empty for a plain case
    spreads: Floats  # a row of value, low and high for each name
    marks: dict[str, tuple[Mark, ...]]  # only of the cases that have any
    failed: dict[str, str]
    unmeasured: dict[str, str]  # the reason, for each other case that the file names but has no time for


def condense(results: Results, quantity: str, baseline: str) -> Run:
    """A case takes part if its quantity is above 0. With a baseline, the value is what `plot --baseline` draws."""
    measured = [(case, spread) for case in results.cases.values() if (spread := _positive(case, quantity))]
    if baseline:
        measured = _relative(measured, baseline, is_speedup=quantity == "time")
    context = results.context
    machine = context.get("gpu_name"), context.get("cpu_name"), "unoptimised" if results.is_unoptimised else ""
    untimed = {name: "no usable time" for name in results.unusable if name not in results.cases}
    return Run(
        results.path,
        context,
        tuple(filter(None, machine)),
        results.is_complete,
        results.is_unoptimised,
        [case.name for case, _ in measured],
        [sys.intern(case.clock or "") for case, _ in measured],
        np.array([spread for _, spread in measured]).reshape(-1, 3),
        {case.name: case.marks for case, _ in measured if case.marks},
        results.failed,
        {name: why for name, why in (untimed | results.unsupported).items() if name not in results.failed},
    )


def with_shared_names(run: Run) -> Run:
    """All runs then hold one copy of each name."""
    return replace(run, names=list(map(sys.intern, run.names)))


def _positive(case: Case, quantity: str) -> Spread | None:
    spread = spread_of(case, quantity)
    if not spread or spread[0] < 1e-100:
        return None
    value, low, high = spread
    return value, max(low, value / 100), high


def _relative(measured: list[tuple[Case, Spread]], baseline: str, is_speedup: bool) -> list[tuple[Case, Spread]]:
    def place(case: Case) -> object:
        return case.group, frozenset(case.axes.items())

    def ratio(above: Spread, below: Spread) -> Spread:
        return above[0] / below[0], above[1] / below[2], above[2] / below[1]

    baselines = {place(case): spread for case, spread in measured if case.variant == baseline}
    return [
        (case, ratio(other, spread) if is_speedup else ratio(spread, other))
        for case, spread in measured
        if case.variant != baseline and (other := baselines.get(place(case)))
    ]
