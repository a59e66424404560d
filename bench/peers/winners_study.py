"""How far each winner of a run is from the quickest case of its shape, by the profiler's times.

docs/tuning.md has the commands and the results.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from warpwatch.analysis.sweeps import leading
from warpwatch.results.model import Case
from warpwatch.results.result_file import read_results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a result file")
    parser.add_argument("profile", type=Path, help="the output of example-by-cupti")
    arguments = parser.parse_args()
    lines = (line.split(" ", 1) for line in arguments.profile.read_text().splitlines())
    profiled_ns = {name: float(time) for time, name in lines}

    contests: dict[tuple[object, ...], list[Case]] = defaultdict(list)
    for case in read_results(arguments.run).cases.values():
        shape = case.group, *case.shape.values()
        contests["all variants", shape].append(case)
        # Where a baseline wins by far, only this shows whether the search has found the best setting.
        if case.settings:
            contests["the settings of a variant", shape, case.variant].append(case)
    losses = defaultdict(list)
    for (kind, *_), cases in contests.items():
        winner = leading(cases)[0].name
        best_ns = min(profiled_ns[case.name] for case in cases)
        losses[kind].append((profiled_ns[winner] / best_ns - 1, winner))
        # The profiler does not see launches, which can decide the winner.
        shortest = min(cases, key=lambda case: case.time_ns).name
        losses[f"{kind}, by Time alone"].append((profiled_ns[shortest] / best_ns - 1, shortest))
    for kind, found in losses.items():
        print(f"Among {kind}: {sum(loss <= 0.02 for loss, _ in found)} of {len(found)} winners are within 2%")
        for loss, winner in sorted(found, reverse=True)[:3]:
            print(f"  {loss:.1%} slower than the best: {winner}")


if __name__ == "__main__":
    main()
