"""What the reader must know before trusting the verdicts."""

from collections.abc import Iterable, Iterator

from warpwatch.diff.side import Side
from warpwatch.results.labels import warnings_about

_SETUP = {
    "gpu_name": "GPU",
    "gpu_sm_count": "SM count",
    "gpu_driver": "driver",
    "cuda_driver": "CUDA driver version",
    "cuda_runtime": "CUDA runtime",
    "warpwatch_build_type": "build type",
    "library_build_type": "build type of Google Benchmark",
    "cpu_name": "CPU",
    "num_cpus": "CPU count",
    "sampling": "sampling",
}


def find_caveats(before: Side, after: Side) -> list[str]:
    caveats = [*_setup_differences(before, after), *_side_caveats("BEFORE", before), *_side_caveats("AFTER", after)]
    if len(before.processes) == len(after.processes) == 1:
        caveats.append(
            "One process per side: noise is assumed, not measured, so an unsteady case may pass for a change."
        )
    return caveats


def _setup_differences(before: Side, after: Side) -> Iterator[str]:
    variables = {
        key for process in (*before.processes, *after.processes) for key in process.context if key.startswith("env:")
    }
    for key, title in (_SETUP | {key: key.removeprefix("env:") for key in sorted(variables)}).items():
        old, new = _values(before, key), _values(after, key)
        if old and new and len(old | new) > 1:
            yield f"Different {title}: {' and '.join(sorted(old))} before, {' and '.join(sorted(new))} after."


def _values(side: Side, key: str) -> set[str]:
    """A missing variable was unset. Any other missing key only means that the process did not record it."""
    return {
        process.context.get(key, "unset")
        for process in side.processes
        if key in process.context or key.startswith("env:")
    }


def _side_caveats(title: str, side: Side) -> Iterable[str]:
    return dict.fromkeys(f"{title}: {warning}." for process in side.processes for warning in warnings_about(process))
