"""Passes and turns on a GPU."""

import pytest

from programs import CUDA_MAIN, GPU_CASES, WARPWATCH, measure, run, short

pytestmark = pytest.mark.usefixtures("gpu")


def test_a_case_that_faults_or_hangs_the_gpu_fails_alone():
    result = measure(GPU_CASES, "sticky/", "--passes=2", "--timeout=3")
    failed = result.named("failed")
    assert (result.status, list(result.rows)) == (1, ["sticky/error/before", "sticky/error/after"])
    assert "IllegalAddress" in failed["sticky/error/bad_address"]
    assert "cudaError" in failed["sticky/error/trap"]
    assert "timed out" in failed["sticky/error/hangs"]
    assert result.rows["sticky/error/after"]["real_time"] == pytest.approx(101_000, abs=1500)
    assert result.json["context"]["warpwatch_complete"] == "true"


def test_in_one_process_a_fault_stops_the_run_and_keeps_finished_rows():
    result = measure(GPU_CASES, "sticky/error/(before|bad_address|after)", "--in-process")
    assert (result.status, list(result.rows)) == (1, ["sticky/error/before"])
    assert result.json["context"]["warpwatch_complete"] == "false"


def test_a_main_that_has_used_cuda_gets_fresh_processes_and_probes():
    result = measure(CUDA_MAIN, ".", "--benchmark_repetitions=3")
    assert result.status == 0, result.stderr
    assert len({row["process"] for row in result.json["benchmarks"][:3]}) == 3
    probes = {"cpu_loop_ns", "cpu_array_ns", "launch_ns", "round_trip_ns", "copy_in_ns", "copy_out_ns"}
    assert [set(each["probes"]) for each in result.json["context"]["warpwatch_passes"]] == [probes] * 3


def test_turns_read_true_and_a_case_that_fills_the_memory_runs_alone():
    result = run(
        WARPWATCH, "diff", GPU_CASES, GPU_CASES, "--filter=body/first|alone/memory", "--format=json", "--rounds=3"
    )
    cases = {short(case["name"]): case for case in result.json["cases"]}
    assert [case["verdict"] for case in cases.values()] == ["same", "same"]
    assert (cases["timed/body/first"]["after_ns"], cases["timed/body/first"]["note"]) == (
        pytest.approx(101_000, abs=1500),
        "",
    )
    assert "ran alone" in cases["alone/memory/most"]["note"]
