"""A comparison for other programs. It always holds every case."""

import json
from typing import Any

from warpwatch.analysis.change import Change
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict


def to_json(comparison: Comparison) -> str:
    counts = comparison.counts
    document = {
        "before": comparison.before,
        "after": comparison.after,
        "passed": comparison.passed,
        "undecided": len(comparison.doubts),
        "warnings": comparison.warnings,
        "counts": {verdict: counts[verdict] for verdict in Verdict},
        "shifts": list(map(_fields, comparison.shifts)),
        "cases": list(map(_fields, comparison.cases)),
    }
    return json.dumps(document, indent=2) + "\n"


def _fields(case: CaseVerdict) -> dict[str, Any]:
    words = {"name": case.name, "verdict": case.verdict, "note": case.note, "clock": case.clock}
    figures = case.change._asdict() if case.change else dict.fromkeys(Change._fields)
    return words | figures | {"slowdown_not_ruled_out": case.slowdown_not_ruled_out}
