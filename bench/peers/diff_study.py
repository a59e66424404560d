"""How often intervals and verdicts are wrong, beside the U test of Google Benchmark's compare.py.

docs/diff.md has the commands and the results.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from scipy.stats import mannwhitneyu

from warpwatch.diff.binary import Binary
from warpwatch.diff.compare import compare
from warpwatch.diff.exact_filter import exact_filter
from warpwatch.diff.rounds import MOST_ROUNDS, TimeLeft, needs_more
from warpwatch.diff.side import Side, read_side
from warpwatch.diff.verdicts import Comparison, Verdict
from warpwatch.errors import InputError, notify
from warpwatch.results.model import Case, Results
from warpwatch.results.result_file import read_results

U_TEST_ALPHA = 0.05  # compare.py's default
KNOWN_TO = 0.03
# A slowdown is planted in every tenth case at once. That is too few for diff to take them for a shift.
STRIDE = 10
KINDS: dict[str, Callable[[Case], bool]] = {
    "device": lambda case: case.clock == "device",
    "span and host": lambda case: case.clock != "device",
}

Round = tuple[Results, Results]  # before and after


def show(title: str, outcomes: Iterable[bool]) -> None:
    found = list(outcomes)
    print(f"{title:<64}{sum(found) / max(len(found), 1):7.1%}  ({sum(found)} of {len(found)})", flush=True)


def diff(before: Iterable[Results], after: Iterable[Results]) -> Comparison:
    sides = Side(Path()), Side(Path())
    for side, runs in zip(sides, (before, after), strict=True):
        for run in runs:
            side.add(run)
    return compare(*sides, lambda _: True, thresholds={})


def slowed(run: Results, factor: float, names: Collection[str]) -> Results:
    """diff takes only the scatter from a row's passes, so it is enough to scale its Time."""
    slower = {
        name: replace(case, times_ns=tuple(time * factor for time in case.times_ns))
        for name, case in run.cases.items()
        if name in names
    }
    return replace(run, cases=run.cases | slower)


def tenths(run: Results) -> Iterator[set[str]]:
    return (set(list(run.cases)[start::STRIDE]) for start in range(STRIDE))


def called_slower(comparison: Comparison, names: Collection[str]) -> list[bool]:
    return [case.verdict is Verdict.SLOWER for case in comparison.cases if case.name in names]


def u_test(before: Results, after: Results, chosen: Callable[[Case], bool]) -> list[bool]:
    """For each case, whether the call that compare.py makes finds its Time changed."""
    return [
        bool(mannwhitneyu(case.times_ns, after.cases[name].times_ns, alternative="two-sided").pvalue < U_TEST_ALPHA)
        for name, case in before.cases.items()
        if name in after.cases and chosen(case)
    ]


def agree(one: Case, other: Case) -> bool:
    return abs(one.time_ns - other.time_ns) <= math.hypot(one.uncertainty_ns or 0, other.uncertainty_ns or 0)


def print_mixed(args: argparse.Namespace) -> None:
    names = Binary(args.binary, [], timeout=60).names
    print(exact_filter(sorted(random.Random(args.seed).sample(names, min(100, len(names))))))


def study_runs(args: argparse.Namespace) -> None:
    runs = read_side(args.folder).files
    pairs = list(pairwise(runs))
    for kind, chosen in KINDS.items():
        rows = [
            (case, after.cases[name]) for before, after in pairs for name, case in before.cases.items() if chosen(case)
        ]
        if rows:
            show(f"{kind}: rows within their joint interval", (agree(*pair) for pair in rows))
            print(f"{kind}: median half-width {median((row.uncertainty_ns or 0) / row.time_ns for row, _ in rows):.1%}")
    unchanged = [diff([before], [after]) for before, after in pairs]
    show("diff exits 0", (each.passed for each in unchanged))
    show("cases called unsure", (case.verdict is Verdict.UNSURE for each in unchanged for case in each.cases))
    changes = [case.change for each in unchanged for case in each.cases if case.change]
    show("90% intervals that hold the true ratio", (change.low <= 1 <= change.high for change in changes))
    caught = [
        outcome
        for before, after in pairs
        for names in tenths(after)
        for outcome in called_slower(diff([before], [slowed(after, 1.45, names)]), names)
    ]
    show("45% in one case: called slower", caught)
    show(
        "45% in all cases: diff exits 1", (not diff([old], [slowed(new, 1.45, new.cases)]).passed for old, new in pairs)
    )


def study_stock(args: argparse.Namespace) -> None:
    pairs = list(pairwise(read_side(args.folder).files))
    for kind, chosen in KINDS.items():
        show(f"{kind}: the U test calls it changed", (changed for pair in pairs for changed in u_test(*pair, chosen)))


