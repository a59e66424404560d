"""Reads many files on several cores, since checking their rows is most of the time that a history takes."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import parent_process
from pathlib import Path
from typing import TypeVar

_FILES_PER_WORKER = 8  # fewer would not pay for its start
_MOST_WORKERS = 8

_Read = TypeVar("_Read")


def read_each(read: Callable[[Path], _Read], paths: Sequence[Path]) -> Iterator[_Read]:
    """As `map`. The function and its results must be fit for `pickle`."""
    pool = _pool(min(len(paths) // _FILES_PER_WORKER, _usable_cores(), _MOST_WORKERS))
    if pool is None:
        yield from map(read, paths)
        return
    try:
        yield from pool.map(read, paths)
    finally:
        pool.shutdown(cancel_futures=True)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _pool(workers: int) -> ProcessPoolExecutor | None:
    try:
        return ProcessPoolExecutor(workers, initializer=_follow_parent) if workers > 1 else None
    except (OSError, NotImplementedError):  # a sandbox with no shared memory
        return None


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
