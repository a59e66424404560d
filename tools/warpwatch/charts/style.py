"""The look of every figure. This imports matplotlib, so import it only when there is something to draw."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart. Grey replaces their pale yellow.
BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
ORANGE, SKY, BLACK, GREY = "#E69F00", "#56B4E9", "#222222", "#808080"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, BLACK, GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
QUIET = "#555555"

DPI = 130
TITLE_SIZE, TEXT_SIZE, LEGEND_SIZE, SMALL_SIZE = 10.5, 9.5, 9, 8
SMALL_PRINT: dict[str, Any] = {"size": SMALL_SIZE, "color": QUIET}

_SETTINGS = {
    "text.parse_math": False,  # a name such as $x_1$ is shown as typed
    "font.size": TEXT_SIZE,
    "axes.titlesize": TITLE_SIZE,
    "axes.titley": 1,  # otherwise matplotlib searches for a free place, which is slow
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "legend.frameon": False,
    "legend.fontsize": LEGEND_SIZE,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0,
    "legend.columnspacing": 1.4,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "figure.dpi": DPI,
    "svg.fonttype": "none",
    "svg.hashsalt": "warpwatch",  # with no date either, the same data gives the same bytes
    "pdf.fonttype": 42,
}
_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def figure_style() -> Iterator[None]:
    """Make and render figures inside this. It sets the user's own matplotlibrc aside."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


def render(figure: Figure, image_format: str) -> bytes:
    """The figure as a `png`, `svg` or `pdf` file."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=image_format, metadata=_NO_DATE.get(image_format))
    return buffer.getvalue()
