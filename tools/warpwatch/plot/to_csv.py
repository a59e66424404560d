"""The plotted numbers as CSV, a row for each point."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from warpwatch.analysis.points import Point
from warpwatch.charts.model import Bars, Chart, Panel, Scale
from warpwatch.results.labels import LabelledFile
from warpwatch.results.timeline import Timeline

CSV_NAME = "plotted.csv"
COLUMNS = ("figure", "panel", "file", "series", "x_axis", "x", "quantity", "unit", "value", "low", "high", "marks")

Row = tuple[str | float, ...]


def to_csv(charts: Sequence[Chart], files: Sequence[LabelledFile]) -> bytes:
    rows = ((chart.name, *row) for chart in charts for panel in chart.panels for row in _rows(panel, files))
    return csv_file(COLUMNS, rows)


def csv_file(columns: Sequence[str], rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_as_typed, row) for row in rows)
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _rows(panel: Panel, files: Sequence[LabelledFile]) -> Iterator[Row]:
    def row(title: str, series: str, x: str, y: Scale, point: Point) -> Row:
        place = title, str(files[point.file].results.path), series, x, point.axes[x] if x else ""
        return *place, y.label, y.unit, point.value, point.low, point.high, ", ".join(map(str, point.marks))

    if isinstance(panel, Timeline):
        for lane, activities in panel.lanes.items():
            for name, start, end in activities:
                yield panel.case, str(panel.path), lane, "start_ns", start, name, "ns", end - start, "", "", ""
    elif isinstance(panel, Bars):
        yield from (row(panel.title, bar.variant, "", panel.y, bar) for bar in panel.points)
    else:
        for series in panel.series:
            yield from (row(panel.title, series.label, panel.x, panel.y, point) for point in series.points)


def _as_typed(cell: str | float) -> str | float:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
