"""Loads a JSON file, and says in one line why it cannot."""

import json
from pathlib import Path
from typing import Any

from warpwatch.errors import InputError

MAX_FILE_MIB = 256


def read_json(path: Path) -> Any:
    limit = MAX_FILE_MIB << 20
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_MIB} MiB")
    try:
        # Google Benchmark leaves most control characters unescaped.
        return json.loads(data, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: {_why_not_json(error)}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 or UTF-16 text (byte {error.start})") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not Google Benchmark's JSON: {error}") from error


def finite_number(value: Any) -> float | None:
    """A JSON value as a float. None for text, NaN, and numbers so large that arithmetic on them would overflow."""
    return float(value) if type(value) in (int, float) and abs(value) < 1e100 else None


def _why_not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text:
        return "the file is empty"
    if not text.startswith(("{", "[")):
        return "not JSON; it may be console or CSV output, so write it with --benchmark_out=FILE"
    if error.msg.startswith("Unterminated") or "}" not in error.doc[error.pos :]:
        return f"the JSON is cut short or broken at its end (line {error.lineno}); did the run finish?"
    return f"broken JSON at line {error.lineno}, column {error.colno}: {error.msg}"
