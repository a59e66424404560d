"""Pairs the cases of two sides, and gives each its verdict."""

from collections.abc import Callable, Mapping

from warpwatch.analysis.change import estimate, observe, typical_ns
from warpwatch.analysis.tolerance import Tolerance
from warpwatch.diff.caveats import find_caveats
from warpwatch.diff.side import Side
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict, judge
from warpwatch.results.model import Case, Results
from warpwatch.text import joined

_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def compare(
    before: Side, after: Side, wanted: Callable[[str], bool], thresholds: Mapping[str, float], looks: int = 1
) -> Comparison:
    """`looks` is how many times the caller may compare as it adds processes: each is a chance of a false alarm."""
    tolerance = Tolerance(thresholds, _event_tick_ns(before, after))
    names = [name for name in before.origins | after.origins if wanted(name)]
    unpaired = {name: case for name in names if (case := _without_two_times(name, before, after))}
    chances = (len(names) - len(unpaired)) * looks
    cases = [
        unpaired.get(name) or _measure(before.cases[name], after.cases[name], tolerance, chances) for name in names
    ]
    cases.sort(key=lambda case: (_RANKS[case.verdict], -case.change.ratio if case.change else 0))
    return Comparison(before.describe(), after.describe(), tolerance.describe(), find_caveats(before, after), cases)


def _event_tick_ns(before: Side, after: Side) -> float:
    ticks = (each.number("calibration_event_tick_ns") for each in (*before.processes, *after.processes))
    return max(filter(None, ticks), default=0)


def _without_two_times(name: str, before: Side, after: Side) -> CaseVerdict | None:
    if name in after.failed:
        return CaseVerdict(name, Verdict.FAILED, after.failed[name])
    if name in before.cases:
        return _lost(name, before, after)
    why = f"failed: {before.failed[name]}" if name in before.failed else before.untimed.get(name)
    if name in after.cases:
        return CaseVerdict(name, Verdict.NEW, f"before, {why}" if why else "")
    return CaseVerdict(name, Verdict.SKIPPED, after.untimed.get(name) or f"before, {why}")


def _lost(name: str, before: Side, after: Side) -> CaseVerdict | None:
    """The verdict on a case that had a time before, if AFTER has none to compare it with."""
    lacking = after.processes_that_lack(name, before)
    if name not in after.cases:
        if name in after.untimed:
            return CaseVerdict(name, Verdict.MISSING, after.untimed[name])
        if not after.processes or lacking:
            return CaseVerdict(name, Verdict.MISSING, _why_no_row(name, lacking))
        return CaseVerdict(name, Verdict.SKIPPED, "left out by the filter of AFTER, or by --axis")
    if not _shared_clocks(before.cases[name], after.cases[name]):
        old, new = before.cases[name][0], after.cases[name][0]
        moved = f"moved from the {old.clock or 'plain'} clock to the {new.clock or 'plain'} clock"
        return CaseVerdict(name, Verdict.MISSING, joined(moved, *map(str, new.marks), by="; "))
    # In a folder, the processes that finished must not hide one that crashed. A binary's crashes count as failures.
    if not after.is_binary and any(not process.is_complete for process in lacking):
        return CaseVerdict(name, Verdict.MISSING, "no row in a process that did not finish")
    return None


def _why_no_row(name: str, processes: list[Results]) -> str:
    selections = [process.selection.cases for process in processes if process.selection.cases is not None]
    if not selections:
        return "no row after"
    if any(name in selected for selected in selections):
        return "AFTER selected it, but never reached it"
    return "AFTER no longer has this case, so it is missing whatever the filter"


def _shared_clocks(before: list[Case], after: list[Case]) -> list[str | None]:
    """One entry for each process on a clock that both sides used."""
    shared = {case.clock for case in before} & {case.clock for case in after}
    return [case.clock for case in (*before, *after) if case.clock in shared]


def _measure(before: list[Case], after: list[Case], tolerance: Tolerance, chances: int) -> CaseVerdict:
    clocks = _shared_clocks(before, after)
    clock = max(dict.fromkeys(clocks), key=clocks.count)
    old, new = (
        [observe(case.times_ns, case.uncertainty_ns) for case in cases if case.clock == clock]
        for cases in (before, after)
    )
    # A plain Google Benchmark case is timed on the host.
    scale = (clock or "host", typical_ns(old))
    change = estimate(old, new, tolerance.noise(*scale), tolerance.threshold(*scale))
    verdict = judge(change, chances)
    notes = list(dict.fromkeys(str(mark) for case in (*before, *after) for mark in case.marks))
    if verdict is Verdict.UNSURE and change.is_past_threshold:
        notes.insert(0, "could be chance")
    return CaseVerdict(before[0].name, verdict, "; ".join(notes), clock, change)
