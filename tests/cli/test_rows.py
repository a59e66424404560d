"""What the rows say, in every format, and that the other tools can read them."""

import csv
import re
import statistics

import pytest

from programs import BUILD, CPU_CASES, OWN_MAIN, WARPWATCH, measure, run, short

WAIT = "good/wait/counters/us:200"
STEADY = "good/steady/any/us:200"


def test_no_column_lies():
    row = measure(CPU_CASES, WAIT, "--benchmark_min_time=37x").rows[WAIT]
    assert (row["iterations"], row["time_unit"]) == (37, "ns")
    assert row["label"].startswith("host")
    assert 199_900 < row["p05_ns"] <= row["real_time"] <= row["max_ns"]
    assert row["cpu_time"] == pytest.approx(row["real_time"])
    assert row["bytes_per_second"] == pytest.approx(1000e9 / row["real_time"])
    assert row["bytes_peak_share"] == pytest.approx(row["bytes_per_second"] / 1e9)
    assert row["items_per_second"] == pytest.approx(10e9 / row["real_time"])


def test_min_time_in_seconds_is_the_sampling_time():
    result = measure(CPU_CASES, STEADY, "--benchmark_min_time=0.2s")
    assert result.seconds > 0.2
    assert 10 <= result.rows[STEADY]["iterations"] <= 1001


def test_an_empty_body_ends_and_is_set_up_once_a_repetition():
    rows = measure(CPU_CASES, "good/other/empty", "--benchmark_repetitions=3").json["benchmarks"][:3]
    assert [row["setups"] for row in rows] == [1, 1, 1]
    assert all(row["real_time"] > 0 and row["calls_per_sample"] > 1 for row in rows)


def test_laps_resets_and_reported_times():
    rows = measure(CPU_CASES, "good/other/(laps|reset|reported)", "--passes=2").rows
    assert rows["good/other/laps"]["first_ns"] >= 100_000
    assert rows["good/other/laps"]["second_ns"] >= 300_000
    assert rows["good/other/reset"]["p05_ns"] < 300_000
    assert rows["good/other/reported"]["real_time"] == pytest.approx(1234)
    assert rows["good/other/reported"]["iterations"] == 4


def test_what_a_check_or_a_reset_has_captured_is_not_copied():
    assert measure(OWN_MAIN, "captures").rows["captures/any"]["copies"] == 0


@pytest.mark.parametrize("interleaving", ["false", "true"])
def test_aggregates_are_right_and_names_stay(interleaving):
    flags = ["--benchmark_repetitions=5", f"--benchmark_enable_random_interleaving={interleaving}"]
    result = measure(CPU_CASES, "good/wait/counters", *flags)
    times = [row["real_time"] for row in result.json["benchmarks"] if short(row["name"]) == WAIT]
    assert len(times) == 5
    for field in ("real_time", "cpu_time"):
        assert result.rows[WAIT + "_median"][field] == pytest.approx(statistics.median(times))
        assert result.rows[WAIT + "_mean"][field] == pytest.approx(statistics.mean(times))
        spread = statistics.stdev(times) / statistics.mean(times)
        assert result.rows[WAIT + "_cv"][field] == pytest.approx(spread, rel=0.05, abs=1e-6)


def test_aggregates_alone_keep_their_clock():
    rows = measure(CPU_CASES, WAIT, "--benchmark_repetitions=2", "--benchmark_report_aggregates_only=true").rows
    assert WAIT not in rows
    assert rows[WAIT + "_median"]["label"].startswith("host")


