"""The table of winners, in `best` and in the report, and the figures of shapes and tunables."""

import csv
import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pages import Page, both_kinds
from result_files import AWKWARD_NAMES, document, row, values, write_results
from warpwatch.analysis.sweeps import gather_sweeps
from warpwatch.analysis.winners import rankings
from warpwatch.results.labels import label_files
from warpwatch.results.result_file import parse_results

QUESTION = "Which GEMM is quickest?"
GROUP = {"question": QUESTION, "roles": {"m": "listed", "n": "listed", "tile": "tunable"}, "baseline": "cublas"}
# By shape: the baseline's time, and the tuned variant's at tiles of 32, 64 and 128.
TIMES = {
    (4096, 64): (80e3, (40e3, 41e3, 90e3)),
    (1, 4096): (30e3, (90e3, 70e3, 60e3)),
    (128, 128): (80e3, (90e3, 50e3, 20e3)),
}


def gemm(times=TIMES, label="device", ending="", factor=1):
    for (m, n), (baseline, tuned) in times.items():
        yield row(f"k/gemm/cublas{ending}", baseline * factor, {"m": m, "n": n}, label)
        for tile, time in zip((32, 64, 128), tuned, strict=True):
            axes = {"m": m, "n": n, "tile": tile}
            yield row(f"k/gemm/tiled{ending}", time * factor, axes, label, items_peak_share=1e4 / time)


@pytest.fixture
def best(warpwatch, tmp_path):
    def run(rows, *options, **group):
        source = write_results(tmp_path / "run.json", rows, **GROUP | group)
        status, output, errors = warpwatch("best", source, *options)
        assert status == 0, errors
        return json.loads(output)["tables"] if "--format=json" in options else output

    return run


def test_the_table_has_each_shapes_winner_and_the_geometric_mean(best):
    lines = best(gemm()).splitlines()
    assert lines[0] == f"### {QUESTION}"
    assert "Of 3 shapes, tiled wins 2 and cublas wins 1." in lines[2]
    assert "Geometric mean of the winners' speedup over cublas: 2×." in lines[2]
    assert "alone, at its quickest on each shape: tiled 1.59×." in lines[10]
    assert [line.split(" | ") for line in lines[6:9]] == [
        ["| 4096", "64", "tiled", "tile=32", "40 µs", "2×", "25% of items", "tile=64", " |"],
        ["| 1", "4096", "cublas", "", "30 µs", "1×", "", "", "tiled tile=128, 2× as long |"],
        ["| 128", "128", "tiled", "tile=128", "20 µs", "4×", "50% of items", "", " |"],
    ]


