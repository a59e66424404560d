"""Pairs the cases of two sides, and gives each its verdict."""

from collections.abc import Callable, Mapping
from statistics import mode

from warpwatch.analysis.tolerance import Tolerance
from warpwatch.diff.absent import shared_clocks, verdict_without_two_times
from warpwatch.diff.caveats import find_caveats
from warpwatch.diff.chance import judge_together
from warpwatch.diff.estimate import Compared, Estimator
from warpwatch.diff.machine import MachineChange
from warpwatch.diff.series import series_of
from warpwatch.diff.shifts import find_shifts
from warpwatch.diff.side import Side
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict
from warpwatch.results.model import ONE_PROCESS
from warpwatch.units import format_share

_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}
# Comparing again after each round gives further chances of a false alarm. The looks share most of their data, so
# they count as only a few.
_LOOKS_IN_ROUNDS = 4


def compare(before: Side, after: Side, wanted: Callable[[str], bool], thresholds: Mapping[str, float]) -> Comparison:
    tolerance = Tolerance(thresholds, _event_tick_ns(before, after))
    estimator = Estimator(tolerance, MachineChange(before, after))
    names = [name for name in before.origins | after.origins if wanted(name)]
    absent = {name: found for name in names if (found := verdict_without_two_times(name, before, after))}
    compared = [_compared(name, before, after, estimator) for name in names if name not in absent]
    estimates = [case.estimate for case in compared]
    in_rounds = before.is_binary or after.is_binary or any(estimate.took_turns for estimate in estimates)
    looks = _LOOKS_IN_ROUNDS if in_rounds else 1
    shifts = find_shifts(compared, estimator, looks)

    verdicts = judge_together(compared, shifts, looks)
    cases = [*absent.values(), *(_with_notes(case, verdicts[case.name], before, after) for case in compared)]
    cases.sort(key=_worst_first)
    caveats = find_caveats(before, after, estimator.machine, estimates)
    whole_sets = sorted((shift.verdict for shift in shifts), key=_worst_first)
    return Comparison(before.describe(), after.describe(), tolerance.describe(), caveats, cases, whole_sets)


def _event_tick_ns(before: Side, after: Side) -> float:
    ticks = (each.number("calibration_event_tick_ns") for each in (*before.files, *after.files))
    return max(filter(None, ticks), default=0)


def _compared(name: str, before: Side, after: Side, estimator: Estimator) -> Compared:
    clock = mode(shared_clocks(name, before, after))
    old, new = (
        series_of({file: case for file, case in side.cases[name].items() if case.clock == clock}, side.files)
        for side in (before, after)
    )
    # A plain Google Benchmark case is timed on the host.
    estimate = estimator.estimate(old, new, clock or "host")
    return Compared(name, after.first(name).group, clock, old, new, estimate)


def _with_notes(case: Compared, verdict: Verdict, before: Side, after: Side) -> CaseVerdict:
    bare = CaseVerdict(case.name, verdict, "", case.clock, case.estimate.change)
    notes = []
    if slowdown := bare.slowdown_not_ruled_out:
        notes.append(f"up to {format_share(slowdown)} slower")
    if verdict is Verdict.UNSURE and case.estimate.change.is_past_threshold:
        notes.append("could be chance")
    if case.estimate.machine_explains:
        notes.append("could be the machine")
    if reason := after.no_turns.get(case.name) or before.no_turns.get(case.name):
        notes.append(f"ran alone, because in turns: {reason}")
    marks = (mark for side in (before, after) for each in side.cases[case.name].values() for mark in each.marks)
    # The interval says all that these two marks would.
    notes += dict.fromkeys(str(mark) for mark in marks if mark != ONE_PROCESS and mark.name != "noisy")
    return bare._replace(note="; ".join(notes))


def _worst_first(case: CaseVerdict) -> tuple[int, float]:
    if case.change is None:
        return _RANKS[case.verdict], 0
    return _RANKS[case.verdict], -(case.change.high if case.verdict is Verdict.UNSURE else case.change.ratio)
