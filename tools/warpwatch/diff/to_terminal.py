"""A comparison for a terminal or a CI log: one line per case, with the name last so that it is never cut."""

import io

from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from warpwatch.diff.table import HEADINGS, cells, shortlist, summary
from warpwatch.diff.verdicts import REGRESSIONS, Comparison, Verdict
from warpwatch.text import printable

_LIMITS = {Verdict.UNSURE: 20, Verdict.SAME: 10, Verdict.NEW: 10, Verdict.SKIPPED: 5}
_BAD, _DOUBTFUL, _GOOD = Style(color="red", bold=True), Style(color="yellow"), Style(color="green", bold=True)
_STYLES = dict.fromkeys(REGRESSIONS, _BAD) | {Verdict.UNSURE: _DOUBTFUL, Verdict.FASTER: _GOOD}


def to_terminal(comparison: Comparison, list_all: bool) -> str:
    cases, unlisted = shortlist(comparison, {} if list_all else _LIMITS)
    rows = [cells(case) for case in cases]
    widths = [max(map(len, column)) for column in zip(HEADINGS, *rows, strict=True)]

    def aligned(row: tuple[str, ...]) -> str:
        return "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])

    lines = [Segment(f"Warning: {warning}", _DOUBTFUL) for warning in comparison.warnings]
    lines += map(Segment, [f"Before: {comparison.before}", f"After: {comparison.after}"])
    lines += map(Segment, [f"Thresholds: {comparison.thresholds}", ""])
    lines.append(Segment(f"{aligned(HEADINGS)}  Case", Style(bold=True)))
    for case, row in zip(cases, rows, strict=True):
        note = f"  ({case.note})" if case.note else ""
        lines.append(Segment(f"{aligned(row)}  {case.name}{note}", _STYLES.get(case.verdict)))
    lines += map(Segment, ["", unlisted] if unlisted else [""])
    clean = _DOUBTFUL if comparison.doubts else _GOOD
    lines.append(Segment(summary(comparison), clean if comparison.passed else _BAD))

    # Segments are never read as markup, and print far faster than a Rich table of thousands of rows.
    text = io.StringIO()
    console = Console(file=text, force_terminal=Console().is_terminal)
    console.print(Segments([Segment(printable(line.text), line.style) for line in lines], new_lines=True), crop=False)
    return text.getvalue()