@pytest.mark.parametrize("where", ["--in-process", "--passes=1"])
def test_a_failed_case_names_its_cause_and_leaves_no_row(where):
    result = measure(CPU_CASES, f"bad/|{WAIT}", "--benchmark_repetitions=3", where)
    causes = {
        "throws": "not a std::exception",
        "odd_message": "a  message",
        "never_times": "never calls time()",
        "no_reset": "add reset()",
        "late_check": "call check() before time()",
        "no_axis": 'no axis "us"',
        "shadows": 'cannot be called "threads"',
        "nan": "not a finite number",
        "too_big": "do not fit",
    }
    assert result.status == 1
    assert {short(row["run_name"]) for row in result.rows.values()} == {WAIT}
    for variant, cause in causes.items():
        assert cause in result.named("failed")[f"bad/case/{variant}"]
        assert f"FAILED bad/case/{variant}/" in result.stderr


def test_an_unsupported_case_is_named_and_is_no_failure():
    result = measure(CPU_CASES, "unsupported")
    assert (result.status, result.rows) == (0, {})
    assert result.named("unsupported") == {"good/other/unsupported": "no such unit"}


def test_a_cpu_case_never_passes_for_cold():
    result = measure(CPU_CASES, "good/cache")
    assert list(result.rows) == ["good/cache/any/cold:0"]
    assert list(result.named("unsupported")) == ["good/cache/any/cold:1"]


def test_a_program_that_keeps_benchmark_main_is_told():
    assert "remove BENCHMARK_MAIN()" in run(BUILD / "tests/stock-main", "--benchmark_list_tests").stderr


def test_plain_benchmarks_keep_their_behaviour():
    result = measure(CPU_CASES, "plain_loop", "--benchmark_min_time=0.05s", "--benchmark_repetitions=2")
    row = result.rows["plain_loop"]
    assert (result.status, row["time_unit"]) == (0, "us")
    assert row["iterations"] * row["cpu_time"] > 40_000
    broken = measure(CPU_CASES, "plain_error")
    assert (broken.status, broken.rows["plain_error"]["error_message"]) == (1, "it broke")


def test_csv_has_the_counters_that_the_first_row_lacks():
    result = run(CPU_CASES, "--benchmark_filter=good/wait/.*:200", "--benchmark_format=csv")
    first, second = csv.DictReader(result.stdout.splitlines())
    assert (first["always_zero"], second["always_zero"], second['\'=a,"b"']) == ("", "0", "1")
    assert float(second["real_time"]) > 199_900


def test_the_console_shows_time_samples_rate_and_clock():
    lines = run(CPU_CASES, f"--benchmark_filter={WAIT}", "--benchmark_min_time=20x").stdout.splitlines()
    assert lines[0].split()[:2] == ["Case", "Time"]
    assert re.fullmatch(rf"{WAIT} +[\d.]+ [um]s +[\d.]+% +[\d.]+ [um]s +20 +5 +[\d.]+ [kM]B/s \d+% +host.*", lines[1])


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("recorded") / "run.json"
    run(CPU_CASES, "--benchmark_filter=good/", "--benchmark_repetitions=9", f"--benchmark_out={path}")
    return path


def test_stock_compare_works_in_both_modes_with_its_u_test(recorded):
    compare = [BUILD / "bin/compare.py", "--no-color"]
    same = run(*compare, "benchmarks", recorded, recorded)
    if "compare.py was not fetched" in same.stderr:
        pytest.skip(same.stderr)
    assert same.status == 0
    assert re.search(rf"{WAIT}/manual_time_pvalue +1.0000 .* U Test, Repetitions: 9 vs 9", same.stdout)
    tenfold = run(*compare, "filters", recorded, "steady/any/us:20/", "steady/any/us:200/")
    assert float(re.search(r"manual_time_median +(\S+)", tenfold.stdout)[1]) == pytest.approx(9)


def test_plot_report_and_diff_take_a_users_file(recorded, tmp_path):
    assert run(WARPWATCH, "plot", recorded, "-o", tmp_path).status == 0
    assert list(tmp_path.glob("*wait*.png"))
    assert run(WARPWATCH, "report", recorded, "-o", tmp_path / "report.html").status == 0
    assert "no such unit" in (tmp_path / "report.html").read_text()
    assert run(WARPWATCH, "diff", recorded, recorded).status == 0
