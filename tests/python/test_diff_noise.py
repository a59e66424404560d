"""`warpwatch diff` on files that hold their own noise: passes, probes, shifts, and what stays undecided."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from result_files import CONTEXT, plain_row, row, row_of_passes, write_results

REPOSITORY = Path(__file__).parents[2]
MOODS = (0.95, 1.0, 1.05, 0.98, 1.02)
STEADY = (0.9998, 1.0, 1.0002, 1.0, 1.0)

pytestmark = pytest.mark.usefixtures("in_scratch_folder")


def times(centre, shares=MOODS):
    return [centre * share for share in shares]


def write(path, rows, launch_ns=4000, **context):
    passes = [{"probes": {"launch_ns": time}} for time in times(launch_ns)]
    write_results(Path(path), rows, CONTEXT | {"warpwatch_passes": passes} | context)


def noisy_suite(generator, factor=1.0, deviation=0.08, cases=100):
    return [
        row_of_passes("g/v", [generator.lognormvariate(0, deviation) * 1e4 * factor for _ in range(5)], {"n": n})
        for n in range(cases)
    ]


def test_one_file_a_side_is_judged_by_the_noise_of_its_passes(diff):
    write("before.json", [row_of_passes("g/steady", times(3196e3, STEADY)), row_of_passes("g/shaky", times(1e4))])
    write("after.json", [row_of_passes("g/steady", times(3343e3, STEADY)), row_of_passes("g/shaky", times(1.046e4))])
    status, cases, document = diff()
    assert (status, cases["g/steady"]["verdict"], cases["g/shaky"]["verdict"]) == (1, "slower", "unsure")
    assert (cases["g/steady"]["before_processes"], cases["g/steady"]["before_ns"]) == (5, pytest.approx(3196e3))
    assert document["warnings"] == []


def test_passes_that_shared_a_process_hold_no_noise(diff):
    for path, time in (("before.json", 1e4), ("after.json", 1.1e4)):
        write(path, [row_of_passes("g/a", times(time, STEADY), label="span, one process")])
    _, cases, document = diff()
    assert cases["g/a"]["verdict"] == "unsure"
    assert "noise is assumed" in document["warnings"][0]


def test_an_undecided_case_is_never_a_clean_pass_and_can_be_made_to_fail(diff, warpwatch):
    for path in ("before.json", "after.json"):
        write(path, [row_of_passes("g/shaky", times(1e4)), row_of_passes("g/steady", times(1e4, STEADY))])
    status, cases, document = diff()
    assert (status, document["undecided"]) == (0, 1)
    assert cases["g/shaky"]["slowdown_not_ruled_out"] == pytest.approx(cases["g/shaky"]["high"] - 1)
    for text_format in ("terminal", "markdown"):
        text = warpwatch("diff", "before.json", "after.json", f"--format={text_format}")[1]
        assert "Undecided: 1 unsure, 1 same; 1 unsure case could be slower, by up to 5.4%" in text
        assert "up to 5.4% slower" in text
        assert "Pass" not in text
    assert diff("--fail-unsure")[0] == 1
    assert diff("--fail-unsure", "--filter=steady")[0] == 0


def test_a_case_that_is_at_worst_the_same_is_no_doubt(diff):
    write("before.json", [row_of_passes("g/a", times(1e4))])
    write("after.json", [row_of_passes("g/a", times(0.96e4))])
    status, cases, document = diff("--fail-unsure")
    assert (status, cases["g/a"]["verdict"], document["undecided"]) == (0, "unsure", 0)


def test_many_passes_do_not_average_out_the_drift_of_a_device_time(diff):
    for path in ("before.json", "after.json"):
        write(path, [row_of_passes("g/a", times(1e4, [0.99, 1.01] * 200), label="device")])
    # The passes alone would give 0.12%. The drift leaves 0.27 of their deviation in each side's mean.
    assert diff()[1]["g/a"]["high"] - 1 == pytest.approx(0.0065, rel=0.02)


def test_a_slower_machine_is_told_from_slower_code(diff):
    names = {"g/launches": MOODS, "g/graph": STEADY}
    write("before.json", [row_of_passes(name, times(1e4, shares)) for name, shares in names.items()])
    slower = [row_of_passes(name, times(1.2e4, shares)) for name, shares in names.items()]
    write("after.json", slower, launch_ns=4800)
    _, cases, document = diff()
    assert (cases["g/launches"]["verdict"], cases["g/graph"]["verdict"]) == ("unsure", "slower")
    assert "could be the machine" in cases["g/launches"]["note"]
    assert "a launch takes 20% more time" in document["warnings"][0]
    write("after.json", slower)
    assert diff()[1]["g/launches"]["verdict"] == "slower"


def test_passes_that_agree_by_luck_do_not_rule_out_the_machine(diff):
    def run(name, factor, launch_factor):
        lucky = row_of_passes("g/lucky", times(1e4 * factor, (0.99, 1.0, 1.01)))
        write(name, [lucky], launch_ns=4000 * launch_factor)

    run("before.json", 1, 1)
    run("after.json", 1.24, 1.24)
    status, cases, _ = diff()
    assert (status, cases["g/lucky"]["verdict"]) == (0, "unsure")
    assert "could be the machine" in cases["g/lucky"]["note"]
    run("after.json", 1.24 * 1.1, 1.24)
    assert diff()[1]["g/lucky"]["verdict"] == "slower"


def test_a_busy_neighbour_on_the_core_is_not_blamed_on_the_code(diff):
    for name, factor in ("before.json", 1), ("after.json", 1.4):
        passes = [{"probes": {"cpu_loop_ns": 8000, "cpu_array_ns": time}} for time in times(1e4 * factor)]
        write(name, [row_of_passes("g/add", times(1e4 * factor))], warpwatch_passes=passes)
    status, cases, _ = diff()
    assert (status, cases["g/add"]["verdict"]) == (0, "unsure")
    assert "could be the machine" in cases["g/add"]["note"]


def test_unchanged_suites_seldom_fail(diff):
    generator = random.Random(1)
    failures = 0
    for _ in range(20):
        write("before.json", noisy_suite(generator))
        write("after.json", noisy_suite(generator))
        failures += diff()[0]
    assert failures <= 1


def test_a_shift_too_small_for_any_one_case_fails(diff, warpwatch):
    generator = random.Random(2)
    write("before.json", noisy_suite(generator))
    write("after.json", noisy_suite(generator, 1.06))
    status, _, document = diff()
    [shift] = document["shifts"]
    assert (status, shift["name"], shift["ratio"]) == (1, "all span cases", pytest.approx(1.06, abs=0.015))
    assert "1 set of cases slower as a whole" in warpwatch("diff", "before.json", "after.json", "-o", "diff.png")[1]
    assert diff(sides=("after.json", "before.json"))[0] == 0


def test_a_case_that_ran_apart_does_not_hide_a_shift(diff):
    generator = random.Random(2)
    for side, factor in (("before", 1), ("after", 1.06)):
        write(f"{side}/1.json", noisy_suite(generator, factor))
        write(f"{side}/2.json", [row_of_passes("g/apart", times(1e4))])
    assert [shift["note"] for shift in diff(sides=("before", "after"))[2]["shifts"]] == ["geometric mean of 100"]


def test_one_far_slower_case_is_no_shift(diff):
    steady = [row_of_passes("g/v", times(1e4, STEADY), {"n": n}) for n in range(9)]
    write("before.json", steady)
    write("after.json", [row_of_passes("g/v", times(1e6, STEADY), {"n": 0}), *steady[1:]])
    assert diff()[2]["shifts"] == []


@pytest.mark.parametrize(
    "make", [lambda n, time: row("g/v", time, {"n": n}), lambda n, time: plain_row(f"BM/{n}", time)]
)
def test_all_cases_45_percent_slower_fail_even_if_the_noise_is_assumed(diff, make):
    write_results(Path("before.json"), [make(n, 1e4) for n in range(814)])
    write_results(Path("after.json"), [make(n, 1.45e4) for n in range(814)])
    status, _, document = diff()
    assert (status, document["counts"]["slower"]) == (1, 814)


def test_runs_that_took_turns_are_compared_pair_by_pair(diff):
    for number, mood in enumerate((1, 1.5, 0.8, 1.2)):
        for side, time in (("before", 1e4), ("after", 1.05e4)):
            write(f"{side}/{number}.json", [row("g/a", time * mood)], warpwatch_pair=str(number))
    assert diff(sides=("before", "after"))[1]["g/a"]["verdict"] == "slower"


@pytest.mark.parametrize(
    "fields", [{"passes": [0]}, {"passes": ["0"], "pass_ns": [1]}, {"passes": [0], "pass_ns": [0]}, {"pass_ns": 3}]
)
def test_malformed_passes_get_one_line(warpwatch, fields):
    bad = row("g/a", 1)
    bad["warpwatch"] |= fields
    write("run.json", [bad])
    status, _, error = warpwatch("diff", "run.json", "run.json")
    assert status == 2
    assert "run.json: malformed warpwatch data in row g/a" in error


def study(*arguments):
    command = [sys.executable, REPOSITORY / "bench/peers/diff_study.py", *arguments]
    lines = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONPATH": str(REPOSITORY / "tools")})
    return {line[:64].strip(): line.rpartition("  ")[2] for line in lines.splitlines()}


def test_the_study_counts_false_alarms_and_planted_slowdowns():
    for number, time in enumerate((1e4, 1e4, 1.2e4)):
        write(f"runs/{number}.json", [row_of_passes("g/a", times(time, STEADY))])
    found = study("runs", "runs")
    assert found["diff exits 0"] == found["span and host: rows within their joint interval"] == "(1 of 2)"
    assert found["45% in one case: called slower"] == "(2 of 2)"


def test_the_study_replays_each_trial_with_further_rounds_from_the_next():
    # One trial's three rounds would not show the slowdown of g/shaky, and no number would show that of g/wild.
    for number in range(12):
        sign = (-1) ** number
        for side, noise in (("before", 0), ("after", sign)):
            rows = [row("g/a", 1e4), row("g/shaky", 1e4 * (1 + 0.04 * noise)), row("g/wild", 1e4 * (1 + 0.4 * noise))]
            write(f"kept/{number // 3}/{side}/{number}.json", rows, warpwatch_pair=str(number))
    assert study("replay", "kept") == {"10% in one case: called slower": "(8 of 12)"}
