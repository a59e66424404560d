"""Reads Google Benchmark's JSON, ours or any other suite's. It needs only the standard library."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median, mode
from typing import Any

from warpwatch.errors import InputError
from warpwatch.results import format1, format2
from warpwatch.results.json_file import finite_number, read_json
from warpwatch.results.model import Case, Results, Row, RowFacts, Selection
from warpwatch.results.names import parse_name

_NS_PER_UNIT = {"ns": 1.0, "us": 1e3, "ms": 1e6, "s": 1e9}
_NOT_COUNTERS = frozenset(
    {"real_time", "cpu_time", "iterations", "threads", "repetitions"}
    | {"family_index", "per_family_instance_index", "repetition_index"}
)


def read_results(path: Path) -> Results:
    return parse_results(path, read_json(path))


def parse_results(path: Path, document: Any) -> Results:
    rows = _benchmark_rows(path, document)
    whole_context = document["context"] if isinstance(document.get("context"), dict) else {}
    context = _plain_values(whole_context)
    failed = _take_prefixed(context, "failed:")
    unsupported = _take_prefixed(context, "unsupported:")
    no_turns = _take_prefixed(context, "warpwatch_no_turns:")
    cases: dict[str, Case] = {}
    unusable: list[str] = []
    by_name = _repetitions_by_name(rows)
    try:
        facts_of, selection = _read_our_additions(context, whole_context)
        probes = format2.probes(whole_context)
        for name, repetitions in by_name.items():
            for row in repetitions:
                if row.get("error_occurred"):
                    failed.setdefault(name, str(row.get("error_message", "failed")))
                elif row.get("skipped"):
                    unsupported.setdefault(name, str(row.get("skip_message", "skipped")))
            described = [(row, facts_of(name, row) or RowFacts(*parse_name(name))) for row in repetitions]
            usable = [] if name in failed or name in unsupported else _usable_rows(described)
            unusable += [name] * (len(repetitions) - len(usable))
            if usable:
                cases[name] = _case(name, usable)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    unsupported = {name: reason for name, reason in unsupported.items() if name not in failed}
    reached = {*by_name, *failed, *unsupported, *no_turns}
    unreached = tuple(name for name in selection.cases or () if name not in reached)
    return Results(path, context, cases, failed, unsupported, tuple(unusable), unreached, selection, no_turns, probes)


def _read_our_additions(
    context: dict[str, str], whole_context: dict[str, Any]
) -> tuple[Callable[[str, Row], RowFacts | None], Selection]:
    """A function that gives the facts of a row of ours (None for a plain row), and the cases that were selected."""
    match context.get("warpwatch_format"):
        case None:
            return lambda name, row: None, Selection()
        case "1":
            return format1.row_facts, format1.selection(context)
        case "2":
            return format2.Groups(whole_context).row_facts, format2.selection(whole_context)
        case other:
            raise InputError(f"warpwatch_format is {other}, and this version reads 1 and 2; upgrade warpwatch")


def _benchmark_rows(path: Path, document: Any) -> list[Row]:
    fields = document if isinstance(document, dict) else {}
    rows = fields.get("benchmarks")
    if "traceEvents" in fields:
        raise InputError(f"{path}: a timeline, not a result file; draw it with `warpwatch plot`")
    if not isinstance(rows, list):
        raise InputError(f'{path}: not Google Benchmark\'s JSON: it has no "benchmarks" list')
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict) or not isinstance(row.get("name"), str):
            raise InputError(f"{path}: not Google Benchmark's JSON: benchmark {number} has no name")
        if isinstance(row.get("states"), list):
            raise InputError(f"{path}: this is NVBench's JSON, not Google Benchmark's")
    return rows


def _plain_values(context: dict[str, Any]) -> dict[str, str]:
    return {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in context.items()
        if isinstance(value, str | int | float)
    }


def _take_prefixed(context: dict[str, str], prefix: str) -> dict[str, str]:
    return {key.removeprefix(prefix): context.pop(key) for key in list(context) if key.startswith(prefix)}


def _repetitions_by_name(rows: list[Row]) -> dict[str, list[Row]]:
    """Each case's raw rows; where it has none, its median, or else its mean."""
    old_aggregates = _aggregates_without_run_type(rows)
    by_name: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    # Random interleaving shuffles the rows.
    for row in sorted(rows, key=lambda row: finite_number(row.get("family_index")) or 0):
        if "big_o" in row or "rms" in row:
            continue
        name, statistic = row["name"], ""
        if row.get("run_type") == "aggregate" or name in old_aggregates:
            statistic = str(row.get("aggregate_name") or name.rpartition("_")[2] or "unnamed")
            name = str(row.get("run_name", name.removesuffix(f"_{statistic}")))
        by_name[name][statistic].append(row)
    # A case with only other aggregates gets an empty row, so that it is counted as unusable.
    return {name: kinds[""] or kinds["median"] or kinds["mean"] or [{}] for name, kinds in by_name.items()}


def _aggregates_without_run_type(rows: list[Row]) -> set[str]:
    """Before late 2018 only a suffix marked an aggregate. A lone `BM_running_mean` is still a case."""
    counts = Counter(row["name"] for row in rows if "run_type" not in row)

    def is_repeated(name: str) -> bool:
        return f"{name}_mean" in counts and f"{name}_stddev" in counts

    return {
        name
        for name, count in counts.items()
        if count == 1 and is_repeated(name.rpartition("_")[0]) and not is_repeated(name)
    }


def _nanoseconds(row: Row, field: str) -> float | None:
    value = finite_number(row.get(field))
    scale = _NS_PER_UNIT.get(str(row.get("time_unit", "ns")))
    return None if value is None or scale is None else value * scale


def _usable_rows(rows: list[tuple[Row, RowFacts]]) -> list[tuple[Row, RowFacts]]:
    """The rows that have a time. Times on two clocks cannot be pooled, so only the most frequent clock is kept."""
    timed = [(row, facts) for row, facts in rows if (_nanoseconds(row, "real_time") or 0) > 1e-9]
    usual = mode(facts.clock for _, facts in timed) if timed else None
    return [(row, facts) for row, facts in timed if facts.clock == usual]


def _present(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def _case(name: str, rows: list[tuple[Row, RowFacts]]) -> Case:
    counters = defaultdict(list)
    for row, _ in rows:
        for key, value in row.items():
            if key not in _NOT_COUNTERS and (number := finite_number(value)) is not None:
                counters[key].append(number)
    cpu_times = _present(_nanoseconds(row, "cpu_time") for row, _ in rows)
    marks = tuple(dict.fromkeys(mark for _, facts in rows for mark in facts.marks))
    return Case(
        name,
        *rows[0][1]._replace(marks=marks, passes=tuple(each for _, facts in rows for each in facts.passes)),
        times_ns=tuple(_present(_nanoseconds(row, "real_time") for row, _ in rows)),
        cpu_ns=median(cpu_times) if cpu_times else None,
        counters={key: median(values) for key, values in counters.items()},
    )
