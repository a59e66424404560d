"""The figures of a history as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass

from warpwatch.analysis.history import Track
from warpwatch.charts.model import Scale


@dataclass(frozen=True)
class CaseHistory:
    title: str
    notes: list[str]  # a line each
    tracks: list[Track]  # all of one case


@dataclass(frozen=True)
class Overview:
    """A row of colour for each case."""

    groups: dict[str, list[str]]  # the cases of each


@dataclass(frozen=True)
class HistoryChart:
    name: str  # of its file and its anchor
    title: str
    scale: Scale
    panels: Sequence[CaseHistory | Overview]

    @property
    def cases(self) -> list[CaseHistory]:
        return [panel for panel in self.panels if isinstance(panel, CaseHistory)]
