"""The files that `plot` and `report` draw together, and the arguments that choose them."""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from warpwatch.errors import InputError
from warpwatch.results.filters import add_filter_argument, filter_selects
from warpwatch.results.json_file import read_json
from warpwatch.results.labels import LabelledFile, label_files, warnings_about
from warpwatch.results.model import Results
from warpwatch.results.result_file import parse_results
from warpwatch.results.timeline import Timeline, is_timeline, parse_timelines

MAX_FILES = 8  # as many as there are line styles to tell them apart

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Overlay:
    files: list[LabelledFile]
    timelines: list[Timeline]
    recorded: bool  # whether to say that the numbers are not this machine's

    def warnings(self) -> Iterator[str]:
        """Each starts with its file's path."""
        return (f"{file.results.path}: {warning}" for file in self.files for warning in warnings_about(file.results))


def add_overlay_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    explanation = "result files, which are drawn together, and timelines; or a folder of runs, for their history"
    add("files", nargs="+", type=Path, metavar="FILE", help=explanation)
    add_filter_argument(parser)
    add("--recorded", action="store_true", help="label the output as a recorded run, not this machine's")


def load_overlay(args: argparse.Namespace) -> Overlay:
    files: list[Results] = []
    timelines: list[Timeline] = []
    for path in dict.fromkeys(args.files):
        document = read_json(path)
        if is_timeline(document):
            timelines += [each for each in parse_timelines(path, document) if filter_selects(args.filter, each.case)]
        elif len(files) == MAX_FILES:
            raise InputError(f"at most {MAX_FILES} result files can be drawn together; for a history, add --by KEY")
        else:
            files.append(filtered(parse_results(path, document), args.filter))
    if not timelines and not any(f.cases or f.failed or f.unsupported or f.unusable or f.unreached for f in files):
        cause = f"no case matches --filter {args.filter}" if args.filter else "no cases in it"
        raise InputError(f"{', '.join(map(str, args.files))}: {cause}")
    return Overlay(label_files(files), timelines, args.recorded)


def filtered(results: Results, pattern: str) -> Results:
    if not pattern:
        return results
    wanted = partial(filter_selects, pattern)

    def selected(by_name: Mapping[str, _Value]) -> dict[str, _Value]:
        return {name: value for name, value in by_name.items() if wanted(name)}

    return replace(
        results,
        cases=selected(results.cases),
        failed=selected(results.failed),
        unsupported=selected(results.unsupported),
        unusable=tuple(filter(wanted, results.unusable)),
        unreached=tuple(filter(wanted, results.unreached)),
    )
