"""A run is several passes in fresh processes, in any user's program."""

import os
import signal
import subprocess
from itertools import groupby
from pathlib import Path

import pytest

from processes import eventually, is_alive, log_lines
from programs import CPU_CASES, PASS_CASES, measure, run, strict_json

LOG = {"LOG": "log"}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def visits_by_process():
    visits = [line for line in log_lines() if line[1] != "sample"]
    return [[case for _, case in lines] for _, lines in groupby(visits, key=lambda line: line[0])]


def test_by_default_each_case_is_measured_in_several_processes():
    result = measure(PASS_CASES, "log/", env=LOG)
    passes = result.json["context"]["warpwatch_passes"]
    assert len(visits_by_process()) == len(passes) >= 3
    assert all(len(row["warpwatch"]["passes"]) >= 3 and row["label"] == "host" for row in result.rows.values())
    assert all(each["probes"]["cpu_loop_ns"] > 0 and each["start_s"] < each["end_s"] for each in passes)
    assert all(each["probes"]["cpu_array_ns"] > 0 for each in passes)


@pytest.mark.parametrize("flag", ["--passes=4", "--benchmark_repetitions=4"])
def test_each_pass_takes_a_groups_variants_back_to_back(flag):
    measure(PASS_CASES, "log/", flag, env=LOG)
    assert visits_by_process() == [["a1", "b1", "a2", "b2"]] * 4


def test_random_interleaving_shuffles_the_points_of_each_pass():
    flags = ["--passes=2", "--benchmark_min_time=2x", "--benchmark_enable_random_interleaving"]
    measure(PASS_CASES, "log/wait/a", "--axis=n=" + ",".join(map(str, range(1, 21))), *flags, env=LOG)
    first, second = visits_by_process()
    assert first != second
    assert sorted(first) == sorted(second)


def test_time_its_interval_and_the_counters_come_from_all_passes():
    row = measure(PASS_CASES, "counts", "--passes=3").rows["other/counts"]
    assert row["warpwatch"]["pass_ns"] == [11e6, 12e6, 13e6]
    assert (row["real_time"], row["double_ns"]) == pytest.approx((12e6, 24e6))
    assert row["uncertainty_ns"] == pytest.approx(4.303e6 * (1 / 3 + 0.15) ** 0.5)
    assert row["bytes_per_second"] == pytest.approx(1e6 / 0.012)


def test_each_repetition_is_a_pass_with_a_row_even_after_a_warm_up():
    rows = measure(PASS_CASES, "counts", "--benchmark_repetitions=3", "--benchmark_min_warmup_time=0.01").json[
        "benchmarks"
    ]
    assert sorted(row["warpwatch"]["pass_ns"] for row in rows[:3]) == [[11e6], [12e6], [13e6]]
    assert (rows[3]["real_time"], rows[3]["warpwatch"]["passes"]) == (pytest.approx(12e6), [0, 1, 2])


def test_in_process_is_one_pass_here_and_says_so():
    command = [PASS_CASES, "--benchmark_filter=log/", "--in-process"]
    with subprocess.Popen(
        command, env=os.environ | LOG, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        table, notices = process.communicate()
    assert {line[0] for line in log_lines()} == {str(process.pid)}
    assert table.count("host, one process") == 4
    assert "leave out the noise between processes" in notices


def test_a_case_that_aborts_exits_or_hangs_fails_alone():
    result = measure(CPU_CASES, "stuck|exits|aborts|laps", "--timeout=0.5")
    failed = result.named("failed")
    assert (result.status, list(result.rows)) == (1, ["good/other/laps"])
    assert "signal 6" in failed["fatal/case/aborts"]
    assert "exited with status 0" in failed["fatal/case/exits"]
    assert "raise --timeout" in failed["fatal/case/stuck"]
    assert result.json["context"]["warpwatch_complete"] == "true"


@pytest.mark.parametrize("flag", ["--passes=4", "--benchmark_repetitions=4"])
def test_a_case_that_fails_in_a_late_pass_leaves_no_row(flag):
    result = measure(PASS_CASES, "third|hangs", flag)
    assert (result.status, list(result.named("failed"))) == (1, ["other/third"])
    assert {row["run_name"] for row in result.rows.values()} == {"other/hangs/manual_time"}
    assert result.rows["other/hangs" + "_mean" * ("repetitions" in flag)]["warpwatch"]["passes"] == [0, 1, 2, 3]


def test_a_case_that_keeps_sampling_does_not_time_out():
    assert measure(CPU_CASES, "plain/us:200/", "--timeout=1", "--passes=1", "--benchmark_min_time=2s").status == 0


def test_main_gets_its_own_arguments_and_folder_in_every_process():
    Path("inner").mkdir()
    result = run(PASS_CASES, "moves", "--benchmark_filter=mode/moves", "--passes=2")
    assert (result.status, result.stdout.count("from the variant")) == (0, 2)
    assert "one process" not in result.stdout


def test_what_main_prints_appears_once():
    lines = run(PASS_CASES, "talks", "--benchmark_filter=prints", "--passes=3").stdout.splitlines()
    assert [lines.count(line) for line in ("before run()", "from the variant", "after run()")] == [1, 3, 1]


def test_a_main_that_cannot_run_twice_is_measured_in_its_own_process():
    result = run(PASS_CASES, "only-once", "--benchmark_filter=counts", "--benchmark_format=json")
    assert (result.status, result.rows["other/counts"]["label"]) == (0, "host, one process")
    assert "a fresh one cannot be used: it exited with status 9" in result.stderr


def test_a_main_that_reads_standard_input_is_measured_with_that_input():
    result = run(PASS_CASES, "reads", "--benchmark_filter=input", "--benchmark_format=json", input="9")
    assert result.rows["other/input"]["real_time"] == pytest.approx(9e6)
    assert "reads standard input" in result.stderr
    unread = run(PASS_CASES, "--benchmark_filter=input", "--benchmark_format=json", input="9")
    assert unread.rows["other/input"]["label"] == "host"


def test_each_process_runs_its_exit_handlers_before_the_next_starts():
    run(PASS_CASES, "tidies", "--benchmark_filter=input", "--passes=3", env=LOG)
    assert [text for _, text in log_lines()] == ["start", *["start", "tidy", "last"] * 3, "tidy", "last"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_run(stop):
    command = [PASS_CASES, "--benchmark_filter=counts|hangs", "--benchmark_out=run.json"]
    with subprocess.Popen(command, env=os.environ | LOG | {"SLOWER": "1"}) as process:
        [(worker, _)] = eventually(log_lines)
        process.send_signal(stop)
    assert eventually(lambda: not is_alive(worker))
    if stop == signal.SIGTERM:
        assert [row["label"] for row in strict_json(Path("run.json").read_text())["benchmarks"]] == [
            "host, one process"
        ]
