"""The verdict on a case that lacks a time on one side, or has the two on different clocks."""

from warpwatch.diff.side import Side
from warpwatch.diff.verdicts import CaseVerdict, Verdict
from warpwatch.results.model import Results
from warpwatch.text import joined


def verdict_without_two_times(name: str, before: Side, after: Side) -> CaseVerdict | None:
    """None if the case can be compared."""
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
    lacking = after.files_that_lack(name, before)
    if name not in after.cases:
        if name in after.untimed:
            return CaseVerdict(name, Verdict.MISSING, after.untimed[name])
        if not after.files or lacking:
            return CaseVerdict(name, Verdict.MISSING, _why_no_row(name, lacking))
        return CaseVerdict(name, Verdict.SKIPPED, "left out by the filter of AFTER, or by --axis")
    if not shared_clocks(name, before, after):
        old, new = before.first(name), after.first(name)
        moved = f"moved from the {old.clock or 'plain'} clock to the {new.clock or 'plain'} clock"
        return CaseVerdict(name, Verdict.MISSING, joined(moved, *map(str, new.marks), by="; "))
    # In a folder, the runs that finished must not hide one that crashed. A binary's crashes count as failures.
    if not after.is_binary and any(not file.is_complete for file in lacking):
        return CaseVerdict(name, Verdict.MISSING, "no row in a run that did not finish")
    return None


def _why_no_row(name: str, files: list[Results]) -> str:
    selections = [file.selection.cases for file in files if file.selection.cases is not None]
    if not selections:
        return "no row after"
    if any(name in selected for selected in selections):
        return "AFTER selected it, but never reached it"
    return "AFTER no longer has this case, so it is missing whatever the filter"


def shared_clocks(name: str, before: Side, after: Side) -> list[str | None]:
    """One entry for each file that has the case on a clock that both sides used."""
    old, new = ([case.clock for case in side.cases[name].values()] for side in (before, after))
    return [clock for clock in (*old, *new) if clock in old and clock in new]
