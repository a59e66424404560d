"""How often `warpwatch diff` is wrong, beside the U test of Google Benchmark's compare.py.

docs/diff.md has the commands and the results.
"""

import argparse
import io
import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import combinations, permutations
from pathlib import Path

from scipy.stats import mannwhitneyu

from warpwatch.analysis.tolerance import DEFAULT_THRESHOLDS
from warpwatch.diff import command
from warpwatch.diff.compare import compare
from warpwatch.diff.side import Side, read_side
from warpwatch.diff.verdicts import Comparison, Verdict
from warpwatch.errors import InputError, notify
from warpwatch.results.model import Case, Results

U_TEST_ALPHA = 0.05  # compare.py's default
MOST_PROCESSES = 10  # the number of splits grows exponentially
LONG_KERNEL_NS = 10_000
WIDE_THRESHOLDS = {"span": 0.25, "host": 0.25}


def diff(
    before: Iterable[Results], after: Iterable[Results], wanted: Callable[[str], bool] = lambda _: True
) -> Comparison:
    return compare(gather(before), gather(after), wanted, thresholds={})


def gather(runs: Iterable[Results]) -> Side:
    side = Side(Path())
    for run in runs:
        side.add(run)
    return side


def u_test(before: Side, after: Side, name: str) -> Verdict:
    """The call that compare.py makes, on the rows of all of a side's processes."""
    old, new = ([time for case in side.cases[name] for time in case.times_ns] for side in (before, after))
    test = mannwhitneyu(old, new, alternative="two-sided")
    if not test.pvalue < U_TEST_ALPHA:
        return Verdict.SAME
    return Verdict.SLOWER if test.statistic < len(old) * len(new) / 2 else Verdict.FASTER


def slowed(run: Results, factor: float, names: Iterable[str]) -> Results:
    """Only these cases, with their times and their uncertainty multiplied."""

    def scale(case: Case) -> Case:
        counters = {"uncertainty_ns": (case.uncertainty_ns or 0) * factor}
        return replace(case, times_ns=tuple(time * factor for time in case.times_ns), counters=counters)

    return replace(run, cases={name: scale(run.cases[name]) for name in names if name in run.cases})


def show(title: str, count: int, total: int) -> None:
    print(f"  {title:<44}{count / total if total else 0:8.2%}  ({count} of {total})", flush=True)


def judged(comparisons: Iterable[Comparison]) -> Counter[Verdict]:
    return Counter(case.verdict for comparison in comparisons for case in comparison.cases if case.change)


def show_false_alarms(comparisons: Sequence[Comparison]) -> None:
    counts = judged(comparisons)
    show("cases called changed", counts[Verdict.SLOWER] + counts[Verdict.FASTER], counts.total())
    show("cases called unsure", counts[Verdict.UNSURE], counts.total())
    show("comparisons that exit 0", sum(comparison.passed for comparison in comparisons), len(comparisons))
    changes = [case.change for comparison in comparisons for case in comparison.cases if case.change]
    show("intervals that hold the true ratio", sum(change.low <= 1 <= change.high for change in changes), len(changes))


def show_spread(side: Side) -> None:
    times = [[case.time_ns for case in cases] for cases in side.cases.values() if cases[0].clock != "device"]
    threshold = DEFAULT_THRESHOLDS["host"]
    print("The machine's own noise, on the span and host clocks")
    wide = sum(max(each) / min(each) > 1 + threshold for each in times)
    show(f"cases whose processes span over {threshold:.0%}", wide, len(times))


