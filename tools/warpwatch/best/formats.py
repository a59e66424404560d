"""The winners as a comment for a pull request, and as data for a dispatch table."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from warpwatch.analysis.winners import Ranking, Winner
from warpwatch.findings import quickest
from warpwatch.findings.questions import Answer
from warpwatch.output import LONGEST_COMMENT, csv_file
from warpwatch.results.labels import LabelledFile
from warpwatch.results.model import Case
from warpwatch.text import counted, joined, markdown_grid, markdown_text


class Standings(NamedTuple):
    file: LabelledFile
    warnings: list[str]
    tables: list[tuple[str, Ranking]]  # each after its label


def to_markdown(standings: Standings) -> bytes:
    """With as many tables, and as many rows of each, as fit a comment."""
    tables = [(label, ranking, quickest.answer(ranking)) for label, ranking in standings.tables]

    def comment(most_tables: int, most_rows: int) -> bytes:
        paragraphs = [f"> **Warning:** {markdown_text(warning)}" for warning in standings.warnings]
        paragraphs += (text for table in tables[:most_tables] for text in _section(*table, most_rows))
        more = len(tables) - most_tables
        paragraphs.append(f"JSON and CSV have {counted(more, 'more table')}." * (more > 0))
        paragraphs.append(markdown_text(f"Measured on {standings.file.machine}."))
        return (joined(*paragraphs, by="\n\n") + "\n").encode()

    def most_that_fit(available: int, comment_with: Callable[[int], bytes]) -> int:
        return bisect_right(range(1, available + 1), LONGEST_COMMENT, key=lambda count: len(comment_with(count)))

    most_tables = most_that_fit(len(tables), lambda count: comment(count, 1))
    longest = max(len(ranking.winners) for _, ranking, _ in tables)
    return comment(most_tables, most_that_fit(longest, lambda count: comment(most_tables, count)))


def _section(label: str, ranking: Ranking, answer: Answer, most_rows: int) -> Iterator[str]:
    head, *rows = answer.table
    yield f"### {markdown_text(quickest.question_of(ranking.sweep))}"
    yield f"{markdown_text(joined(ranking.sweep.title, label))}: **{markdown_text(answer.headline)}**"
    yield markdown_grid(head, rows[:most_rows], answer.numeric).rstrip("\n")
    yield joined(
        f"JSON and CSV have {counted(len(rows) - most_rows, 'more shape')}." * (len(rows) > most_rows),
        *map(markdown_text, answer.details),
        markdown_text(f"This rests on rows marked {'; '.join(answer.marks)}.") * bool(answer.marks),
        by=" ",
    )


def to_json(standings: Standings) -> bytes:
    tables = [
        {
            "group": ranking.sweep.title,
            "question": ranking.sweep.question,
            "kernel_only": ranking.is_kernel_only,
            "baseline": ranking.baseline or None,
            "mean_speedup": ranking.mean_speedup,
            "winners": [
                {"shape": winner.case.shape}
                | _entrant(winner.case)
                | _figures(winner)
                | {"marks": list(map(str, winner.case.marks)), "level_with": list(map(_entrant, winner.level))}
                | {"if_launches_were_free": winner.quicker_kernel and _entrant(winner.quicker_kernel)}
                for winner in ranking.winners
            ],
        }
        for _, ranking in standings.tables
    ]
    document = {"machine": standings.file.machine, "warnings": standings.warnings, "tables": tables}
    return (json.dumps(document, indent=2) + "\n").encode()


def _entrant(case: Case) -> dict[str, Any]:
    return {"variant": case.variant, "settings": case.settings}


def _figures(winner: Winner) -> dict[str, Any]:
    share, peak = winner.peak_share or (None, None)
    return {
        "clock": winner.case.clock,
        "time_ns": winner.case.time_ns,
        "uncertainty_ns": winner.case.uncertainty_ns,
        "speedup": winner.speedup,
        "as_launched": winner.is_as_launched,
        "peak_share": share,
        "peak": peak,
    }


def to_csv(standings: Standings) -> bytes:
    """A column for each axis and tunable. One that is called like a fixed column gets `axis:` before its name."""
    tables = [(ranking.sweep.title, ranking.winners) for _, ranking in standings.tables]
    winners = [(title, winner) for title, table in tables for winner in table]
    axes = dict.fromkeys(axis for _, winner in winners for axis in winner.case.shape)
    axes |= dict.fromkeys(axis for _, winner in winners for axis in winner.case.roles.tunables)
    first, last = ["group", "variant"], [*_figures(winners[0][1]), "marks"]
    rows = (
        [
            group,
            winner.case.variant,
            *(winner.case.axes.get(axis, "") for axis in axes),
            *("" if figure is None else figure for figure in _figures(winner).values()),
            joined(*map(str, winner.case.marks)),
        ]
        for group, winner in winners
    )
    return csv_file([*first, *(f"axis:{axis}" if axis in (*first, *last) else axis for axis in axes), *last], rows)


WRITERS = {"markdown": to_markdown, "json": to_json, "csv": to_csv}
