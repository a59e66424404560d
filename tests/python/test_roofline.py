"""Rows that declare their FLOPs: the roofline, and the share of the peak in tables."""

import pytest

from result_files import CONTEXT, row, write_results

PEAK = 9e14


def counted_row(variant, n, flops, peak=PEAK, label="device", **math):
    """It takes 1 ms and moves 1e9 bytes."""
    share = {"flops_peak_share": flops * 1e3 / peak} if peak else {}
    made = row(f"k/{variant}", 1e6, {"n": n}, label, flops_per_second=flops * 1e3, bytes_per_second=1e12, **share)
    made["warpwatch"]["math"] = {"type": "bf16", "peak_per_second": peak} | math
    return made


def roofline(points, series):
    own = [point for point in points if (point["figure"], point["series"]) == ("k_roofline", series)]
    return [(float(point["x"]), float(point["value"])) for point in own]


def test_the_roof_rises_with_dram_and_is_flat_at_the_peak(plot):
    rows = [counted_row("a", 1, 2e9, bound="memory"), counted_row("a", 2, 6e11, bound="math")]
    points = plot([*rows, counted_row("a_direct", 1, 2e9, label="span")])
    assert roofline(points, "a") == [(2, 2e12), (600, 6e14)]
    assert roofline(points, "roof") == [(1, 3e12), (300, PEAK), (1200, PEAK)]
    assert roofline(points, "a_direct") == []


def test_each_type_has_a_panel(plot):
    points = plot([counted_row("a", 1, 2e9), counted_row("b", 1, 2e9, peak=6e13, type="f32")])
    assert {point["panel"] for point in points if point["figure"] == "k_roofline"} == {"bf16", "f32"}


def test_a_peak_that_is_not_known_is_said_and_not_drawn(plot, texts):
    assert roofline(plot([counted_row("a", 1, 2e9, peak=0)]), "roof") == [(1, 3e12), (4, 12e12)]
    assert any("the peak for bf16 is not known" in text for text in texts("k_roofline"))
    no_dram = CONTEXT | {"gpu_peak_bytes_per_second": "0"}
    assert roofline(plot([counted_row("a", 1, 2e9)], context=no_dram), "roof") == [(1, PEAK), (4, PEAK)]
    assert roofline(plot([counted_row("a", 1, 2e9, peak=0)], context=no_dram), "roof") == []


def test_a_users_own_counter_gets_no_roofline(plot):
    points = plot([row("k/a", 1e6, {"n": 1}, flops_per_second=1e9, bytes_per_second=1e9)])
    assert "k_roofline" not in {point["figure"] for point in points}


def test_the_tables_give_the_share_or_say_that_the_peak_is_not_known(report):
    page = report([counted_row("a", 1, 7.2e11, bound="math"), counted_row("a", 2, 2e9, peak=0)], baseline="a")
    for words in ("720 TFLOP/s", "80% of bf16 math", "bf16, bound by math", "not known for bf16"):
        assert words in page.texts


def test_a_winner_that_math_does_not_bind_shows_its_bandwidth(report):
    page = report([counted_row("a", 1, 2e9)], baseline="a")
    assert page.says("A bandwidth has no share of the peak where its data may have come from L2")
    assert not page.says("of bf16 math")


@pytest.mark.parametrize("math", [{"peak_per_second": -1}, {"peak_per_second": "1"}, {"type": 1}, {"bound": "x"}])
def test_malformed_math_gets_one_line(warpwatch, tmp_path, math):
    source = write_results(tmp_path / "run.json", [counted_row("a", 1, 2e9, **math)])
    status, _, errors = warpwatch("plot", source, "-o", tmp_path)
    assert (status, errors.count("\n"), "malformed" in errors) == (2, 1, True)
