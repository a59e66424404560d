"""One side of a comparison: the results of its processes, gathered by case."""

from collections import defaultdict
from pathlib import Path

from warpwatch.errors import InputError
from warpwatch.results.model import Case, Results
from warpwatch.results.result_file import read_results
from warpwatch.text import counted


class Side:
    def __init__(self, path: Path, *, is_binary: bool = False) -> None:
        self.path = path
        self.is_binary = is_binary
        self.processes: list[Results] = []
        self.cases: dict[str, list[Case]] = defaultdict(list)  # one per process
        self.failed: dict[str, str] = {}
        self.untimed: dict[str, str] = {}  # name to the reason why it has no time, though it did not fail
        self.origins: dict[str, Results] = {}  # for every name above, the first process that had it

    def add(self, process: Results) -> None:
        self.processes.append(process)
        for name, case in process.cases.items():
            self.cases[name].append(case)
        self.failed |= process.failed
        self.untimed |= dict.fromkeys(set(process.unusable) - process.cases.keys(), "no usable time")
        self.untimed |= {name: f"not run: {reason}" for name, reason in process.unsupported.items()}
        for name in (*process.cases, *process.failed, *process.unsupported, *process.unusable):
            self.origins.setdefault(name, process)

    def processes_that_lack(self, name: str, other: "Side") -> list[Results]:
        """The processes that were asked for a case that the other side has timed, and gave no time for it."""
        case, origin = other.cases[name][0], other.origins[name]
        return [
            process
            for process in self.processes
            if name not in process.cases
            # diff writes a binary's filter itself, from the cases that the binary still has, so it excuses nothing.
            and (self.is_binary or not process.selection.filtered_out(case))
            and process.selection.asks_for(case, origin.selection)
        ]

    def describe(self) -> str:
        return f"{self.path} ({counted(len(self.processes), 'process', 'processes')})"


def read_side(path: Path) -> Side:
    """A result file, or a folder with one for each process."""
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path}: this folder holds no .json file")
    side = Side(path)
    for file in files:
        side.add(read_results(file))
    return side
