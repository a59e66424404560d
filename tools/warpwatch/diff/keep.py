"""The folder that holds the binaries' result files, and the two files in it that stock compare.py reads."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from warpwatch.diff.side import Side
from warpwatch.errors import InputError
from warpwatch.output import write_files
from warpwatch.results.json_file import read_json
from warpwatch.results.model import Row


def prepare_folder(folder: Path, titles: Collection[str]) -> None:
    for title in titles:
        runs, merged = folder / title, folder / f"{title}.json"
        if merged.exists() or (runs.exists() and any(runs.iterdir())):
            raise InputError(
                f"{merged if merged.exists() else runs}: it holds earlier results; choose another folder for --keep"
            )
    for title in titles:
        (folder / title).mkdir(parents=True, exist_ok=True)


def write_merged(folder: Path, sides: Mapping[str, Side]) -> None:
    write_files(
        {folder / f"{title}.json": json.dumps(_merged(side), indent=1).encode() for title, side in sides.items()}, []
    )


def _merged(side: Side) -> dict[str, Any]:
    """Plain Google Benchmark JSON, in which each run is a repetition. compare.py would take a failed row for a gain."""
    context: dict[str, Any] = {}
    by_name: dict[str, list[Row]] = defaultdict(list)
    for file in side.files:
        if not file.cases:
            continue
        document = read_json(file.path)
        context = context or {
            key: value for key, value in document.get("context", {}).items() if not key.startswith("warpwatch_")
        }
        for row in document["benchmarks"]:
            if row["name"] in file.cases and row["name"] not in side.failed:
                by_name[row["name"]].append({key: value for key, value in row.items() if key != "warpwatch"})
    rows = [
        row | {"repetitions": len(repetitions), "repetition_index": index}
        for repetitions in by_name.values()
        for index, row in enumerate(repetitions)
    ]
    return {"context": context, "benchmarks": rows}
