"""What a result file holds, whichever format it was written in."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from warpwatch.results.json_file import finite_number
from warpwatch.text import joined

CLOCKS = ("device", "span", "host")

Row = dict[str, Any]  # one entry of the JSON's "benchmarks"
AxisValue = float | str
Axes = Mapping[str, AxisValue]


class Mark(NamedTuple):
    """A remark on a row, such as `noisy`."""

    name: str
    cause: str = ""

    def __str__(self) -> str:
        return joined(self.name, self.cause, by=": ")

    @property
    def is_doubt(self) -> bool:
        """The other marks only describe the body."""
        return self.name not in ("uneven", LAUNCH_BOUND.name, BURST.name, CLEAR_LOSER.name)


ONE_PROCESS, LAUNCH_BOUND, BURST = Mark("one process"), Mark("launch bound"), Mark("burst")
CLEAR_LOSER, NOT_DEVICE = Mark("clear loser"), Mark("not device")


class Fit(NamedTuple):
    """Google Benchmark's fit of a family's times to a function of N."""

    big_o: str  # such as `N^2`
    coefficient_ns: float
    rms: float | None  # its error, as a share of the mean time


class Method(NamedTuple):
    """How a file of ours was measured. Times from different methods can differ though the code does not."""

    takes_mean: bool  # otherwise Time is a 20% trimmed mean
    matches_flush: bool  # otherwise `cold:1` flushes by writing

    @classmethod
    def of(cls, context: Mapping[str, str]) -> "Method":
        return cls(context.get("warpwatch_time") == "mean", context.get("warpwatch_flush") == "matched")

    def __str__(self) -> str:
        time = "mean" if self.takes_mean else "trimmed mean"
        return f"{time} and {'matched flush' if self.matches_flush else 'flush by writing'}"


class Roles(NamedTuple):
    """The parts that a group has given to its axes and variants."""

    listed_axes: tuple[str, ...] = ()  # which vary together, as m, n and k do in a list of shapes
    tunables: tuple[str, ...] = ()
    baseline: str = ""


class Math(NamedTuple):
    """The arithmetic of a GPU case that has declared its FLOPs."""

    type: str
    peak_per_second: float  # 0 if it is not known
    bound: str  # `math`, `memory`, or empty if it is not known


class Kernel(NamedTuple):
    """The launches of one kernel with one grid and block, in one call of a body."""

    name: str
    launches: int
    grid: tuple[int, ...]
    block: tuple[int, ...]
    registers: int  # per thread
    shared_bytes: int  # per block
    local_bytes: int  # per thread
    occupancy: float


class RowFacts(NamedTuple):
    """What a row says besides its numbers. These are the same as the fields of `Case`."""

    group: str
    variant: str
    axes: Axes
    clock: str | None = None
    marks: tuple[Mark, ...] = ()
    question: str = ""
    uses_gpu: bool = False
    passes: tuple[tuple[int, float], ...] = ()
    throttled_by: str = ""
    roles: Roles = Roles()
    math: Math | None = None
    kernels: tuple[Kernel, ...] = ()


@dataclass(frozen=True)
class Case:
    """One benchmark with at least one usable time. `cpu_ns` and the counters are medians over its repetitions."""

    name: str  # numbered, as in `walk/#2`, if an earlier case has the same
    group: str
    variant: str
    axes: Axes
    clock: str | None  # one of CLOCKS, or None for a plain Google Benchmark case
    marks: tuple[Mark, ...]  # those of any repetition
    question: str  # the one that its group asks, if the file records it
    uses_gpu: bool  # False for a CPU variant, and for a plain case, of which it is not known
    passes: tuple[tuple[int, float], ...]  # the index of each pass and its time in ns, if the file records them
    throttled_by: str  # what slowed the GPU under a sustained load, if the file records it
    roles: Roles
    math: Math | None
    kernels: tuple[Kernel, ...]  # empty unless the body was captured
    times_ns: tuple[float, ...]  # one per repetition, all above 0; only the median if the file has just aggregates
    cpu_ns: float | None
    counters: dict[str, float]
    ranges: dict[str, tuple[float, float]]  # over the repetitions, if known: of `real_time`, `cpu_time` and counters
    samples: float | None  # in all its repetitions
    fit: Fit | None

    @property
    def time_ns(self) -> float:
        return median(self.times_ns)

    @property
    def uncertainty_ns(self) -> float | None:
        """Half the width of the 95% interval of one repetition's time."""
        return self.counters.get("uncertainty_ns")

    @property
    def settings(self) -> Axes:
        """Its values of the tunables. A variant need not have all of its group's."""
        return {axis: value for axis, value in self.axes.items() if axis in self.roles.tunables}

    @property
    def shape(self) -> Axes:
        """Its values of the other axes: the problem that it and its rivals solve."""
        return {axis: value for axis, value in self.axes.items() if axis not in self.roles.tunables}

    @property
    def is_clear_loser(self) -> bool:
        return CLEAR_LOSER in self.marks

    @property
    def is_cold(self) -> bool:
        return self.clock is not None and self.axes.get("cold") == 1


