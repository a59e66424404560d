"""For each shape of a group, the quickest variant and settings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import geometric_mean

from warpwatch.analysis.sweeps import Sweep, leading, time_of
from warpwatch.results.model import LAUNCH_BOUND, NOT_DEVICE, Case


@dataclass(frozen=True)
class Winner:
    case: Case
    level: list[Case]  # those that it does not clearly beat, the quickest first
    baseline: Case | None
    variants: list[Case]  # each at its quickest settings
    quicker_kernel: Case | None  # the shortest on the GPU, if only its slow launches have kept it from winning
    unranked: Sequence[Case] = ()  # they fell off the device clock, and may be quicker than their times say

    @property
    def is_as_launched(self) -> bool:
        """Whether issue times count in its speedup."""
        is_bound = any(case and LAUNCH_BOUND in case.marks for case in (self.case, self.baseline))
        return is_bound and self.case is not self.baseline

    @property
    def speedup(self) -> float | None:
        return speedup(self.case, self.baseline) if self.baseline else None

    @property
    def runner_up(self) -> Case | None:
        """The quickest of the other variants."""
        others = [case for case in self.variants if case.variant != self.case.variant]
        return leading(others)[0] if others else None

    @property
    def is_about_bytes(self) -> bool:
        """Whether its bandwidth says more than its FLOP/s. With a known peak, a row says so if the math binds."""
        math, counters = self.case.math, self.case.counters
        is_light = math is not None and math.bound != "math" and "flops_peak_share" in counters
        return "bytes_per_second" in counters and (is_light or "flops_per_second" not in counters)

    @property
    def peak_share(self) -> tuple[float, str] | None:
        """Of the peak that it comes nearest to, and what that is the peak of."""
        math = self.case.math
        peaks = {"bytes": "bandwidth", "items": "items"}
        if not self.is_about_bytes:
            peaks["flops"] = f"{math.type} math" if math else "math"
        shares = ((self.case.counters.get(f"{rate}_peak_share"), what) for rate, what in peaks.items())
        return max(((share, what) for share, what in shares if share is not None), default=None)


@dataclass(frozen=True)
class Ranking:
    """Of one file's cases: those that asked for the device clock, or the others."""

    sweep: Sweep
    baseline: str
    winners: list[Winner]

    @property
    def is_kernel_only(self) -> bool:
        return any(winner.case.clock == "device" for winner in self.winners)

    @property
    def speedups(self) -> list[float]:
        """The winners', on each shape that the baseline has."""
        return [gain for winner in self.winners if (gain := winner.speedup)]

    @property
    def mean_speedup(self) -> float | None:
        return geometric_mean(speedups) if (speedups := self.speedups) else None

    @property
    def speedups_by_variant(self) -> dict[str, list[float]]:
        found = defaultdict(list)
        for winner in self.winners:
            for case in winner.variants:
                if winner.baseline and case is not winner.baseline:
                    found[case.variant].append(speedup(case, winner.baseline))
        return found


def speedup(case: Case, rival: Case) -> float:
    return time_of(case).speedup_over(time_of(rival)).value


def rankings(sweep: Sweep, baseline: str) -> list[Ranking]:
    """`sweep` is of one file. Only the other clocks count the launch and the wait, so `device` is ranked apart."""
    found = []
    for on_device in (True, False):
        by_shape: dict[tuple[object, ...], list[Case]] = defaultdict(list)
        for _, case in sweep.tried or sweep.cases:
            if (case.clock == "device" or any(mark.name == NOT_DEVICE.name for mark in case.marks)) == on_device:
                by_shape[tuple(case.axes[axis] for axis in sweep.axes)].append(case)
        # with_graph() times the baseline again, with its launches.
        own = f"{baseline}_direct" if not on_device and f"{baseline}_direct" in sweep.variants else baseline
        if by_shape:
            found.append(Ranking(sweep, own, [_winner(rivals, own) for rivals in by_shape.values()]))
    return found


def _winner(rivals: Sequence[Case], baseline: str) -> Winner:
    on_device, fallen = ([case for case in rivals if (case.clock == "device") == is_on] for is_on in (True, False))
    if not (on_device and fallen):
        return _winner_on_one_clock(rivals, baseline)
    winner, other = _winner_on_one_clock(on_device, baseline), _winner_on_one_clock(fallen, baseline)
    # The span clock never reads less than the device clock would.
    return other if other.case.time_ns < winner.case.time_ns else replace(winner, unranked=fallen)


def _winner_on_one_clock(rivals: Sequence[Case], baseline: str) -> Winner:
    best, *level = leading(rivals)
    by_variant = defaultdict(list)
    for case in rivals:
        by_variant[case.variant].append(case)
    quickest = {variant: leading(cases)[0] for variant, cases in by_variant.items()}
    shortest = min(rivals, key=lambda case: case.time_ns)
    is_held_back = LAUNCH_BOUND in shortest.marks and shortest.time_ns < best.time_ns
    return Winner(best, level, quickest.get(baseline), list(quickest.values()), shortest if is_held_back else None)
