"""A comparison for other programs. It always holds every case."""

import json

from warpwatch.analysis.change import Change
from warpwatch.diff.verdicts import Comparison, Verdict


def to_json(comparison: Comparison) -> str:
    counts = comparison.counts
    document = {
        "before": comparison.before,
        "after": comparison.after,
        "passed": comparison.passed,
        "warnings": comparison.warnings,
        "counts": {verdict: counts[verdict] for verdict in Verdict},
        "cases": [
            {"name": case.name, "verdict": case.verdict, "note": case.note, "clock": case.clock}
            | (case.change._asdict() if case.change else dict.fromkeys(Change._fields))
            for case in comparison.cases
        ],
    }
    return json.dumps(document, indent=2) + "\n"