def test_json_and_csv_give_a_dispatch_table(best, tmp_path):
    [table] = best(gemm(), "--format=json", "-o", tmp_path / "best.csv")
    first = table["winners"][0]
    assert (first["shape"], first["variant"], first["settings"]) == ({"m": 4096, "n": 64}, "tiled", {"tile": 32})
    assert (first["speedup"], first["level_with"]) == (2, [{"variant": "tiled", "settings": {"tile": 64}}])
    lines = csv.DictReader((tmp_path / "best.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(line["m"], line["variant"], line["tile"]) for line in lines] == [
        ("4096", "tiled", "32"),
        ("1", "cublas", ""),
        ("128", "tiled", "128"),
    ]


def test_a_lone_variant_is_not_said_to_win(best):
    rows = [each for each in gemm() if "tiled" in each["name"]]
    assert "**The quickest case of tiled on each of 3 shapes.**" in best(rows, baseline="")


def test_a_tie_between_variants_is_no_win(best):
    assert "variants are level on 1" in best(gemm(TIMES | {(5, 5): (41e3, (40e3, 90e3, 90e3))}))


def test_a_shape_that_the_baseline_lacks_is_not_in_the_mean(best):
    assert "over cublas: 2× on 2 shapes." in best(list(gemm())[1:])


def test_a_time_that_the_launches_cannot_deliver_does_not_win(best):
    bound = row("k/gemm/tiled", 5e3, {"m": 128, "n": 128, "tile": 8}, "device", cpu_time=60e3)
    rows = [each | {"cpu_time": 2e3} for each in gemm()]
    [table] = best([*rows, bound], "--format=json")
    assert table["winners"][2]["settings"] == {"tile": 128}
    held_back = {"variant": "tiled", "settings": {"tile": 8}}
    assert [each["if_launches_were_free"] for each in table["winners"]] == [None, None, held_back]
    assert "| tiled tile=8, 5 µs |" in best([*rows, bound])


def test_with_a_graph_the_best_combination_of_all_is_ranked_apart_from_kernel_times(best):
    rows = [*gemm(), *gemm(label="span", ending="_direct", factor=3), *gemm(label="span", ending="_graph", factor=1.5)]
    kernel_only, launched = best(rows, "--format=json")
    assert (kernel_only["kernel_only"], kernel_only["baseline"]) == (True, "cublas")
    assert (launched["baseline"], launched["mean_speedup"]) == ("cublas_direct", pytest.approx(4))
    assert [each["variant"] for each in launched["winners"]] == ["tiled_graph", "cublas_graph", "tiled_graph"]


def test_a_baseline_on_another_clock_gives_no_speedup(best):
    rows = [row("k/gemm/cublas", 9e3, {"m": 1, "n": 1}), row("k/gemm/tiled", 1e3, {"m": 1, "n": 1}, "device")]
    assert "cublas has no time on this clock" in best(rows)


def test_a_speedup_over_a_launch_bound_baseline_says_so(best):
    rows = [row("k/cublas", 3e3, label="device", cpu_time=12e3), row("k/tiled", 8e3, label="device")]
    assert "| 1.5× as launched |" in best(rows)
    assert best(rows, "--format=json")[0]["winners"][0]["as_launched"]


def test_settings_that_are_level_as_launched_rank_by_their_kernels(best):
    times = {1: (1e3, 12.1e3), 2: (3e3, 12e3)}
    rows = [row("k/v", time, {"tile": tile}, "device", cpu_time=issue) for tile, (time, issue) in times.items()]
    assert best(rows, "--format=json")[0]["winners"][0]["settings"] == {"tile": 1}


@pytest.mark.parametrize(("time", "tile"), [(90e3, 128), (10e3, 8)])
def test_a_case_that_left_the_device_clock_wins_only_if_it_is_quicker_even_so(best, time, tile):
    rows = [*gemm(), row("k/gemm/tiled", time, {"m": 128, "n": 128, "tile": 8}, "span, not device: it waits")]
    [table] = best(rows, "--format=json")
    assert table["winners"][2]["settings"] == {"tile": tile}
    assert ("Not ranked, for leaving the device clock: 1 case of tiled." in best(rows)) == (tile == 128)


def test_many_tables_are_cut_to_fit_a_comment(best):
    comment = best([row(f"group{number}/cublas", 1e3) for number in range(600)])
    assert len(comment.encode()) <= 65_536
    assert f"JSON and CSV have {600 - comment.count('###')} more tables." in comment


def test_a_doubt_and_a_failure_are_in_the_comment(best):
    failed = row("k/gemm/other", 1, {"m": 1, "n": 1}, error_occurred=True)
    comment = best([*gemm(label="device, shared"), failed])
    assert "**Warning:** 1 case failed" in comment
    assert "This rests on rows marked shared." in comment


def test_a_long_table_is_cut_to_fit_a_comment(best):
    rows = list(gemm({(m, 1): (9e3, (1e3, 2e3, 3e3)) for m in range(2000)}))
    comment = best(rows)
    assert 65_000 < len(comment.encode()) <= 65_536
    assert f"JSON and CSV have {2000 - comment.count('tile=32'):,} more shapes." in comment


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "a/b:c", "time"])
def test_users_text_stays_text(best, tmp_path, name):
    rows = [row(("g", name), 1e3, {"variant": name, "tile": name}), row(("g", "base"), 2e3, {"variant": name})]
    best(rows, "-o", tmp_path / "best.md", "-o", tmp_path / "best.csv", question=name, baseline="base")
    page = Page(tmp_path / "best.md")
    assert (page.texts.count(name), page.texts.count(f"tile={name}")) == (3 + (name == "time"), 1)
    [line] = csv.DictReader((tmp_path / "best.csv").read_text(encoding="utf-8-sig").splitlines())
    assert line["variant"] == line["axis:variant"] == line["tile"] == "'" * name.startswith("=") + name


