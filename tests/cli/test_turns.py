"""`warpwatch diff` on two real binaries, which take turns."""

import os
import signal
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

from processes import eventually, is_alive, log_lines
from programs import BUILD, CPU_CASES, PASS_CASES, WARPWATCH, run, short

CALL_WITHOUT_DESCRIPTORS = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOG", "log")


def script(name, line):
    Path(name).write_text(f"#!/bin/sh\n{line}\n")
    Path(name).chmod(0o755)
    return name


def slower(factor):
    return script("slower", f'SLOWER={factor} exec {PASS_CASES} "$@"')


def diff(before, after, pattern, *options):
    result = run(WARPWATCH, "diff", before, after, "--format=json", f"--filter={pattern}", *options)
    return result.status, {short(case["name"]): case for case in result.json["cases"]}


def test_both_sides_stay_alive_and_alternate_in_fresh_pairs():
    status, cases = diff(PASS_CASES, PASS_CASES, "wait/a/n:1")
    assert (status, cases["log/wait/a/n:1"]["verdict"]) == (0, "same")
    turns = [process for process, _ in groupby(process for process, text in log_lines() if text == "sample")]
    assert len(set(turns)) == 6
    assert turns[:8] == turns[:2] * 4


def test_the_waiting_side_stands_still_threads_and_all():
    diff(PASS_CASES, PASS_CASES, "busy", "--rounds=1")
    turns = [process for process, _ in groupby(process for process, _ in log_lines())]
    assert 10 < len(turns) < 40  # a dozen turns each; threads left running would alternate thousands of times


def test_a_slowdown_is_found_and_the_kept_files_serve_both_tools():
    status, cases = diff(PASS_CASES, slower(1.05), "wait/a", "--keep=kept")
    assert status == 1
    assert [(case["verdict"], case["ratio"]) for case in cases.values()] == [("slower", pytest.approx(1.05))] * 2
    assert diff("kept/before", "kept/after", ".") == (status, cases)
    stock = run(BUILD / "bin/compare.py", "--no-color", "benchmarks", "kept/before.json", "kept/after.json")
    if "compare.py was not fetched" in stock.stderr:
        pytest.skip(stock.stderr)
    assert stock.stdout.count("U Test, Repetitions: 6 vs 6") == 2
    assert "+0.0500" in stock.stdout


@pytest.mark.parametrize("variant", ["memory", "workspace"])
def test_a_case_that_fits_only_one_process_alternates_whole_processes(variant):
    status, cases = diff(PASS_CASES, PASS_CASES, f"{variant}|wait/a/n:1")
    assert (status, [case["verdict"] for case in cases.values()]) == (0, ["same", "same"])
    assert cases[f"other/{variant}"]["note"] == "ran alone, because in turns: no room"


def test_a_rare_crash_is_not_put_down_to_the_other_side():
    status, cases = diff(PASS_CASES, slower(1), "rare")
    assert (status, cases["other/rare"]["verdict"]) == (1, "failed")


@pytest.mark.parametrize(
    ("line", "takes_turns"),
    [
        (f'sleep 1000 & exec {PASS_CASES} "$@"', True),
        (f'exec {sys.executable} -c "{CALL_WITHOUT_DESCRIPTORS}" {PASS_CASES} "$@"', False),
        (f'exec flock gpu.lock {PASS_CASES} "$@"', False),
        (f'exec {PASS_CASES} only-once "$@"', False),
    ],
    ids=["starts a helper", "closes descriptors", "takes a lock", "cannot run twice"],
)
def test_a_wrapper_gets_its_verdict_with_or_without_turns(line, takes_turns):
    status, cases = diff(script("wrapper", line), "wrapper", "wait/a/n:1", "--timeout=1")
    [case] = cases.values()
    assert (status, case["verdict"], case["note"] == "") == (0, "same", takes_turns)


def test_the_users_flags_come_first():
    assert diff(PASS_CASES, PASS_CASES, "mode/own", "--flags=own --benchmark_min_time=2x", "--rounds=1")[0] == 0


def test_plain_cases_and_repetitions_alternate_whole_processes():
    flags = "--flags=--benchmark_min_time=0.002s"
    _, cases = diff(CPU_CASES, CPU_CASES, "plain_loop|reported", flags, "--rounds=2")
    assert [case["after_processes"] for case in cases.values()] == [2, 2]
    _, cases = diff(CPU_CASES, CPU_CASES, "reported", "--flags=--benchmark_repetitions=3")
    assert cases["good/other/reported"]["verdict"] == "same"


def test_a_hung_case_fails_and_the_others_are_compared():
    status, cases = diff(PASS_CASES, slower(1), "hangs|wait/a/n:1", "--timeout=1")
    assert (status, [case["verdict"] for case in cases.values()]) == (1, ["failed", "same"])
    assert cases["other/hangs"]["note"].startswith("timed out")


def test_a_side_that_hangs_before_its_first_turn_fails():
    after = script("hung", f'case "$*" in *list_tests*) exec {PASS_CASES} "$@";; esac; sleep 1000')
    status, cases = diff(PASS_CASES, after, "wait/a/n:1", "--timeout=0.5")
    assert (status, cases["log/wait/a/n:1"]["verdict"]) == (1, "failed")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_child_and_no_temporary_folder(stop):
    Path("temporary").mkdir()
    command = [WARPWATCH, "diff", PASS_CASES, slower(1), "--filter=hangs"]
    environment = os.environ | {"TMPDIR": str(Path("temporary").resolve())}
    with subprocess.Popen(command, env=environment, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)) as process:
        assert eventually(lambda: len(log_lines()) == 2)
        workers = [worker for worker, _ in log_lines()]
        parents = [Path(f"/proc/{worker}/stat").read_text().rpartition(")")[2].split()[1] for worker in workers]
        process.send_signal(stop)
    assert process.returncode == 128 + stop
    assert not any(map(is_alive, workers + parents))
    assert not list(Path("temporary").iterdir())
