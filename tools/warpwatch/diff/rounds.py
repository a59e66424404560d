"""Runs the binary sides round after round, until the verdicts are clear or the time is spent."""

import time
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.progress import Progress, TextColumn, TimeElapsedColumn

from warpwatch.diff.contenders import Contender, run_round
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict
from warpwatch.text import counted

MOST_ROUNDS = 30
_PROCESSES_FOR_ANY_VERDICT = 3
# Some cases flip between two speeds from process to process. With this many, such a case has a chance of 1 in 4,096 of
# being fast in all of them before and slow in all of them after.
_PROCESSES_FOR_A_CHANGE = 6


def time_budget(cases: int) -> float:
    """In seconds. After it, rounds go only to cases that look slower."""
    return 8 + 0.25 * cases


def needs_more(case: CaseVerdict, processes: int, in_time: bool) -> bool:
    if case.change is None:
        return False
    if processes < _PROCESSES_FOR_ANY_VERDICT:
        return True
    if case.verdict in (Verdict.SLOWER, Verdict.FASTER):
        return processes < _PROCESSES_FOR_A_CHANGE
    looks_slower = case.change.ratio > 1 + case.change.threshold
    return case.verdict is Verdict.UNSURE and (in_time or looks_slower)


def run_rounds(
    contenders: Sequence[Contender], wanted: Callable[[str], bool], look: Callable[[], Comparison], rounds: int | None
) -> Comparison:
    """`look` compares what the sides hold so far. A given number of `rounds` has no limit on time."""
    pending = {name for each in contenders for name in each.binary.names if wanted(name)}
    deadline = time.monotonic() + time_budget(len(pending))
    with _progress_line() as progress:
        line = progress.add_task("")
        for number in range(1, (rounds or MOST_ROUNDS) + 1):
            progress.update(line, description=f"Round {number}, {counted(len(pending), 'case')}", refresh=True)
            # Swapping who goes first cancels a steady drift, such as a GPU warming up.
            run_round(contenders if number % 2 else contenders[::-1], pending)
            comparison = look()
            in_time = rounds is not None or time.monotonic() < deadline
            pending = {
                case.name for case in comparison.cases if needs_more(case, _processes(case, contenders), in_time)
            }
            if not pending:
                break
    return comparison


def _processes(case: CaseVerdict, contenders: Sequence[Contender]) -> int:
    """The fewest that a binary has given. A stored side cannot get more."""
    if case.change is None:
        return 0
    return min(case.change.before_processes if each.is_baseline else case.change.after_processes for each in contenders)


def _progress_line() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}"),
        TimeElapsedColumn(),
        console=console,
        refresh_per_second=1,  # drawing takes a core from the benchmark
        transient=True,
        disable=not console.is_terminal,
    )
