"""A comparison as a figure: the cases that matter most by name, and for a large suite every case as a dot."""

from typing import NamedTuple

from matplotlib.axes import Axes

from warpwatch.charts import style
from warpwatch.charts.scales import set_round_ticks
from warpwatch.charts.sheet import Sheet, text_height, wrapped
from warpwatch.diff.table import shortlist, summary
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict
from warpwatch.units import format_time

_ROWS = 30
_LIMITS = dict.fromkeys(Verdict, 3) | {Verdict.SLOWER: 12, Verdict.UNSURE: 5, Verdict.FASTER: 6}
_WIDTH, _NAME_WIDTH = 10, 4.5  # inches
_format_ratio = "{:g}×".format  # ticks can be a fraction of a percent apart
_RATIO_LABEL = "time after ÷ time before"


class _Look(NamedTuple):
    colour: str
    marker: str


_LOOKS = {
    Verdict.SLOWER: _Look(style.VERMILION, "^"),
    Verdict.UNSURE: _Look(style.ORANGE, "D"),
    Verdict.SAME: _Look(style.GREY, "o"),
    Verdict.FASTER: _Look(style.BLUE, "v"),
}


def to_figure(comparison: Comparison, image_format: str) -> bytes:
    is_large = len(comparison.cases) > _ROWS
    named, _ = shortlist(comparison, _LIMITS if is_large else {})
    has_overview = is_large and any(case.change for case in comparison.cases)
    with style.figure_style():
        sheet = Sheet(_WIDTH)
        sheet.add_heading(summary(comparison), 13, weight="bold")
        for line in (f"{comparison.before} → {comparison.after}", *comparison.warnings[:8]):
            sheet.add_heading(line, style.TEXT_SIZE, style.QUIET)
        names = [wrapped(case.name.removesuffix("/manual_time"), _NAME_WIDTH, style.SMALL_SIZE) for case in named]
        row = 0.08 + max(text_height(name, style.SMALL_SIZE) for name in names)
        heights = [0.9 + row * len(named), *[3.2] * has_overview]
        panels = sheet.figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        _draw_named(panels[0].subplots(), named, names)
        if has_overview:
            _draw_overview(panels[1].subplots(), comparison.cases)
        return sheet.render(sum(heights), image_format)


def _draw_named(axes: Axes, cases: list[CaseVerdict], names: list[str]) -> None:
    for row, case in enumerate(cases):
        if change := case.change:
            colour, marker = _LOOKS[case.verdict]
            limit = 1 + change.threshold
            axes.barh(row, limit - 1 / limit, left=1 / limit, height=1, color=style.SKY, alpha=0.2, linewidth=0)
            axes.plot([change.low, change.high], [row, row], color=colour, solid_capstyle="butt")
            axes.plot(change.ratio, row, marker, color=colour)
    axes.use_sticky_edges = False
    axes.axvline(1, color=style.BLACK, linewidth=0.8)
    axes.set(xscale="log", ylim=(len(cases) - 0.5, -0.5), xlabel=f"{_RATIO_LABEL}; 90% interval; threshold shaded")
    axes.set_yticks(range(len(cases)), names, fontsize=style.SMALL_SIZE)
    verdicts = axes.secondary_yaxis("right")
    verdicts.set_yticks(range(len(cases)), [case.verdict for case in cases])
    set_round_ticks(axes.xaxis, _format_ratio, most=6)


def _draw_overview(axes: Axes, cases: list[CaseVerdict]) -> None:
    for verdict, (colour, marker) in _LOOKS.items():
        changes = [case.change for case in cases if case.change and case.verdict is verdict]
        if changes:
            times, ratios = [change.before_ns for change in changes], [change.ratio for change in changes]
            is_same = verdict is Verdict.SAME
            axes.scatter(times, ratios, 8 if is_same else 18, colour, marker=marker, label=verdict, zorder=3 - is_same)
    axes.axhline(1, color=style.BLACK, linewidth=0.8)
    axes.set(xscale="log", yscale="log", xlabel="time before", ylabel=_RATIO_LABEL, title="Every compared case")
    set_round_ticks(axes.xaxis, format_time)
    set_round_ticks(axes.yaxis, _format_ratio)
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5))
