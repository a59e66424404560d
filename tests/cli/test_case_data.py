"""What a result file says about its cases as data, so that no reader has to take names or labels apart."""

import csv
import json

from programs import CPU_CASES, NO_GPU, OWN_MAIN, SUITE, WARPWATCH, measure, run, strict_json


def record(program, path, *flags):
    run(program, f"--benchmark_out={path}", *flags)
    return path


def verdicts(before, after):
    cases = json.loads(run(WARPWATCH, "diff", before, after, "--format=json").stdout)["cases"]
    return {case["name"].removesuffix("/manual_time"): case["verdict"] for case in cases}


def test_a_row_holds_its_group_variant_axes_clock_and_marks():
    row = measure(OWN_MAIN, "gemm/128", "--passes=2").rows["gemm/128/dtype:16/batch:2"]
    case = {"group": "gemm/128", "variant": "dtype:16", "axes": {"batch": 2}}
    assert row["warpwatch"] == case | {
        "uses_gpu": False,
        "clock": "host",
        "marks": [],
        "passes": [0, 1],
        "pass_ns": [1e6, 1e6],
    }


def test_a_plain_row_holds_none():
    assert "warpwatch" not in measure(CPU_CASES, "plain_error").rows["plain_error"]


def test_a_mark_belongs_to_its_own_pass_and_to_the_aggregates():
    rows = measure(OWN_MAIN, "marks", "--benchmark_repetitions=3", "--in-process").json["benchmarks"]
    assert [{"name": "noisy"} in row["warpwatch"]["marks"] for row in rows] == [False, True, False, *[True] * 4]
    assert [row["label"] for row in rows[:2]] == ["host, one process", "host, noisy, one process"]


def test_the_context_holds_the_questions_and_the_selection():
    context = measure(OWN_MAIN, "256.*batch:1/", "--axis=batch=1,2^3").json["context"]
    axes = [{"name": "batch", "type": "integer"}]
    assert context["warpwatch_groups"] == [
        {"name": "gemm/256", "question": 'How fast is a "GEMM" of {256}?', "axes": axes}
    ]
    assert context["warpwatch_selection"] == {
        "cases": ["gemm/256/dtype:16/batch:1/manual_time"],
        "left_out": ["gemm/128/dtype:16/", "gemm/256/dtype:16/batch:8/manual_time", "marks/a, b/", "captures/any/"],
        "axes": {"batch": [1, 8]},
    }


def test_the_selection_has_the_cases_that_could_not_run():
    pattern = "end_to_end/.*/n:1024/work:1/"
    listed = run(SUITE, "--benchmark_list_tests", f"--benchmark_filter={pattern}").stdout.split()
    assert measure(SUITE, pattern, env=NO_GPU).json["context"]["warpwatch_selection"]["cases"] == listed


def test_a_crashed_run_still_says_what_it_selected(tmp_path):
    record(CPU_CASES, tmp_path / "run.json", "--benchmark_filter=aborts|laps", "--in-process")
    context = strict_json((tmp_path / "run.partial.json").read_text())["context"]
    assert context["warpwatch_selection"]["cases"] == ["good/other/laps/manual_time", "fatal/case/aborts/manual_time"]


def test_plot_reads_the_data_and_not_the_names(tmp_path):
    results = record(OWN_MAIN, tmp_path / "run.json", "--benchmark_filter=gemm/128")
    assert run(WARPWATCH, "plot", results, "-o", tmp_path, "--csv").status == 0
    points = csv.DictReader((tmp_path / "plotted.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(point["series"], point["x_axis"], point["x"]) for point in points] == [
        ("dtype:16", "batch", "1"),
        ("dtype:16", "batch", "2"),
    ]


def test_diff_tells_a_case_that_was_left_out_from_one_that_is_gone(tmp_path):
    before = record(OWN_MAIN, tmp_path / "before.json", "--benchmark_filter=gemm")
    # In POSIX this selects "1", and in Python's syntax nothing.
    narrower = record(OWN_MAIN, tmp_path / "narrower.json", "--benchmark_filter=128.*batch:[[.one.]]")
    found = verdicts(before, narrower)
    assert found.pop("gemm/128/dtype:16/batch:1") in ("same", "unsure")
    assert list(found.values()) == ["skipped"] * 3
    other_program = record(CPU_CASES, tmp_path / "other.json", "--benchmark_filter=laps")
    assert sorted(verdicts(before, other_program).values()) == ["missing"] * 4 + ["new"]
