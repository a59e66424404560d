"""What is no change of the code: a neighbour on the GPU, a coarse tick, or another method of measuring."""

import math
import random
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pages import both_kinds
from result_files import CONTEXT, NEW_METHOD, plain_row, row, row_of_passes, write_results
from run_folders import write_run

pytestmark = pytest.mark.usefixtures("in_scratch_folder")

COARSE = {"calibration_event_tick_ns": "1024"}
OPPOSITE = {"slower": "faster", "faster": "slower"}


def write(path, rows, **context):
    return write_results(Path(path), rows, CONTEXT | context)


def steady(time, label="device", name="g/a", axes=None, **fields):
    return row_of_passes(name, [time * share for share in (0.999, 1, 1.001, 1, 1)], axes, label, **fields)


def only(found):
    [case] = found[1].values()
    return case


@pytest.mark.parametrize("time", [3e3, 1e4, 1.2e4, 1e6])
@pytest.mark.parametrize("sides", [("before.json", "after.json"), ("after.json", "before.json")])
def test_a_shared_row_gets_no_verdict_on_the_code(diff, time, sides):
    write("before.json", [steady(1e4, axes={"n": n}) for n in range(6)])
    write("after.json", [steady(time, "device, shared", axes={"n": n}) for n in range(6)])
    status, cases, found = diff(sides=sides)
    assert (status, found["counts"]["unsure"], found["undecided"], found["shifts"]) == (0, 6, 6, [])
    assert "another process used the GPU" in cases["g/a/n:0"]["note"]
    assert diff("--fail-unsure", sides=sides)[0] == 1


@pytest.mark.parametrize(("time", "verdict"), [(1e4, "same"), (1.2e4, "slower")])
def test_runs_that_had_the_gpu_to_themselves_decide(diff, time, verdict):
    write("before.json", [steady(1e4)])
    for number, each in enumerate([steady(time), steady(5e4, "device, shared"), steady(time)]):
        write(f"after/{number}.json", [each])
    assert only(diff(sides=("before.json", "after")))["verdict"] == verdict


@pytest.mark.parametrize("time", [1024, 12_288, 20_480])
def test_trimmed_means_that_stick_to_a_coarse_tick_are_never_the_same(diff, time):
    for number in range(30):
        for side in ("before", "after"):
            write(f"{side}/{number}.json", [row("g/a", time, label="device", uncertainty_ns=0)], **COARSE)
    case = only(diff(sides=("before", "after")))
    assert (case["verdict"], "coarse event tick" in case["note"]) == ("unsure", True)


@pytest.mark.parametrize(("before", "after", "verdict"), [(1e6, 1e6, "same"), (2048, 20_480, "slower")])
def test_a_coarse_tick_hides_nothing_that_is_far_larger(diff, before, after, verdict):
    write("before.json", [steady(before)], **COARSE)
    write("after.json", [steady(after)], **COARSE)
    assert only(diff())["verdict"] == verdict


def test_dithered_means_show_a_slowdown_below_the_tick(diff):
    generator = random.Random(3)

    def measured(n, time):
        passes = [fmean(1024 * math.floor(time / 1024 + generator.random()) for _ in range(40)) for _ in range(5)]
        return row_of_passes("g/a", passes, {"n": n}, "device", iterations=200)

    lengths = dict(enumerate(range(800, 1400, 50)))
    write("before.json", [measured(n, time) for n, time in lengths.items()], **COARSE, **NEW_METHOD)
    write(
        "after.json",
        [measured(n, time * (1.8 if n % 3 == 0 else 1)) for n, time in lengths.items()],
        **COARSE,
        **NEW_METHOD,
    )
    verdicts = {name: case["verdict"] for name, case in diff()[1].items()}
    assert verdicts == {f"g/a/n:{n}": "slower" if n % 3 == 0 else "unsure" for n in lengths}


def calls(usual, slow=0, every=8):
    """The times of 400 calls, in rising order."""
    return sorted(slow if slow and call % every == 0 else usual * (1 + call / 1e5) for call in range(400))


def summarised(times, takes_mean, **options):
    percentiles = {f"p{percent:02}_ns": times[4 * percent] for percent in (5, 50, 95)}
    return steady(fmean(times if takes_mean else times[80:-80]), **percentiles, **options)


