"""Runs the binary sides in turn, until the verdicts are clear or the rounds are spent."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from warpwatch.diff.binary import Binary
from warpwatch.diff.compare import compare
from warpwatch.diff.side import Side
from warpwatch.diff.verdicts import Comparison, Verdict
from warpwatch.errors import InputError
from warpwatch.text import counted

# Every case runs in this many rounds. One that flips between two speeds at random then has a 1 in 256 chance of
# being fast in all rounds before and slow in all rounds after.
FULL_ROUNDS = 4


def run_rounds(
    before: Side,
    after: Side,
    wanted: Callable[[str], bool],
    thresholds: Mapping[str, float],
    *,
    flags: Sequence[str],
    most_rounds: int,
    folder: Path,
) -> Comparison:
    """Adds processes to the sides that are binaries. Their files go into `before` and `after` under `folder`."""
    turns = [
        (side, Binary(side.path, flags), folder / title)
        for side, title in ((before, "before"), (after, "after"))
        if side.is_binary
    ]
    _make_empty_folders([files for _, _, files in turns])
    full_rounds = min(FULL_ROUNDS, most_rounds)
    pending = {name for _, binary, _ in turns for name in binary.names if wanted(name)}

    with _progress_bar() as progress:
        bar = progress.add_task("Round 1", total=full_rounds * len(turns))
        for number in range(1, most_rounds + 1):
            cases = counted(len(pending), "case" if number <= full_rounds else "unsure case")
            total = max(number, full_rounds) * len(turns)
            progress.update(bar, description=f"Round {number}, {cases}", total=total)
            # Swapping who goes first cancels a steady drift, such as a GPU warming up.
            for side, binary, files in turns if number % 2 else reversed(turns):
                names = [name for name in binary.names if name in pending and name not in side.failed]
                for batch in binary.batches(names):
                    results, crash = binary.run(batch, files / f"{len(side.processes) + 1:03}.json")
                    if crash and side is before:
                        raise InputError(f"{side.path}: there is no baseline to compare with: {crash}")
                    side.add(results)
                progress.advance(bar)
            if number >= full_rounds:
                comparison = compare(before, after, wanted, thresholds, looks=most_rounds - full_rounds + 1)
                pending = {case.name for case in comparison.cases if case.verdict is Verdict.UNSURE}
                if not pending:
                    break
    return comparison


def _make_empty_folders(folders: list[Path]) -> None:
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder}: it holds earlier results; choose another folder for --keep")


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console,
        refresh_per_second=1,  # drawing takes a core from the benchmark
        transient=True,
        disable=not console.is_terminal,
    )
