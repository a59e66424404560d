"""Pairs the cases of two sides, and gives each its verdict."""

from collections.abc import Callable, Iterator, Mapping

from warpwatch.analysis.methods import REMEDY
from warpwatch.analysis.tolerance import Tolerance
from warpwatch.diff.absent import verdict_without_two_times
from warpwatch.diff.caveats import find_caveats
from warpwatch.diff.chance import judge_together
from warpwatch.diff.conditions import conditions_of
from warpwatch.diff.estimate import Compared, Estimator
from warpwatch.diff.kernels import kernel_changes
from warpwatch.diff.machine import MachineChange
from warpwatch.diff.series import series_of
from warpwatch.diff.shifts import find_shifts
from warpwatch.diff.side import Side, with_same_names
from warpwatch.diff.verdicts import CaseVerdict, Comparison, Verdict
from warpwatch.results.model import ONE_PROCESS
from warpwatch.text import joined, listed
from warpwatch.units import format_share

_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}
# Comparing again after each round gives further chances of a false alarm. The looks share most of their data, so
# they count as only a few.
_LOOKS_IN_ROUNDS = 4


def compare(before: Side, after: Side, wanted: Callable[[str], bool], thresholds: Mapping[str, float]) -> Comparison:
    before, after, former = with_same_names(before, after)
    tolerance = Tolerance(thresholds, _event_tick_ns(before, after))
    estimator = Estimator(tolerance, MachineChange(before, after))
    names = [name for name in before.origins | after.origins if any(map(wanted, (name, *former.get(name, ()))))]
    absent = {name: found for name in names if (found := verdict_without_two_times(name, before, after))}
    compared = [_compared(name, before, after, estimator) for name in names if name not in absent]
    in_rounds = before.is_binary or after.is_binary or any(case.estimate.took_turns for case in compared)
    looks = _LOOKS_IN_ROUNDS if in_rounds else 1
    shifts = find_shifts(compared, estimator, looks)

    verdicts = judge_together(compared, shifts, looks)
    cases = [*absent.values(), *(_with_notes(case, verdicts[case.name], before, after) for case in compared)]
    cases = sorted((_with_former_names(case, former.get(case.name, ())) for case in cases), key=_worst_first)
    caveats = find_caveats(before, after, estimator.machine, compared)
    whole_sets = sorted((shift.verdict for shift in shifts), key=_worst_first)
    return Comparison(before.describe(), after.describe(), tolerance.describe(), caveats, cases, whole_sets)


def _event_tick_ns(before: Side, after: Side) -> float:
    ticks = (each.number("calibration_event_tick_ns") for each in (*before.files, *after.files))
    return max(filter(None, ticks), default=0)


def _compared(name: str, before: Side, after: Side, estimator: Estimator) -> Compared:
    conditions = conditions_of(name, before, after)
    old, new = series_of(conditions.before, before.files), series_of(conditions.after, after.files)
    # A plain Google Benchmark case is timed on the host.
    clock, allowance = conditions.clock or "host", conditions.method
    losers = [case for rows in (conditions.before, conditions.after) for case in rows.values() if case.is_clear_loser]
    if losers:
        allowance = allowance.plus(estimator.tolerance.roughness(clock, losers[0].time_ns))
    estimate = estimator.estimate(old, new, clock, allowance)
    return Compared(name, after.first(name).group, conditions, old, new, estimate, bool(losers))


def _with_notes(case: Compared, verdict: Verdict, before: Side, after: Side) -> CaseVerdict:
    conditions = case.conditions
    bare = CaseVerdict(case.name, verdict, "", conditions.clock, case.estimate.change, conditions.is_shared)
    notes = []
    if slowdown := bare.slowdown_not_ruled_out:
        notes.append(f"up to {format_share(slowdown)} slower")
    if conditions.is_shared:
        notes.append("another process used the GPU, so measure it again")
    elif verdict is Verdict.UNSURE and case.estimate.change.is_past_threshold:
        notes.append("could be chance")
    if verdict is Verdict.UNSURE and (obstacles := list(_lasting_obstacles(case))):
        notes.append(f"{listed(obstacles)}, so {REMEDY}")
        # A smaller allowance leaves room for more processes to settle it.
        is_final = case.estimate.rests_on_ticks or sum(conditions.method) > 2 * case.estimate.change.threshold
        bare = bare._replace(needs_new_baseline=is_final)
    if verdict is Verdict.UNSURE and case.stopped_early:
        notes.append("it stopped early, so record it with --passes 3")
        bare = bare._replace(needs_new_baseline=True)
    if verdict is not Verdict.SAME:
        notes += kernel_changes(conditions.before.values(), conditions.after.values())
    if case.estimate.machine_explains:
        notes.append("could be the machine")
    if reason := after.no_turns.get(case.name) or before.no_turns.get(case.name):
        notes.append(f"ran alone, because in turns: {reason}")
    marks = (mark for rows in (conditions.before, conditions.after) for each in rows.values() for mark in each.marks)
    # The interval says all that these two marks would.
    notes += dict.fromkeys(str(mark) for mark in marks if mark != ONE_PROCESS and mark.name != "noisy")
    return bare._replace(note="; ".join(notes))


def _lasting_obstacles(case: Compared) -> Iterator[str]:
    if case.conditions.method_change:
        yield f"the method differs in {case.conditions.method_change}"
    if case.estimate.rests_on_ticks:
        yield "a trimmed mean sticks to this GPU's coarse event tick"


def _with_former_names(case: CaseVerdict, names: tuple[str, ...]) -> CaseVerdict:
    return case._replace(former_names=names, note=joined(case.note, f"was {names[0]}", by="; ")) if names else case


def _worst_first(case: CaseVerdict) -> tuple[int, float]:
    if case.change is None:
        return _RANKS[case.verdict], 0
    return _RANKS[case.verdict], -(case.change.high if case.verdict is Verdict.UNSURE else case.change.ratio)
