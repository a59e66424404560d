"""One round of the binaries: the cases that both can take turns on do so, and the others run a process at a time."""

import socket
from collections.abc import Container, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from warpwatch.diff.binary import Binary, read_what_is_left
from warpwatch.diff.child import Child, wait_for
from warpwatch.diff.exact_filter import batches
from warpwatch.diff.side import Side
from warpwatch.errors import InputError
from warpwatch.results.model import Results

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

    def collect(self, child: Child, names: Sequence[str], left: Results | None) -> None:
        results, crash = self.binary.results_of(child, names, self.next_file, left)
        if crash and self.is_baseline:
            raise InputError(f"{self.side.path}: there is no baseline to compare with: {crash}")
        self.side.add(results)

    def collect_from_turns(self, child: Child, names: Sequence[str]) -> None:
        """A program that did not get as far as its first case may only be unable to run beside another."""
        left = read_what_is_left(self.next_file)
        if left and (left.cases or left.failed or left.no_turns):
            self.collect(child, names, left)
            return
        self.side.no_turns |= dict.fromkeys(names, child.how_it_ended())
        for file in self.folder.glob(f"{self.next_file.stem}.*"):
            file.unlink()


def run_round(contenders: Sequence[Contender], wanted: Container[str], long_turns: bool) -> None:
    """The first contender goes first."""
    in_turns = _able_to_take_turns(contenders, wanted)
    for batch in _batches(sorted(in_turns), contenders):
        _run_in_turns(contenders, batch, [_LONG_SAMPLING] * long_turns)
    done = in_turns.difference(*(each.side.no_turns for each in contenders))
    for each in contenders:
        for batch in _batches([name for name in each.runnable(wanted) if name not in done], [each]):
            # Against stored runs, the binary measures as it did for them. Two binaries alternate as often as they can.
            with each.binary.start(batch, each.next_file, ["--passes=1"] * (len(contenders) == 2)) as child:
                wait_for(child)
                each.collect(child, batch, read_what_is_left(each.next_file))


def _able_to_take_turns(contenders: Sequence[Contender], wanted: Container[str]) -> frozenset[str]:
    if len(contenders) < 2:
        return frozenset()
    one, other = (
        each.binary.can_take_turns.intersection(each.runnable(wanted)).difference(each.side.no_turns)
        for each in contenders
    )
    return one & other


def _batches(names: Sequence[str], contenders: Sequence[Contender]) -> Iterable[Sequence[str]]:
    return [names] if all(each.binary.has_only(names) for each in contenders) else batches(names)


def _run_in_turns(contenders: Sequence[Contender], names: Sequence[str], flags: Sequence[str]) -> None:
    with ExitStack() as stack:
        ends = [stack.enter_context(end) for end in socket.socketpair()]
        children = [
            stack.enter_context(each.binary.start(names, each.next_file, flags, (role, end)))
            for each, role, end in zip(contenders, ("lead", "follow"), ends, strict=True)
        ]
        wait_for(*children)
        for each, child in zip(contenders, children, strict=True):
            each.collect_from_turns(child, names)
