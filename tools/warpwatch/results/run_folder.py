"""The result files of a history, and the arguments that choose them."""

import argparse
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from warpwatch.errors import InputError
from warpwatch.results.json_file import read_json
from warpwatch.results.model import Results
from warpwatch.results.overlay import filtered
from warpwatch.results.result_file import parse_results
from warpwatch.results.timeline import is_timeline

DEFAULT_TOP = 24

_Kept = TypeVar("_Kept")


class LeftOut(NamedTuple):
    kind: str
    path: str  # with the cause, if it could not be read


def add_history_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a history: each case over many runs").add_argument
    add("--by", default="", metavar="KEY", help="the context key along x; default: commit if recorded, else date")
    add("--top", type=_count, metavar="N", help=f"draw the N cases that changed most; default: {DEFAULT_TOP}")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a number of cases")
    return int(text)


def asks_for_history(args: argparse.Namespace) -> bool:
    return bool(args.by) or args.top is not None or any(map(Path.is_dir, args.files))


class RunFolder:
    """The files named, and every `.json` file below the folders named."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.title = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more"
        self.left_out: list[LeftOut] = []
        self._named = set(paths)
        found = (file for path in paths for file in (_json_files(path) if path.is_dir() else [path]))
        self.files = list({file.absolute(): file for file in found}.values())
        if not self.files:
            raise InputError(f"{self.title}: no .json file in it")

    def read(self, pattern: str, condense: Callable[[Results], _Kept]) -> Iterator[_Kept]:
        """Gives only what `condense` keeps of each file, since hundreds of whole ones would fill the memory."""
        from warpwatch.results.parallel import read_each

        for outcome in read_each(partial(_read, self._named, pattern, condense), self.files):
            if isinstance(outcome, LeftOut):
                self.left_out.append(outcome)
            else:
                yield outcome


def _read(named: Container[Path], pattern: str, condense: Callable[[Results], _Kept], path: Path) -> _Kept | LeftOut:
    if path not in named and path.match("*.partial*.json"):
        return LeftOut("partial file", str(path))
    try:
        document = read_json(path)
        if is_timeline(document):
            return LeftOut("timeline", str(path))
        return condense(filtered(parse_results(path, document), pattern))
    except InputError as error:
        # One bad night among hundreds must not block the rest, but a file that was named is wanted.
        if path in named:
            raise
        return LeftOut("unreadable file", str(error))


def _json_files(folder: Path) -> list[Path]:
    def is_hidden(file: Path) -> bool:
        return any(part.startswith(".") for part in file.relative_to(folder).parts)

    # A broken link is kept, so that it is reported. A pipe is not, because reading it could wait for ever.
    return sorted(f for f in folder.rglob("*.json") if not is_hidden(f) and (f.is_file() or not f.exists()))
