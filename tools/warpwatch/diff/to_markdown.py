"""A comparison as a comment for a pull request."""

from functools import partial

from warpwatch.diff.table import HEADINGS, cells, shortlist, summary
from warpwatch.diff.verdicts import Comparison, Verdict
from warpwatch.text import markdown_table, markdown_text

# GitHub refuses a comment of more than 65,536 characters.
_LIMITS = dict.fromkeys(Verdict, 30) | {Verdict.UNSURE: 10, Verdict.SAME: 10, Verdict.NEW: 10, Verdict.SKIPPED: 5}

_code = partial(markdown_text, always_code=True)


def to_markdown(comparison: Comparison, list_all: bool) -> str:
    cases, unlisted = shortlist(comparison, {} if list_all else _LIMITS)
    rows = []
    for case in cases:
        verdict, *figures = cells(case)
        rows.append([verdict, _code(case.name), *figures, _code(case.note)])
    paragraphs = [
        f"### {summary(comparison)}",
        *(f"> **Warning:** {_code(warning)}" for warning in comparison.warnings),
        f"{_code(comparison.before)} → {_code(comparison.after)}. Thresholds: {comparison.thresholds}.",
        markdown_table([HEADINGS[0], "Case", *HEADINGS[1:], "Note"], rows, numeric=range(2, 6)),
        unlisted,
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"
