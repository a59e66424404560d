"""Draws every case of a history as a row of colour, so that a shift in many cases at once shows as an edge."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from warpwatch.analysis.history import History
from warpwatch.charts import style
from warpwatch.charts.history_model import Overview
from warpwatch.charts.history_panel import RESTART, set_key_axis
from warpwatch.charts.model import Scale
from warpwatch.charts.sheet import text_height, wrapped

OVERVIEW_SIZE = 11.0, 9.0  # in inches, as are these

_WIDTH, _HEIGHT, _NAME_WIDTH = 6.8, 8.0, 2.4
_FULL_COLOUR_PERCENT = 20
_MOST_LINES = 60  # between groups


def draw_overview(axes: Axes, panel: Overview, history: History, scale: Scale) -> None:
    rows = {case: row for row, case in enumerate(chain.from_iterable(panel.groups.values()))}
    percents = np.full((len(rows), len(history.positions)), np.nan, np.float32)
    for track in history.tracks:
        percents[rows[track.case], track.places] = 100 * (np.minimum(track.values / track.course.first, 10) - 1)
    colours = colormaps["RdBu_r"].with_extremes(bad="#BBBBBB")
    reach = _FULL_COLOUR_PERCENT
    image = axes.imshow(percents, colours, vmin=-reach, vmax=reach, aspect="auto", interpolation="none")
    image.set_interpolation_stage("data")  # resampling the colours instead takes 100 MB
    for machine in list(history.machine_labels)[1:]:
        start = min(track.places[0] for track in history.tracks if track.machine == machine)
        axes.axvline(start - 0.5, **RESTART)
    label = wrapped(f"{scale.label}, against where each case began; grey: no value", _HEIGHT, style.TEXT_SIZE)
    axes.figure.colorbar(image, axes.inset_axes((1.02, 0, 0.02, 1)), label=label, format="%+g%%", extend="both")
    set_key_axis(axes, history, _WIDTH)
    axes.set_xlim(-0.5, len(history.positions) - 0.5)
    starts = [(rows[cases[0]], group) for group, cases in panel.groups.items()]
    names = dict(_names_that_fit(starts, len(rows)))
    axes.set_yticks([row - 0.5 for row in names], list(names.values()), size=style.SMALL_SIZE, va="top")
    axes.grid(visible=False)
    if len(starts) <= _MOST_LINES:
        axes.hlines([row - 0.5 for row, _ in starts], *axes.get_xlim(), color=style.QUIET, linewidth=0.4)


def _names_that_fit(starts: Sequence[tuple[int, str]], rows: int) -> Iterator[tuple[int, str]]:
    """A group is named at its first row. One that is thinner than its name gets only its line."""
    for (row, group), (end, _) in zip(starts, [*starts[1:], (rows, "")], strict=True):
        name = wrapped(group, _NAME_WIDTH, style.SMALL_SIZE)
        if (end - row) / rows * _HEIGHT >= 0.85 * text_height(name, style.SMALL_SIZE):
            yield row, name
