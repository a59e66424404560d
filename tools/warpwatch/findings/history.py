"""What a history shows, in order of importance and in words, and the charts that go with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from warpwatch.analysis.history import History, Track
from warpwatch.analysis.moves import LEAST_VALUES, Move
from warpwatch.charts.history_model import CaseHistory, HistoryChart, Overview
from warpwatch.charts.model import Scale
from warpwatch.findings.catalogue import PANELS_PER_CHART, check_panel_count
from warpwatch.results.names import stem_of
from warpwatch.results.run_folder import DEFAULT_TOP
from warpwatch.text import counted, joined, listed
from warpwatch.units import format_ratio

_MOST_ALIKE = 3  # of the changes that one event explains, so many rank by their size and the rest come last
_MOST_NAMED = 3
_RECENT = 3  # positions; an odd last value on a machine that has since been retired is no news
# The names and titles of the charts.
_CHANGED = "history_changes", "Cases that drifted or stepped"
_LATEST = "history_latest", "Cases that moved only at the end, perhaps by chance"
_OTHERS = "history_others", "Cases with no clear change"


@dataclass(frozen=True)
class CaseChange:
    track: Track
    move: Move
    is_lasting: bool  # False if only the last value or two show it

    @property
    def kind(self) -> str:
        return "latest" if not self.is_lasting else "step" if self.move.steps else "drift"


def format_change(ratio: float) -> str:
    return f"{ratio - 1:+z.1%}" if ratio < 3 else format_ratio(ratio)


def format_scatter(track: Track) -> str:
    return "" if track.course.scatter is None else f"±{track.course.scatter:.1%}"


def short_name(case: str) -> str:
    return case.removesuffix("/manual_time")


def ranked_changes(history: History) -> list[CaseChange]:
    """Lasting ones first, and the largest first. One event in hundreds of cases does not crowd out the others."""
    changes = [CaseChange(track, move, True) for track in history.tracks for move in track.course.moves]
    current = (track for track in history.tracks if track.places[-1] >= len(history.positions) - _RECENT)
    changes += [CaseChange(track, jump, False) for track in current if (jump := track.course.jump)]
    seen: Counter[object] = Counter()
    ranks = []
    for change in sorted(changes, key=lambda change: -change.move.size):
        steps = change.track.places[list(change.move.steps[:1])].tolist()
        event = change.kind, change.move.ratio > 1, *(steps or [stem_of(change.track.case)])
        seen[event] += 1
        ranks.append(((seen[event] > _MOST_ALIKE, not change.is_lasting), change))
    return [change for _, change in sorted(ranks, key=lambda entry: entry[0])]


def describe(history: History, change: CaseChange) -> str:
    """How and where, as in `drift from 1a2b3c4 to 5d6e7f8`."""
    track, move = change.track, change.move
    steps = [history.label_at(track, index) for index in move.steps]
    if not change.is_lasting:
        return f"only since {steps[0]}"
    if not steps:
        return f"drift from {history.label_at(track, move.start)} to {history.label_at(track, move.end)}"
    if len(steps) > _MOST_NAMED:
        return f"{len(steps)} steps, the first at {steps[0]} and the last at {steps[-1]}"
    if len(steps) == 1 and track.places[move.end] > track.places[move.start] + 1:
        return f"step between {history.label_at(track, move.start)} and {steps[0]}"
    return f"{'step' if len(steps) == 1 else 'steps'} at {listed(steps)}"


def headline(history: History, changes: Sequence[CaseChange]) -> str:
    judged = {track.case for track in history.tracks if track.course.scatter is not None}
    if not judged:
        return f"Too little to tell a change from noise: that needs {LEAST_VALUES} values of {history.key} per machine."
    lasting = {change.track.case for change in changes if change.is_lasting}
    latest = {change.track.case for change in changes} - lasting
    unjudged = len(history.cases) - len(judged)
    return joined(
        f"{f'{len(lasting):,}' if lasting else 'None'} of {counted(len(judged), 'case')} drifted or stepped.",
        f"{counted(len(latest), 'other')} moved only in the last value or two, which may be chance." if latest else "",
        f"{counted(unjudged, 'case')} had too few values to judge." if unjudged else "",
        by=" ",
    )


def shared_steps(history: History, changes: Sequence[CaseChange]) -> Iterator[str]:
    """A sentence for each of the positions at which most cases stepped together."""
    ratios: dict[tuple[int, bool], list[float]] = defaultdict(list)
    # A few cases have an odd last value in any history.
    is_latest_common = sum(not change.is_lasting for change in changes) > len(history.cases) / 10
    for change in changes:
        if len(change.move.steps) == 1 and (change.is_lasting or is_latest_common):
            ratios[int(change.track.places[change.move.end]), change.move.ratio > 1].append(change.move.ratio)
    for (place, is_up), found in sorted(ratios.items(), key=lambda entry: -len(entry[1]))[:_MOST_NAMED]:
        if len(found) > _MOST_ALIKE:
            yield (
                f"At {history.key} {history.positions[place].label}, {counted(len(found), 'case')} stepped "
                f"{'up' if is_up else 'down'} together; the median is {format_change(median(found))}."
            )


def history_charts(
    history: History, changes: Sequence[CaseChange], scale: Scale, top: int | None
) -> list[HistoryChart]:
    """The `top` cases: those that changed, and then those that came nearest to it. An overview if there are more."""
    by_case = defaultdict(list)
    for change in changes:
        by_case[change.track.case].append(change)
    others = [case for case in history.cases if case not in by_case]
    others.sort(key=lambda case: min(track.course.doubt for track in history.cases[case]))
    drawn = [*by_case, *others][: DEFAULT_TOP if top is None else top]
    check_panel_count(len(drawn))
    panels: dict[tuple[str, str], list[CaseHistory]] = {_CHANGED: [], _LATEST: [], _OTHERS: []}
    for case in drawn:
        own = by_case[case]
        kind = _CHANGED if any(change.is_lasting for change in own) else _LATEST if own else _OTHERS
        panels[kind].append(_panel(history, case, own, scale))
    charts = [chart for (name, title), alike in panels.items() for chart in _paged(name, title, alike, scale)]
    if len(drawn) < len(history.cases):
        charts.append(HistoryChart("history_overview", "Every case", scale, [Overview(history.groups)]))
    return charts


def _panel(history: History, case: str, changes: Sequence[CaseChange], scale: Scale) -> CaseHistory:
    tracks = history.cases[case]
    told = [f"{format_change(change.move.ratio)}, {describe(history, change)}" for change in changes[:_MOST_NAMED]]
    levels = [
        joined(history.setting_of(track), f"0% is {scale.format(track.course.first)}", by=": ")
        + (f", scatter {scatter}" if (scatter := format_scatter(track)) else ", too few values to judge")
        for track in tracks[:_MOST_NAMED]
    ]
    return CaseHistory(short_name(case), [*told, *levels], tracks)


def _paged(name: str, title: str, panels: Sequence[CaseHistory], scale: Scale) -> Iterator[HistoryChart]:
    starts = range(0, len(panels), PANELS_PER_CHART)
    for number, start in enumerate(starts, 1):
        count = f" ({number} of {len(starts)})" if len(starts) > 1 else ""
        page = panels[start : start + PANELS_PER_CHART]
        yield HistoryChart(name if number == 1 else f"{name}_{number}", title + count, scale, page)
