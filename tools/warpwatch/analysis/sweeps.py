"""Gathers the cases that belong on one set of curves, and turns their numbers into points."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from warpwatch.analysis.points import Point, Points, split_by_axes
from warpwatch.results.labels import LabelledFile
from warpwatch.results.model import Axes, Case
from warpwatch.results.names import settings_of
from warpwatch.text import joined

# These counters of ours are computed from Time, so their spread follows from Time's.
_INVERSE_TO_TIME = ("bytes_per_second", "items_per_second", "bytes_peak_share", "items_peak_share")
_PROPORTIONAL_TO_TIME = ("per_launch_ns",)
_TIME_MINUS_A_CONSTANT = ("error_ns", "delay_ns")

Spread = tuple[float, float, float]  # value, low, high


@dataclass(frozen=True)
class Sweep:
    """The cases of every file that share a group and axes."""

    group: str
    axes: tuple[str, ...]
    cases: list[tuple[int, Case]]  # the number of its file, and the case
    held: Axes = field(default_factory=dict)  # further axes, which `slices` has fixed at one value each

    @property
    def variants(self) -> list[str]:
        return list(dict.fromkeys(case.variant for _, case in self.cases))

    @property
    def numeric_axes(self) -> list[str]:
        return [axis for axis in self.axes if not isinstance(self.cases[0][1].axes[axis], str)]

    @property
    def title(self) -> str:
        first, *others = self.variants
        if self.group:
            return self.group if others else f"{self.group}/{first}"
        return f"{first} and {len(others)} more" if len(others) > 2 else joined(first, *others)

    @property
    def question(self) -> str:
        return joined(*dict.fromkeys(case.question for _, case in self.cases), by=" ")

    @property
    def counters(self) -> list[str]:
        return list(dict.fromkeys(name for _, case in self.cases for name in case.counters))

    def of_file(self, file: int) -> "Sweep":
        return replace(self, cases=[(number, case) for number, case in self.cases if number == file])

    def slices(self, kept: Collection[str]) -> list["Sweep"]:
        """Sweeps over the `kept` axes only: one for each combination of the values of all other axes."""
        axes, others = tuple(a for a in self.axes if a in kept), [a for a in self.axes if a not in kept]
        parts = split_by_axes(self.cases, others, lambda entry: entry[1].axes)
        return [Sweep(self.group, axes, cases, held) for held, cases in parts]

    def time(self) -> Points:
        return self._points(_time, follows_time=True)

    def cpu(self) -> Points:
        return self._points(_cpu)

    def quantity(self, name: str) -> Points:
        return self._points(lambda case: spread_of(case, name), name in ("time", *_PROPORTIONAL_TO_TIME))

    def counter(self, name: str) -> Points:
        return self._points(lambda case: _counter(case, name), name in _PROPORTIONAL_TO_TIME)

    def _points(self, measure: Callable[[Case], Spread | None], follows_time: bool = False) -> Points:
        return Points(
            Point(
                file,
                case.variant,
                {axis: case.axes[axis] for axis in self.axes},
                *spread,
                case.marks,
                case.clock,
                case.uses_gpu,
                tuple((index, time / case.time_ns) for index, time in case.passes if follows_time),
            )
            for file, case in self.cases
            if (spread := measure(case))
        )


def gather_sweeps(files: Sequence[LabelledFile]) -> list[Sweep]:
    cases = [(number, case) for number, file in enumerate(files) for case in _told_apart(file.results.cases.values())]
    # Cases with no group share curves only if their sweeps start at the same values, a sign that they are related.
    ungrouped = defaultdict(set)
    for _, case in cases:
        if not case.group:
            ungrouped[case.variant, _kinds(case)].add(tuple(v for v in case.axes.values() if not isinstance(v, str)))
    starts = {key: min(values) for key, values in ungrouped.items() if len(values) > 1}
    sweeps: dict[object, Sweep] = {}
    for number, case in cases:
        key = case.group or starts.get((case.variant, _kinds(case))), _kinds(case)
        sweeps.setdefault(key, Sweep(case.group, tuple(case.axes), [])).cases.append((number, case))
    return list(sweeps.values())


def _kinds(case: Case) -> frozenset[tuple[str, bool]]:
    """Each axis, and whether it holds strings. Numbers and strings cannot be put in one order."""
    return frozenset((axis, isinstance(value, str)) for axis, value in case.axes.items())


def _told_apart(cases: Collection[Case]) -> list[Case]:
    """`BM_copy/8` and `BM_copy/8/real_time` in one file are two curves, so the setting is added to the variant."""
    counts = Counter((case.group, case.variant, *case.axes.items()) for case in cases)
    clashing = {key[:2] for key, count in counts.items() if count > 1}
    return [
        replace(case, variant="/".join([case.variant, *settings_of(case.name)]))
        if (case.group, case.variant) in clashing
        else case
        for case in cases
    ]


def spread_of(case: Case, quantity: str) -> Spread | None:
    """The quantity is `time`, `cpu` or a counter."""
    return _time(case) if quantity == "time" else _cpu(case) if quantity == "cpu" else _counter(case, quantity)


def _cpu(case: Case) -> Spread | None:
    return None if case.cpu_ns is None else (case.cpu_ns,) * 3


def _time(case: Case) -> Spread:
    """The spread is the 95% interval or the range of the repetitions, whichever reaches further."""
    time, uncertainty = case.time_ns, abs(case.uncertainty_ns or 0)
    # The lower end stays above zero, so that ratios stay finite.
    return time, min(*case.times_ns, max(time - uncertainty, time / 100)), max(*case.times_ns, time + uncertainty)


def _counter(case: Case, name: str) -> Spread | None:
    value = case.counters.get(name)
    if value is None:
        return None
    time, low, high = _time(case)
    if case.clock and name in _TIME_MINUS_A_CONSTANT:
        return value, value + low - time, value + high - time
    if case.clock and name in _PROPORTIONAL_TO_TIME:
        return value, value * low / time, value * high / time
    if case.clock and name in _INVERSE_TO_TIME:
        return value, value * time / high, value * time / low
    return value, value, value
