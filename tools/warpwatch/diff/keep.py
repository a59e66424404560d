"""The folder that holds the binaries' result files, and the two files in it that stock compare.py reads."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from warpwatch.diff.side import Side
from warpwatch.errors import InputError
from warpwatch.output import write_files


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
    """Plain Google Benchmark JSON, in which each run is a repetition."""
    rows = [
        {"name": name, "run_name": name, "run_type": "iteration", "repetitions": len(runs), "repetition_index": index}
        | {"real_time": case.time_ns, "cpu_time": case.cpu_ns or case.time_ns, "time_unit": "ns"}
        for name, runs in side.cases.items()
        if name not in side.failed
        for index, case in enumerate(runs.values())
    ]
    return {"context": {"executable": str(side.path)}, "benchmarks": rows}
