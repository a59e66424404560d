"""Fills the HTML or the Markdown template, and draws the figures that it shows."""

import base64
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from warpwatch import __version__
from warpwatch.analysis.points import MARGIN
from warpwatch.charts.draw import draw_chart, draw_panels
from warpwatch.report.content import Content
from warpwatch.text import markdown_table, markdown_text


def html_files(content: Content, path: Path) -> dict[Path, bytes]:
    images = {
        chart.name: [base64.b64encode(svg).decode() for svg in draw_panels(chart, content.overlay, "svg")]
        for charts in content.sections.values()
        for chart in charts
    }
    return {path: _fill("report.html", content, images, autoescape=True)}


def markdown_files(content: Content, path: Path) -> dict[Path, bytes]:
    folder = path.with_name(f"{path.stem}_figures")
    charts = [chart for charts in content.sections.values() for chart in charts]
    figures = {folder / f"{chart.name}.png": draw_chart(chart, content.overlay, "png") for chart in charts}
    links = {figure.stem: quote(f"{folder.name}/{figure.name}") for figure in figures}
    return {**figures, path: _fill("report.md", content, links, autoescape=False)}


def _markdown_grid(head: Sequence[str], rows: Sequence[Sequence[str]], numeric: Container[int] = ()) -> str:
    head, *rows = ([markdown_text(cell) for cell in row] for row in (head, *rows))
    return markdown_table(head, rows, numeric) + "\n"


def _fill(template: str, content: Content, images: dict[str, Any], autoescape: bool) -> bytes:
    environment = Environment(
        loader=PackageLoader("warpwatch.report"),
        autoescape=autoescape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["text"] = markdown_text
    environment.globals["markdown_grid"] = _markdown_grid
    page = environment.get_template(template).render(
        **vars(content), images=images, version=__version__, margin=f"{MARGIN - 1:.0%}"
    )
    return page.encode(errors="backslashreplace")