def check_both_ways(diff, old, new, verdict):
    write("old.json", [old])
    write("new.json", [new], **NEW_METHOD)
    for sides, expected in (
        (("old.json", "new.json"), verdict),
        (("new.json", "old.json"), OPPOSITE.get(verdict, verdict)),
    ):
        found = diff(sides=sides)
        assert only(found)["verdict"] == expected
        assert ("record the baseline again" in only(found)["note"]) == (verdict == "unsure")
        assert verdict != "unsure" or found[2]["warnings"][0].startswith("Different method")


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (calls(2e4, 4e5), calls(2e4, 4e5), "unsure"),
        (calls(2e4, 9e5, 50), calls(2e4, 9e5, 50), "unsure"),
        (calls(2e4, 4e5), calls(2e4), "unsure"),
        (calls(2e4, 4e5), calls(4e4), "unsure"),
        (calls(7e4), calls(2.24e4, 4e5), "unsure"),
        (calls(2e4, 4e5), calls(6e4, 12e5), "slower"),
        (calls(2e4, 4e5), calls(2e3, 4e4), "faster"),
        (calls(2e4), calls(2e4), "same"),
        (calls(2e4), calls(2.1e4), "slower"),
    ],
    ids=range(9),
)
def test_the_change_from_a_trimmed_mean_is_no_change_of_code(diff, old, new, verdict):
    check_both_ways(diff, summarised(old, False), summarised(new, True), verdict)


@given(st.floats(1.01, 100), st.integers(2, 100), st.sampled_from(["device", "span", "host"]))
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_the_same_calls_are_never_called_changed_by_their_method(diff, factor, every, clock):
    times = calls(2e4, 2e4 * factor, every)
    write("before.json", [summarised(times, False, label=clock)])
    write("after.json", [summarised(times, True, label=clock)], **NEW_METHOD)
    assert only(diff())["low"] <= 1 <= only(diff())["high"]


@pytest.mark.parametrize(
    ("cold", "writes", "ratio", "verdict"),
    [
        (1, 0, 1 / 1.45, "unsure"),
        (1, 0.4, 0.9, "unsure"),
        (1, 0, 1, "unsure"),
        (1, 0, 0.5, "faster"),
        (1, 0, 1.2, "slower"),
        (1, 1, 1, "same"),
        (0, 0, 1, "same"),
        (0, 0, 0.9, "faster"),
    ],
)
def test_the_change_of_flush_is_no_change_of_code(diff, cold, writes, ratio, verdict):
    new = steady(3e4 * ratio, axes={"cold": cold}, **{"flush_write_share": writes} if cold else {})
    check_both_ways(diff, steady(3e4, axes={"cold": cold}), new, verdict)


@pytest.mark.parametrize(("time", "verdict"), [(1800, "unsure"), (2150, "unsure"), (1500, "faster"), (2600, "slower")])
def test_nor_is_it_for_a_short_kernel_that_only_writes(diff, time, verdict):
    new = steady(time, axes={"cold": 1}, flush_write_share=1)
    check_both_ways(diff, steady(2000, axes={"cold": 1}), new, verdict)


def test_the_method_shifts_no_set_and_touches_no_plain_case(diff):
    for path, time, context in (("before.json", 22e3, NEW_METHOD), ("after.json", 3e4, {})):
        rows = [steady(time, axes={"n": n, "cold": 1}) for n in range(9)]
        write(path, [*rows, plain_row("BM/cold:1", 1e8 / time**2)], **context)
    status, cases, found = diff()
    assert (status, found["shifts"], cases["BM/cold:1"]["verdict"]) == (0, [], "faster")


def test_a_baseline_recorded_again_into_the_same_folder_settles_it(diff):
    write("before/old.json", [steady(3e4, axes={"cold": 1})])
    for path in ("before/new.json", "after.json"):
        write(path, [steady(22e3, axes={"cold": 1})], **NEW_METHOD)
    assert only(diff(sides=("before", "after.json")))["verdict"] == "same"


@pytest.mark.parametrize("new_first", [False, True])
def test_a_history_does_not_take_the_method_for_a_step(warpwatch, new_first):
    for day in range(14):
        is_new = (day < 7) == new_first
        rows = [
            summarised(calls(2e4, 4e5), is_new, name="g/uneven"),
            steady(22e3 if is_new else 3e4, name="g/read", axes={"cold": 1}),
            steady(9e4 if is_new else 3e4, name="g/broken", axes={"cold": 1}),
            summarised(calls(2e4 if day < 7 else 2.1e4), is_new, name="g/even"),
        ]
        write_run(Path("runs"), day, rows, **NEW_METHOD if is_new else {})
    errors = warpwatch("plot", "runs", "-o", "out", "--csv", "--format=svg")[2]
    changed = [line.split("/")[1] for line in Path("out/changes.csv").read_text().splitlines()[1:]]
    assert changed == ["broken", "even"]
    assert "2 cases could have moved with the method" in errors
    assert "record the baseline again" in errors


@both_kinds
def test_an_overlay_says_where_the_methods_differ(plot, texts, report, name):
    rows = [steady(3e4, name="read/a", axes={"cold": 1}), steady(3e4, name="warm/a", axes={"cold": 0})]
    new = write("new.json", rows, **NEW_METHOD)
    plot(rows, new)
    assert ["differ in their method" in " ".join(texts(figure)) for figure in ("read", "warm")] == [True, False]
    assert report(rows, new, name=name).says("which alone can move 1 case; record the baseline again")
