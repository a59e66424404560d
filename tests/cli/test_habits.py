"""Bodies whose calls are not all alike, and cases that leave something behind, with no GPU."""

import pytest

from processes import one_crowded_core
from programs import CPU_HABITS, measure


@pytest.mark.parametrize("flags", [["--passes=3"], ["--in-process"], ["--benchmark_min_time=100x"]])
def test_time_is_the_mean_call(flags):
    row = measure(CPU_HABITS, "uneven/tenth", *flags).rows["uneven/tenth"]
    assert row["real_time"] > 0.9 * 420_000
    assert row["p50_ns"] < 100_000 < 4_000_000 < row["p99_ns"] <= row["max_ns"]
    assert "uneven" in row["label"]


def test_a_lone_stall_is_recorded_and_left_out():
    row = measure(CPU_HABITS, "uneven/stall", "--in-process").rows["uneven/stall"]
    assert row["max_ns"] >= 50e6
    assert row["stalls"] >= 1
    assert row["real_time"] < 50e6 / row["iterations"]


def test_a_flag_keeps_every_sample_of_every_pass():
    flags = ["--passes=2", "--benchmark_min_time=10x"]
    assert "samples_ns" not in measure(CPU_HABITS, "twice/counter", *flags).rows["twice/counter"]["warpwatch"]
    row = measure(CPU_HABITS, "first/library", *flags, "--keep-samples").rows["first/library"]
    assert [len(each) for each in row["warpwatch"]["samples_ns"]] == [5, 5]
    assert max(map(max, row["warpwatch"]["samples_ns"])) == pytest.approx(row["max_ns"])


def test_a_first_call_that_does_the_work_for_all_fails_and_a_start_up_does_not():
    result = measure(CPU_HABITS, "first/", "--passes=1")
    assert list(result.rows) == ["first/with_reset", "first/library", "first/plan", "first/only_once", "first/pages"]
    assert ["reset()" in result.named("failed")[f"first/{name}"] for name in ("in_place", "converges", "noisy")] == [
        True
    ] * 3


def test_waits_for_a_core_are_not_taken_for_a_first_call_that_recurs():
    with one_crowded_core():
        result = measure(CPU_HABITS, "first/in_place|uneven/tenth", "--passes=1")
    assert list(result.rows) == ["uneven/tenth"]
    assert "reset()" in result.named("failed")["first/in_place"]


def test_every_reset_and_check_runs_and_a_users_counter_stays():
    result = measure(CPU_HABITS, "twice/", "--passes=1")
    assert list(result.named("failed")) == ["twice/checks"]
    assert result.rows["twice/counter"]["max_ns"] == 7


@pytest.mark.parametrize("flag", ["--passes=1", "--in-process"])
def test_a_case_that_pins_its_thread_does_not_pin_the_next(flag):
    rows = measure(CPU_HABITS, "leak/", flag).rows
    assert rows["leak/pins"]["cores"] == 1
    assert rows["leak/after"]["cores"] == rows["leak/before"]["cores"]
