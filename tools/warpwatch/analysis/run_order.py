"""Chooses the context key of a history, and puts the runs in order along it."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import NamedTuple

from warpwatch.analysis.runs import Run

FILE_KEY = "file"  # every run has it

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_HASH = re.compile("[0-9a-f]{20,}")
_SHORT_HASH = 8


class Position(NamedTuple):
    """One place along x: a value of the key, and the runs that have it."""

    value: str
    label: str  # the value, shortened
    runs: list[Run]


def value_of(run: Run, key: str) -> str:
    return run.context.get(key, str(run.path) if key == FILE_KEY else "")


def default_key(runs: Sequence[Run]) -> str:
    """The first key that most runs have and that tells some apart."""
    # `warpwatch_commit` is the library's, which is the measured code's only in the library's own suite.
    is_own_suite = all(PurePath(value_of(run, "executable")).name == "warpwatch-bench" for run in runs)
    for key in ("commit", *(["warpwatch_commit"] if is_own_suite else []), "date"):
        values = [value for run in runs if (value := value_of(run, key))]
        if 2 * len(values) > len(runs) and len(set(values)) > 1:
            return key
    return FILE_KEY


def date_of(run: Run) -> float:
    """In seconds. A run with no readable date counts as the oldest."""
    try:
        date = datetime.fromisoformat(value_of(run, "date").replace("/", "-"))
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except ValueError:
        return -math.inf


def positions_along(runs: Sequence[Run], key: str) -> list[Position]:
    """By number if the key is numeric, else by the date of each value's first run. Runs that lack it are dropped."""
    by_value = defaultdict(list)
    for run in sorted(runs, key=lambda run: (date_of(run), _natural(str(run.path)))):
        if value := value_of(run, key):
            by_value[value].append(run)
    values = sorted(by_value, key=float) if _is_numeric(key, list(by_value)) else list(by_value)
    return [Position(value, label, by_value[value]) for value, label in zip(values, _labels(key, values), strict=True)]


def _natural(text: str) -> list[str]:
    """Sorts run9 before run10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split("([0-9]+)", text)]


def _is_numeric(key: str, values: Sequence[str]) -> bool:
    """A commit's hash can be all digits, and 1.9 beside 1.10 is a version."""
    if "commit" in key or not all(map(_NUMBER.fullmatch, values)):
        return False
    decimals = [value.partition(".")[2] for value in values]
    return len(set(map(len, decimals))) == 1 or not any(len(each) > 1 and each.endswith("0") for each in decimals)


def _labels(key: str, values: list[str]) -> list[str]:
    """The shortest usual form that still tells the values apart."""
    forms = [[value[:_SHORT_HASH] if _HASH.fullmatch(value) else value for value in values]]
    if key == "date":
        forms = [[value[:length].replace("T", " ") for value in values] for length in (10, 16, 19)]
    elif key == FILE_KEY:
        forms = [[PurePath(value).stem for value in values], [PurePath(value).parent.name for value in values]]
    return next((labels for labels in forms if len(set(labels)) == len(values)), values)
