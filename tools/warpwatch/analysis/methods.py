"""How much of a difference between two times could come from the methods that measured them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

from warpwatch.analysis.change import Allowance
from warpwatch.results.labels import LabelledFile
from warpwatch.results.model import Case, Method
from warpwatch.text import counted, joined

# A method that could move a time by less than this leaves it alone.
NEGLIGIBLE = math.log(1.01)
REMEDY = "record the baseline again"

_TRIMMED_SHARE = 0.2
# After a flush by writing, a body that reads pays for writing the flush's lines back: up to this factor.
_WRITE_BACK = 1.45
# A matched flush that writes this share of its lines is a flush by writing.
_ALL_WRITES = 0.95
# For any body, the methods also differ in what they subtract for the launch and in how many lines outlive the flush.
_COLD_OFFSET_NS = 300


class Exposure(NamedTuple):
    """What about a row makes its Time depend on the method. These are logarithms of factors."""

    over_usual: float = 0  # Time over the median call
    over_tailed: float = 0  # Time over a mean in which the slowest fifth of the calls is as slow as p95
    write_back: float = 0  # the most that a flush by writing can add
    cold_offset: float = 0  # how far the flush can move it besides, either way

    def relative_to(self, other: "Exposure") -> "Exposure":
        """That of the ratio of two rows' times."""
        usual, tailed = self.over_usual - other.over_usual, self.over_tailed - other.over_tailed
        return Exposure(usual, tailed, max(self.write_back, other.write_back), self.cold_offset + other.cold_offset)


class Measured(NamedTuple):
    method: Method
    exposure: Exposure


def exposure_of(case: Case) -> Exposure:
    if case.clock is None:
        return Exposure()
    time = case.time_ns
    usual = max(case.counters.get("p50_ns", time), time / 1e6)
    tailed = usual + _TRIMMED_SHARE * max(case.counters.get("p95_ns", usual) - usual, 0)
    reads = case.is_cold and case.counters.get("flush_write_share", 0) < _ALL_WRITES
    offset = math.log1p(_COLD_OFFSET_NS / time) * case.is_cold
    return Exposure(math.log(time / usual), math.log(time / tailed), math.log(_WRITE_BACK) * reads, offset)


def typical(exposures: Iterable[Exposure]) -> Exposure:
    return Exposure(*map(median, zip(*exposures, strict=True)))


def by_averaging(before: Measured, after: Measured) -> Allowance:
    """Percentiles are taken alike by both methods, so only a change that they show too is a change of the code."""
    if before.method.takes_mean == after.method.takes_mean:
        return Allowance()
    old, new = before.exposure, after.exposure
    return Allowance.for_moves(new.over_usual - old.over_usual, new.over_tailed - old.over_tailed)


def by_flushing(before: Measured, after: Measured) -> Allowance:
    if before.method.matches_flush == after.method.matches_flush:
        return Allowance()
    # Only the row with the matched flush says whether the body reads.
    matched, sign = (after.exposure, -1) if after.method.matches_flush else (before.exposure, 1)
    return Allowance.for_moves(sign * matched.write_back).plus(Allowance(matched.cold_offset, matched.cold_offset))


def by_method(before: Measured, after: Measured) -> Allowance:
    return by_averaging(before, after).plus(by_flushing(before, after))


def matters(allowance: Allowance) -> bool:
    return sum(allowance) > NEGLIGIBLE


def differs_by_method(name: str, files: Sequence[LabelledFile]) -> bool:
    """Whether the methods of files that are drawn together could set their rows of this case apart."""
    results = [file.results for file in files if name in file.results.cases]
    rows = [Measured(each.method, exposure_of(each.cases[name])) for each in results]
    return any(matters(by_method(*pair)) for pair in combinations(rows, 2))


def method_warnings(files: Sequence[LabelledFile]) -> Iterator[str]:
    names = {name for file in files for name in file.results.cases}
    if touched := sum(differs_by_method(name, files) for name in names):
        ours = (file for file in files if "warpwatch_format" in file.results.context)
        methods = joined(*(f"{file.label}: {file.results.method}" for file in ours), by="; ")
        yield f"the methods differ ({methods}), which alone can move {counted(touched, 'case')}; {REMEDY}"