def test_a_group_that_asks_for_no_table_needs_a_baseline(warpwatch, tmp_path):
    source = write_results(tmp_path / "run.json", [row("g/a", 1e3), row("g/b", 3e3)])
    for options, cause in [([], "--baseline"), (["--baseline=c"], "no variant called c"), (["--filter=z"], "no case")]:
        status, _, errors = warpwatch("best", source, *options)
        assert (status, errors.count("\n"), cause in errors) == (2, 1, True)
    assert "The quickest is a. Speedup over b: 3×." in warpwatch("best", source, "--baseline=b")[1]


@given(st.lists(st.lists(st.floats(1e5, 1e9), min_size=4, max_size=4), min_size=1, max_size=6), st.randoms())
def test_the_winner_has_the_least_time_in_any_order_of_rows(shapes, random):
    rows = list(gemm({(m, 1): (baseline, tuned) for m, (baseline, *tuned) in enumerate(shapes)}))
    random.shuffle(rows)
    [sweep] = gather_sweeps(label_files([parse_results(Path("run.json"), document(rows, **GROUP))]))
    [ranking] = rankings(sweep, "cublas")
    assert {each.case.axes["m"]: each.case.time_ns for each in ranking.winners} == dict(enumerate(map(min, shapes)))
    speedups = [times[0] / min(times) for times in shapes]
    assert ranking.mean_speedup == pytest.approx(math.prod(speedups) ** (1 / len(shapes)))


@both_kinds
def test_the_report_leads_with_the_question_and_the_table(report, name):
    rows = [*gemm(), row("k/gemm/tiled", 9e5, {"m": 1, "n": 4096, "tile": 8}, "device, one process, clear loser")]
    page = report(rows, name=name, **GROUP)
    texts = list(filter(None, page.texts))
    assert texts[texts.index("Findings") + 2] == QUESTION
    assert page.says("tiled wins 2")
    assert page.says("tile=8")
    assert not page.says("Marked one process")


def test_shapes_are_categories_in_their_own_order_with_each_variant_at_its_best(plot, texts, tmp_path):
    points = plot(gemm(), **GROUP)
    times = [point for point in points if point["figure"] == "k_gemm" and point["series"] == "tiled"]
    assert [(point["x_axis"], point["x"], float(point["value"])) for point in times] == [
        ("m × n", "4096 × 64", 40e3),
        ("m × n", "1 × 4096", 60e3),
        ("m × n", "128 × 128", 20e3),
    ]
    assert values(points, figure="k_gemm_over_cublas") == [2, 0.5, 4]
    assert {"m × n", "4096 × 64", "1 × 4096", "128 × 128"} <= set(texts("k_gemm"))


def test_a_tunable_as_x_has_a_panel_for_each_shape_and_a_flat_baseline(plot):
    points = plot(gemm(), "--x=tile", **GROUP)
    assert values(points, panel="m × n = 1 × 4096", series="tiled") == [90e3, 70e3, 60e3]
    assert values(points, panel="m × n = 1 × 4096", series="cublas") == [30e3] * 3


def test_one_axis_of_the_shapes_as_x_joins_only_those_that_share_the_others(plot):
    shapes = [(m, n) for n in (8, 9) for m in (n * 10, n * 20, n * 40)]
    points = plot([row("k/v", m * 1e3, {"m": m, "n": n}) for m, n in shapes], "--x=m", roles=GROUP["roles"])
    assert values(points, series="n = 8") == [80e3, 160e3, 320e3]


def test_files_may_differ_in_their_tunables(warpwatch, tmp_path):
    plain = write_results(tmp_path / "plain.json", [row("k/v", 1e3)])
    tuned = [
        write_results(tmp_path / f"{name}.json", [row("k/v", 1e3, {"tile": tile}) for tile in tiles], **GROUP)
        for name, tiles in (("numbers", (1, 2)), ("words", ("a", "b")))
    ]
    assert warpwatch("plot", plain, *tuned, "--x=tile", "-o", tmp_path)[0] == 0
