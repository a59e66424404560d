"""The processes that a program has started, and those that run beside it."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path


def log_lines(path="log"):
    """What pass-cases has logged, as (process, text)."""
    return [tuple(line.split()) for line in Path(path).read_text().splitlines()] if Path(path).exists() else []


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def is_alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@contextmanager
def one_crowded_core():
    """Programs that start inside share one core with an endless loop."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as neighbour:
        try:
            yield
        finally:
            neighbour.kill()
            os.sched_setaffinity(0, cores)
