"""Ordinary bodies whose calls differ, keep state, use streams of their own or leave something behind."""

import pytest

from processes import one_crowded_core
from programs import GPU_HABITS, measure

pytestmark = pytest.mark.usefixtures("gpu")

NEVER_FORKED = "never forked"


@pytest.fixture(scope="module")
def habits(gpu):
    return measure(GPU_HABITS, "-leak/", "--passes=3")


@pytest.fixture(scope="module")
def holds_copies(gpu):
    if tuple(map(int, gpu["cuda_driver"].split("."))) < (12, 5):
        pytest.skip("this driver cannot hold the copies of other streams")


@pytest.mark.parametrize("clock", ["device", "span", "host"])
@pytest.mark.parametrize("period", [8, 50])
@pytest.mark.parametrize("us", [20, 95])
def test_time_is_the_mean_call_on_every_clock(habits, clock, period, us):
    row = habits.rows[f"uneven/periodic/{clock}/us:{us}/period:{period}"]
    assert row["warpwatch"]["clock"] == clock
    assert row["real_time"] - row["p50_ns"] == pytest.approx(50_000, rel=0.1)
    assert "uneven" in row["label"]


@pytest.mark.parametrize(("body", "clock"), [("random", "device"), ("first", "device"), ("waits", "span")])
def test_slow_calls_count_however_they_come(habits, body, clock):
    row = habits.rows[f"uneven/other/{body}"]
    assert row["warpwatch"]["clock"] == clock
    assert row["real_time"] == pytest.approx(row["p50_ns"] + 10_000, rel=0.1)


@pytest.mark.parametrize("body", ["in_place", "in_place_on_span", "in_place_waiting", "in_place_between_stalls"])
def test_a_first_call_that_does_the_work_for_all_fails(habits, body):
    assert "reset()" in habits.named("failed")[f"first/call/{body}"]


def test_waits_for_a_core_are_not_taken_for_a_first_call_that_recurs():
    with one_crowded_core():
        result = measure(GPU_HABITS, "call/in_place(_on_span)?/|other/first|waited/any/bytes:4/", "--passes=1")
    assert list(result.rows) == ["uneven/other/first", "upload/waited/any/bytes:4"]
    assert ["reset()" in message for message in result.named("failed").values()] == [True] * 2


def test_a_first_call_that_is_long_for_another_reason_passes(habits):
    assert habits.rows["first/call/with_reset"]["real_time"] == pytest.approx(301_000, abs=2000)
    assert habits.rows["first/call/start_up"]["real_time"] == pytest.approx(6000, abs=1500)
    assert {"first/call/managed", "first/call/graph"} <= set(habits.rows)


@pytest.mark.parametrize("case", ["long", "long_graph", "short", "short_graph"])
def test_a_kernel_on_a_stream_that_was_never_forked_fails(habits, case):
    assert NEVER_FORKED in habits.named("failed")[f"escape/work/{case}"]


@pytest.mark.usefixtures("holds_copies")
@pytest.mark.parametrize("case", ["copy", "copy_graph"])
def test_a_copy_on_a_stream_that_was_never_forked_fails(habits, case):
    assert NEVER_FORKED in habits.named("failed")[f"escape/work/{case}"]


def test_many_forked_streams_pass(habits):
    assert habits.rows["escape/work/forked"]["warpwatch"]["clock"] == "device"
    assert "escape/work/forked_graph" in habits.rows


@pytest.mark.usefixtures("holds_copies")
@pytest.mark.parametrize("size", [4, 2**20, 2**24])
def test_a_wait_for_a_copy_elsewhere_is_noticed_at_every_size(habits, size):
    row = habits.rows[f"upload/waited/any/bytes:{size}"]
    assert row["warpwatch"]["clock"] == "span"
    assert "not device: the body waits" in row["label"]


@pytest.mark.parametrize(
    "body", ["pool", "pool_exits", "host_reset", "host_write", "ping_pong", "stream_waits", "host_waits"]
)
def test_a_body_that_keeps_state_passes(habits, body):
    assert len(habits.rows[f"stateful/body/{body}"]["warpwatch"]["passes"]) == 3


def test_the_reset_runs_before_a_captured_call_too(habits):
    assert [habits.rows[f"stateful/reset/{name}"]["ran_stale"] for name in ("any", "any_graph")] == [0, 0]


@pytest.mark.parametrize("body", ["given_stream", "own_stream"])
def test_no_rate_comes_from_work_that_was_not_waited_for_whatever_its_counters(habits, body):
    row = habits.rows[f"unwaited/short/{body}"]
    assert "GPU still running" in row["label"]
    assert "bytes_per_second" not in row


def test_work_that_was_waited_for_has_its_rate(habits):
    assert habits.rows["unwaited/short/waits"]["bytes_per_second"] > 0


@pytest.mark.parametrize("flag", ["--passes=1", "--in-process"])
def test_no_setting_of_one_case_reaches_the_next(flag):
    rows = measure(GPU_HABITS, "leak/", flag).rows
    before, changed, after = (
        {name: value for name, value in rows[f"leak/settings/{case}"].items() if name.startswith("set_")}
        for case in ("before", "changes", "after")
    )
    assert sum(before[name] != changed[name] for name in before) >= 4
    assert after == before