@dataclass(frozen=True)
class Selection:
    """Which cases a run was asked for. By default, as for other suites, nothing is known to be left out."""

    cases: Mapping[str, None] | None = None  # the selected names in order, if the file lists them
    filtered_out: Callable[[Case], bool] = lambda case: False
    # The --axis flags: the axes that each names, and its rows of values.
    axes: Mapping[tuple[str, ...], Container[tuple[AxisValue, ...]]] = field(default_factory=dict)

    def asks_for(self, case: Case, origin: "Selection") -> bool:
        """Whether this run should have a row for a case of another run, whose selection is `origin`.

        The filter is not considered. A value that the other run got from `--axis` need not be among the defaults,
        so it counts only if it was given again.
        """
        if self.cases is not None and (case.name in self.cases or case.clock is None):
            return True  # --axis does not apply to plain cases
        given, given_there = (
            [names for names in each.axes if case.axes.keys() >= set(names)] for each in (self, origin)
        )
        return set().union(*given_there) <= set().union(*given) and all(
            tuple(case.axes[axis] for axis in names) in self.axes[names] for names in given
        )


@dataclass(frozen=True)
class Results:
    """One file. A name stands in at most one of `cases`, `failed`, `unsupported`, `no_turns` and `unreached`."""

    path: Path
    context: dict[str, str] = field(default_factory=dict)  # as text, without lists, `failed:` and `unsupported:` keys
    cases: dict[str, Case] = field(default_factory=dict)  # by name, in the suite's order
    failed: dict[str, str] = field(default_factory=dict)  # name to message: `failed:` keys and error rows
    unsupported: dict[str, str] = field(default_factory=dict)  # name to reason: `unsupported:` keys and skipped rows
    unusable: tuple[str, ...] = ()  # a name for each row that gave no time, error rows and skipped rows included
    unreached: tuple[str, ...] = ()  # selected cases of which the file says nothing more
    selection: Selection = field(default_factory=Selection, compare=False)
    no_turns: dict[str, str] = field(default_factory=dict)  # name to why it could not take turns with another binary
    probes: tuple[dict[str, float], ...] = ()  # for each pass, the times of the fixed probes in ns

    @property
    def names(self) -> tuple[str, ...]:
        """Of the cases that were tried."""
        return *self.cases, *self.failed, *self.unsupported, *self.unusable

    @property
    def is_complete(self) -> bool:
        """Whether every selected case was tried. Other suites do not record it, so their files count as complete."""
        return "warpwatch_format" not in self.context or self.context.get("warpwatch_complete") == "true"

    @property
    def is_unoptimised(self) -> bool:
        return self.context.get("warpwatch_optimized") == "false"

    @property
    def method(self) -> Method:
        return Method.of(self.context)

    def number(self, key: str) -> float | None:
        return positive_number(self.context.get(key, ""))


def positive_number(text: str) -> float | None:
    """A context value, if it is a positive number."""
    try:
        value = finite_number(float(text))
    except ValueError:
        return None
    return value if value and value > 0 else None