def study_binaries(args: argparse.Namespace) -> None:
    folders = [args.keep / f"{trial:02}" for trial in range(1, args.trials + 1)]
    documents, seconds = [], []
    for folder in folders:
        start = time.monotonic()
        command = [sys.executable, "-m", "warpwatch", "diff", "--format=json", f"--keep={folder}", *args.arguments]
        finished = subprocess.run(command, stdout=subprocess.PIPE)
        seconds.append(time.monotonic() - start)
        if finished.returncode > 1:
            raise InputError(f"diff ended with status {finished.returncode}")
        (folder / "verdicts.txt").write_bytes(finished.stdout)
        documents.append(json.loads(finished.stdout))
    cases = [case for document in documents for case in document["cases"] if case["ratio"]]
    show("diff exits 0", (document["passed"] for document in documents))
    show("cases called slower", (case["verdict"] == Verdict.SLOWER for case in cases))
    show(f"cases known to ±{KNOWN_TO:.0%}", (case["high"] / case["ratio"] <= 1 + KNOWN_TO for case in cases))
    kept = ((read_results(folder / "before.json"), read_results(folder / "after.json")) for folder in folders)
    show(
        "the U test on the kept files calls it changed",
        (each for pair in kept for each in u_test(*pair, lambda _: True)),
    )
    print(f"median ratio {median(case['ratio'] for case in cases):.4f}")
    print(f"wall time: median {median(seconds):.1f} s, at most {max(seconds):.1f} s")


def full_rounds(recorded: Sequence[Round]) -> Iterator[Round]:
    """A trial stops measuring a case once it is settled. Here each case goes on with its later recordings."""
    recordings = {
        name: [(old.cases[name], new.cases[name]) for old, new in recorded if name in old.cases and name in new.cases]
        for name in recorded[0][0].cases
    }
    for index, (old, new) in enumerate(recorded[:MOST_ROUNDS]):
        pairs = {name: each[index] for name, each in recordings.items() if index < len(each)}
        yield (
            replace(old, cases={name: pair[0] for name, pair in pairs.items()}),
            replace(new, cases={name: pair[1] for name, pair in pairs.items()}),
        )


def replay(rounds: Sequence[Round]) -> Comparison:
    """Gives diff the rounds one by one, each with only the cases that it would have run."""
    pending = set(rounds[0][0].cases)
    old: list[Results] = []
    new: list[Results] = []
    for pair in rounds:
        for given, run in zip((old, new), pair, strict=True):
            given.append(replace(run, cases={name: case for name, case in run.cases.items() if name in pending}))
        comparison = diff(old, new)
        pending = {
            case.name
            for case in comparison.cases
            if case.change and needs_more(case, case.change.after_processes, TimeLeft.ENOUGH)
        }
        if not pending:
            break
    return comparison


def study_replay(args: argparse.Namespace) -> None:
    trials = [
        list(zip(read_side(folder / "before").files, read_side(folder / "after").files, strict=True))
        for folder in sorted(args.folder.iterdir())
    ]
    caught = []
    for first in range(len(trials)):
        rounds = list(full_rounds([pair for trial in trials[first:] + trials[:first] for pair in trial]))
        for names in tenths(rounds[0][1]):
            caught += called_slower(replay([(old, slowed(new, 1.1, names)) for old, new in rounds]), names)
    show("10% in one case: called slower", caught)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    studies = parser.add_subparsers(required=True)

    def add(name: str, study: Callable[[argparse.Namespace], None], summary: str) -> Callable[..., object]:
        command = studies.add_parser(name, help=summary)
        command.set_defaults(study=study)
        return command.add_argument

    argument = add("mixed", print_mixed, "print a filter for 100 of a binary's cases, drawn at random")
    argument("binary", type=Path)
    argument("--seed", type=int, default=1)
    add("runs", study_runs, "compare each default run in a folder with the next")("folder", type=Path)
    add("stock", study_stock, "the same with the U test, for runs with repetitions")("folder", type=Path)
    argument = add("binaries", study_binaries, "run diff on two binaries again and again")
    argument("--trials", type=int, default=10)
    argument("--keep", type=Path, required=True, help="a new folder for the result files")
    argument("arguments", nargs="+", help="for diff, after --")
    add("replay", study_replay, "plant a slowdown in the trials that `binaries` has kept")("folder", type=Path)
    args = parser.parse_args()
    try:
        args.study(args)
    except InputError as error:
        notify(str(error))
        return 2
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
