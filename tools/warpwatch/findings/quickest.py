"""Which of a user's variants and settings is quickest on each shape?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import geometric_mean

from warpwatch.analysis.points import AS_LAUNCHED
from warpwatch.analysis.sweeps import Sweep, time_of
from warpwatch.analysis.winners import Ranking, Winner, rankings, speedup
from warpwatch.findings.own_graphs import graphed_bodies
from warpwatch.findings.questions import Answer
from warpwatch.results.labels import LabelledFile
from warpwatch.results.model import LAUNCH_BOUND, Case
from warpwatch.text import counted, joined, listed
from warpwatch.units import (
    condition_name,
    format_bandwidth,
    format_flops,
    format_ratio,
    format_settings,
    format_share,
    format_time,
)

_MOST_LEVEL = 3


def applies_to(sweep: Sweep) -> bool:
    """Elsewhere the variants need not do the same job."""
    return bool(sweep.tried or sweep.roles.baseline) or len(graphed_bodies(sweep)) > 1


def question_of(sweep: Sweep) -> str:
    return sweep.question or f"Which is quickest in {sweep.title}?"


def labelled(sweep: Sweep, files: Sequence[LabelledFile], baseline: str = "") -> Iterator[tuple[str, Ranking]]:
    """Each after a label that names its file and its clock, where there are several."""
    for number, file in enumerate(files):
        own = sweep.of_file(number)
        found = rankings(own, baseline or own.roles.baseline) if own.cases else []
        for ranking in found:
            clock = "kernel only" if ranking.is_kernel_only else "with the launch and the wait"
            yield joined(file.label * (len(files) > 1), clock * (len(found) > 1)), ranking


def answer(ranking: Ranking) -> Answer:
    rows = [dict(_cells(winner, ranking)) for winner in ranking.winners]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    table = [[title for title, _ in columns], *([row[column] for column in columns] for row in rows)]
    used = [case for winner in ranking.winners for case in (winner.case, winner.baseline) if case]
    return Answer(
        joined(_who_wins(ranking), _mean_speedup(ranking), by=" "),
        list(_details(ranking)),
        table,
        list(map(time_of, used)),
        numeric=[place for place, (_, kind) in enumerate(columns) if kind in ("number", "numeric axis")],
        is_the_table=True,
    )


def _title(case: Case) -> str:
    return joined(case.variant, format_settings(case.settings), by=" ")


def _who_wins(ranking: Ranking) -> str:
    winners = ranking.winners
    if len(winners) == 1:
        level = _level_with(winners[0])
        return f"The quickest is {_title(winners[0].case)}{level and f', level with {level}'}."
    if len(variants := ranking.sweep.variants) == 1:
        return f"The quickest case of {variants[0]} on each of {counted(len(winners), 'shape')}."
    wins = Counter(
        winner.case.variant for winner in winners if all(case.variant == winner.case.variant for case in winner.level)
    )
    parts = [f"{variant} wins {count:,}" for variant, count in wins.most_common()]
    if ties := len(winners) - wins.total():
        parts.append(f"variants are level on {ties:,}")
    return f"Of {counted(len(winners), 'shape')}, {listed(parts)}."


def _mean_speedup(ranking: Ranking) -> str:
    if ranking.mean_speedup is None:
        return f"{ranking.baseline} has no time on this clock, so there is no speedup." if ranking.baseline else ""
    mean = "Geometric mean of the winners' speedup" if len(ranking.winners) > 1 else "Speedup"
    return f"{mean} over {ranking.baseline}: {_mean(ranking.speedups, ranking)}."


def _mean(speedups: Sequence[float], ranking: Ranking) -> str:
    among = f" on {counted(len(speedups), 'shape')}" * (len(speedups) < len(ranking.winners))
    return format_ratio(geometric_mean(speedups)) + among


def _details(ranking: Ranking) -> Iterator[str]:
    # A shape that the baseline wins counts as 1× for the winners, however far behind the others are.
    means = [f"{variant} {_mean(speedups, ranking)}" for variant, speedups in ranking.speedups_by_variant.items()]
    if means and len(ranking.winners) > 1:
        yield f"For each variant alone, at its quickest on each shape: {listed(means)}."
    if ranking.is_kernel_only:
        yield "Times are kernel only, with no launch or wait."
    if any(LAUNCH_BOUND in case.marks for winner in ranking.winners for case in winner.variants):
        yield "Some cases are launch bound. Rankings and speedups with those go by the time as launched."
    if any(each.is_about_bytes and each.case.clock == "device" and not each.peak_share for each in ranking.winners):
        yield "A bandwidth has no share of the peak where its data may have come from L2; a cold case has one."
    if unranked := [case for winner in ranking.winners for case in winner.unranked]:
        variants = listed(list(dict.fromkeys(case.variant for case in unranked)))
        yield f"Not ranked, for leaving the device clock: {counted(len(unranked), 'case')} of {variants}."


def _cells(winner: Winner, ranking: Ranking) -> Iterator[tuple[tuple[str, str], str]]:
    """Each after its column's title and kind. The kind also keeps an axis called `time` apart from Time."""
    case = winner.case
    for axis in ranking.sweep.axes:
        value = case.axes[axis]
        kind = "axis" if isinstance(value, str) else "numeric axis"
        yield (axis, kind), condition_name(axis, value) or str(value)
    yield ("winner", "text"), case.variant
    yield ("settings", "text"), format_settings(case.settings)
    launched = time_of(case).companion(AS_LAUNCHED)
    yield ("time", "number"), format_time(case.time_ns)
    yield ("as launched", "number"), format_time(launched.value) if launched else ""
    gain = format_ratio(winner.speedup) + " as launched" * winner.is_as_launched if winner.speedup else ""
    yield (f"over {ranking.baseline}", "number"), gain
    yield ("rate", "number"), _rate(winner)
    yield ("of peak", "number"), _share_of_peak(winner)
    yield ("level with", "text"), _level_with(winner)
    behind = ""
    if (runner_up := winner.runner_up) and runner_up is not winner.baseline:
        behind = f"{_title(runner_up)}, {format_ratio(speedup(case, runner_up))} as long"
    yield ("next variant", "text"), behind
    held_back = winner.quicker_kernel
    yield (
        ("if launches were free", "text"),
        f"{_title(held_back)}, {format_time(held_back.time_ns)}" if held_back else "",
    )


def _rate(winner: Winner) -> str:
    counters = winner.case.counters
    if winner.is_about_bytes:
        return format_bandwidth(counters["bytes_per_second"])
    return format_flops(flops) if (flops := counters.get("flops_per_second")) else ""


def _share_of_peak(winner: Winner) -> str:
    math, share = winner.case.math, winner.peak_share
    unknown = f"not known for {math.type}" if math and not math.peak_per_second else ""
    return joined(share and f"{format_share(share[0])} of {share[1]}", unknown, by="; ")


def _level_with(winner: Winner) -> str:
    titles = (
        format_settings(case.settings) if case.variant == winner.case.variant else _title(case)
        for case in winner.level[:_MOST_LEVEL]
    )
    more = len(winner.level) - _MOST_LEVEL
    return joined(*titles, f"{more:,} more" * (more > 0), by="; ")
