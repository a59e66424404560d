"""The verdicts, and the rule that gives them. Every output format is made from a `Comparison`."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from warpwatch.analysis.change import ERROR_RATE, Change


class Verdict(StrEnum):
    """Worst first."""

    FAILED = "failed"
    MISSING = "missing"
    SLOWER = "slower"
    UNSURE = "unsure"
    SAME = "same"
    FASTER = "faster"
    NEW = "new"
    SKIPPED = "skipped"


REGRESSIONS = (Verdict.FAILED, Verdict.MISSING, Verdict.SLOWER)


def judge(change: Change, chances: int) -> Verdict:
    """`chances` counts the judgements in this diff, each of them a chance of a false alarm."""
    if change.low >= 1 / (1 + change.threshold) and change.high <= 1 + change.threshold:
        return Verdict.SAME
    # Bonferroni's bound holds even though host-side cases move together.
    if change.is_past_threshold and change.p_value * chances < ERROR_RATE:
        return Verdict.SLOWER if change.ratio > 1 else Verdict.FASTER
    return Verdict.UNSURE


class CaseVerdict(NamedTuple):
    name: str
    verdict: Verdict
    note: str = ""
    clock: str | None = None
    change: Change | None = None  # None where there are no two times to compare


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    thresholds: str
    warnings: list[str]
    cases: list[CaseVerdict]  # worst first

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(case.verdict for case in self.cases)

    @property
    def passed(self) -> bool:
        return not any(case.verdict in REGRESSIONS for case in self.cases)
