"""One round of the binaries: the cases that both can take turns on do so, and the others run a process at a time."""

import socket
from collections.abc import Container, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from warpwatch.diff.binary import Binary
from warpwatch.diff.child import Child, wait_for
from warpwatch.diff.exact_filter import batches
from warpwatch.diff.side import Side
from warpwatch.errors import InputError

_LONG_SAMPLING = "--benchmark_min_time=0.04s"


@dataclass(frozen=True)
class Contender:
    """A side that is a binary."""

    side: Side
    binary: Binary
    folder: Path  # for its result files
    is_baseline: bool

    @property
    def next_file(self) -> Path:
        return self.folder / f"{len(self.side.files) + 1:03}.json"

    def runnable(self, wanted: Container[str]) -> list[str]:
        side = self.side
        return [
            name
            for name in self.binary.names
            if name in wanted and name not in side.failed and name not in side.untimed
        ]

    def collect(self, child: Child, names: Sequence[str]) -> None:
        results, crash = self.binary.results_of(child, names, self.next_file)
        if crash and self.is_baseline:
            raise InputError(f"{self.side.path}: there is no baseline to compare with: {crash}")
        self.side.add(results)


def run_round(contenders: Sequence[Contender], wanted: Container[str], long_turns: bool) -> None:
    """The first contender goes first."""
    in_turns = _able_to_take_turns(contenders, wanted)
    for batch in batches(sorted(in_turns)):
        _run_in_turns(contenders, batch, [_LONG_SAMPLING] * long_turns)
    done = in_turns.difference(*(each.side.no_turns for each in contenders))
    for each in contenders:
        for batch in batches([name for name in each.runnable(wanted) if name not in done]):
            # Against stored runs, the binary measures as it did for them. Two binaries alternate as often as they can.
            with each.binary.start(batch, each.next_file, ["--passes=1"] * (len(contenders) == 2)) as child:
                wait_for(child)
                each.collect(child, batch)


def _able_to_take_turns(contenders: Sequence[Contender], wanted: Container[str]) -> frozenset[str]:
    if len(contenders) < 2:
        return frozenset()
    one, other = (
        each.binary.can_take_turns.intersection(each.runnable(wanted)).difference(each.side.no_turns)
        for each in contenders
    )
    return one & other


def _run_in_turns(contenders: Sequence[Contender], names: Sequence[str], flags: Sequence[str]) -> None:
    with ExitStack() as stack:
        children = []
        for each, role, end in zip(contenders, ("lead", "follow"), socket.socketpair(), strict=True):
            # Our copy is closed at once, so that each side notices when the other is gone.
            with end:
                child = each.binary.start(names, each.next_file, flags, turns=(role, end.fileno()))
                children.append(stack.enter_context(child))
        wait_for(*children)
        for each, child in zip(contenders, children, strict=True):
            each.collect(child, names)
