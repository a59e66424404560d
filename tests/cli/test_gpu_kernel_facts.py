"""What a row records about its kernels, and what diff makes of that."""

import re

import pytest

from programs import KERNEL_CASES, LIBRARY_CASES, WARPWATCH, measure, run

pytestmark = pytest.mark.usefixtures("gpu")


def test_a_row_lists_its_launches():
    rows = measure(KERNEL_CASES, "facts/known").rows
    kernels = rows["facts/known/f"]["warpwatch"]["kernels"]
    assert rows["facts/known/f_graph"]["warpwatch"]["kernels"] == kernels
    assert [(each["name"], each["grid"], each["launches"]) for each in kernels] == [
        ("f", [2, 3, 1], 2),
        ("f", [2, 1, 1], 1),
    ]
    facts = kernels[0]
    assert (facts["block"], facts["local_bytes"], facts["occupancy"]) == ([256, 1, 1], 0, 1)
    assert facts["shared_bytes"] == 1024 + 2048
    assert 0 < facts["registers"] <= 32


def test_a_library_s_kernels_are_listed_too():
    if not LIBRARY_CASES.exists():
        pytest.skip("cuBLAS is not installed")
    rows = measure(LIBRARY_CASES, "cublas|cub/", "--passes=1").rows
    for variant, word in (("cublas", "gemm"), ("cub", "DeviceReduce")):
        kernels = rows[f"library/call/{variant}"]["warpwatch"]["kernels"]
        assert any(word in each["name"] for each in kernels), kernels
        assert all(each["registers"] > 0 and 0 < each["occupancy"] <= 1 for each in kernels)


def test_diff_names_a_spill(tmp_path):
    for side, env in (("before", {}), ("after", {"SPILL": "1"})):
        assert measure(KERNEL_CASES, "spill", f"--benchmark_out={tmp_path}/{side}.json", env=env).status == 0
    [case] = run(WARPWATCH, "diff", "before.json", "after.json", "--format=json", cwd=tmp_path).json["cases"]
    assert case["verdict"] == "slower"
    assert re.search(r"busy<4>: registers \d+ → 64, local memory \(spills and stack\) 0 B → \d+ B", case["note"])