def study_splits(args: argparse.Namespace) -> None:
    processes = read_side(args.folder)
    runs = processes.processes
    if len(runs) % 2 or len(runs) > MOST_PROCESSES:
        raise InputError(f"{args.folder}: needs an even number of files up to {MOST_PROCESSES}, and has {len(runs)}")
    half = len(runs) // 2
    splits = [
        ([runs[index] for index in chosen], [run for index, run in enumerate(runs) if index not in chosen])
        for chosen in combinations(range(len(runs)), half)
    ]
    show_spread(processes)
    print(f"No real change, {half} processes against {half}, each split in both directions")
    show_false_alarms([diff(*split) for split in splits])
    counts = judged(compare(gather(before), gather(after), lambda _: True, WIDE_THRESHOLDS) for before, after in splits)
    show("unsure, with span and host thresholds of 25%", counts[Verdict.UNSURE], counts.total())

    verdicts = []
    for before, after in (map(gather, split) for split in splits):
        verdicts.append(Counter(u_test(before, after, name) for name in before.cases.keys() & after.cases.keys()))
    counts = sum(verdicts, Counter[Verdict]())
    show("U test: cases called changed", counts.total() - counts[Verdict.SAME], counts.total())
    show("U test: splits with no case called slower", sum(not split[Verdict.SLOWER] for split in verdicts), len(splits))

    kernels = [
        name for name, case in runs[0].cases.items() if case.clock == "device" and case.time_ns >= LONG_KERNEL_NS
    ]
    print(f"The same splits, each of {len(kernels)} device cases of 10 µs or more on its own, times multiplied by 1.03")
    counts = judged(
        diff([slowed(run, 1, [name]) for run in before], [slowed(run, 1.03, [name]) for run in after], name.__eq__)
        for before, after in splits
        for name in kernels
    )
    show("called slower, with no extra rounds", counts[Verdict.SLOWER], counts.total())
    show("called the same", counts[Verdict.SAME], counts.total())

    pairs = list(permutations(runs, 2))
    print("No real change, one process against one")
    show_false_alarms([diff([before], [after]) for before, after in pairs])

    # Cases are judged separately, so doubling all at once tells how each would fare as the only slow one in the suite.
    print("The same pairs, times multiplied by 2")
    counts = judged(diff([before], [slowed(after, 2, after.cases)]) for before, after in pairs)
    show("cases called slower", counts[Verdict.SLOWER], counts.total())
    show("cases called the same", counts[Verdict.SAME], counts.total())


def run_diff(args: argparse.Namespace, folder: Path) -> int:
    """The whole command, at its default settings. Its files and its verdicts go into `folder`."""
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    options = [f"--filter={args.filter}", f"--flags={args.flags}", f"--keep={folder}", f"--output={folder}/diff.json"]
    with redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        return command.run(parser.parse_args([*options, "--", args.before, args.after]))


def study_slowdown(args: argparse.Namespace) -> None:
    deadline = time.monotonic() + args.seconds
    ours, stock = Counter[str](), Counter[Verdict]()
    for trial in range(1, args.trials + 1):
        if time.monotonic() > deadline:
            print(f"Out of time after {trial - 1} of {args.trials} trials")
            break
        folder = args.keep / f"trial-{trial:02}"
        status = run_diff(args, folder)
        for case in json.loads((folder / "diff.json").read_bytes())["cases"]:
            if case["ratio"] is None:
                raise InputError(f"{case['name']}: {case['verdict']}: {case['note']}")
            peer = u_test(read_side(folder / "before"), read_side(folder / "after"), case["name"])
            ours[case["verdict"]] += 1
            stock[peer] += 1
            print(
                f"trial {trial}: {case['name']}: {case['before_ns']:.0f} ns, ratio {case['ratio']:.4f} "
                f"({case['low']:.4f} to {case['high']:.4f}), {case['after_processes']} rounds: "
                f"{case['verdict']}, status {status}; U test: {peer}",
                flush=True,
            )
    show("diff: called slower", ours[Verdict.SLOWER], ours.total())
    show("U test on the same processes: called slower", stock[Verdict.SLOWER], stock.total())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    studies = parser.add_subparsers(required=True)
    splits = studies.add_parser("splits", help="compare processes of one binary with each other")
    splits.add_argument("folder", type=Path, help="one result file per process")
    splits.set_defaults(study=study_splits)
    slowdown = studies.add_parser("slowdown", help="run diff again and again on a binary and its slower twin")
    slowdown.add_argument("before")
    slowdown.add_argument("after")
    slowdown.add_argument("--filter", required=True, help="selects the case that is slower")
    slowdown.add_argument("--flags", default="", help="for the binaries")
    slowdown.add_argument("--trials", type=int, default=10)
    slowdown.add_argument("--seconds", type=float, default=85, help="start no trial later (default: %(default)s)")
    slowdown.add_argument("--keep", type=Path, required=True, help="a new folder for the result files")
    slowdown.set_defaults(study=study_slowdown)
    args = parser.parse_args()
    try:
        args.study(args)
    except InputError as error:
        notify(str(error))
        return 2
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
