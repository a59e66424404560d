"""Writes files so that a failure loses no earlier output, and no input is ever overwritten."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from warpwatch.errors import InputError


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[Path]) -> None:
    """Writes temporary files, and renames them only once all are written. Missing folders are made."""
    sources = list(inputs)
    staged: dict[Path, Path] = {}
    try:
        for path in contents:
            if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
                raise InputError(f"{path}: this is an input; choose another name for the output")
        for path, data in contents.items():
            if path.exists() and not path.is_file():
                # A pipe or a device, such as /dev/stdout, must not be replaced.
                path.write_bytes(data)
                continue
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".warpwatch-{os.getpid()}-{len(staged)}.tmp")
            with temporary.open("wb") as file:
                staged[temporary] = target
                file.write(data)
        for temporary, path in staged.items():
            temporary.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        for temporary in staged:
            temporary.unlink(missing_ok=True)
