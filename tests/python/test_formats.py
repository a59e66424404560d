"""What formats 1 and 2 add to Google Benchmark's JSON."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from result_files import CONTEXT, document, plain_row, row
from warpwatch.errors import InputError
from warpwatch.results.model import CLOCKS, Mark
from warpwatch.results.result_file import parse_results

FORMAT_1 = CONTEXT | {"warpwatch_format": "1"}


def cases(file):
    return list(parse_results(Path("run.json"), file).cases.values())


@given(
    st.text(max_size=5),
    st.text(max_size=5),
    st.dictionaries(st.text(max_size=3), st.integers(-(2**63), 2**63) | st.floats(-1e9, 1e9) | st.text(), max_size=3),
    st.sampled_from(CLOCKS),
    st.lists(st.builds(Mark, st.text(), st.text()), unique=True, max_size=2),
)
def test_format_2_is_read_from_its_data_whatever_the_name_and_label_say(group, variant, axes, clock, marks):
    data = {"group": group, "variant": variant, "axes": axes, "clock": clock, "marks": [m._asdict() for m in marks]}
    data["uses_gpu"] = True
    [case] = cases(document([row("other/name", 5, {"n": 1}, "host, shared", warpwatch=data)], question="Why?"))
    assert (case.group, case.variant, case.axes, case.clock, case.marks) == (group, variant, axes, clock, tuple(marks))
    assert (case.question, case.uses_gpu) == ("Why?", True)


@given(
    st.sampled_from(["a", "a/b", "gemm/128", "dtype:f16", "a, b"]),
    st.sampled_from(["v", "256", "dtype:f16", "a, b"]),
    st.dictionaries(st.sampled_from(["n", "work", "kernel_us"]), st.integers(-(2**63), 2**63)),
    st.sampled_from(["device", "host, noisy", "span, shared, not device: the body waits"]),
    st.sampled_from([{}, {"sm_mhz": 1980}]),
)
def test_format_1_migrates_to_what_format_2_records(group, variant, axes, label, counters):
    rows = [row((group, variant), 5, axes, label, **counters), plain_row("BM_a/8", 5, label="mine")]
    assert cases(document(rows, FORMAT_1)) == cases(document(rows))


def test_a_plain_row_in_format_2_has_no_clock_whatever_its_label():
    [case] = cases(document([plain_row("BM_a/8", 5, label="device, noisy")]))
    assert (case.variant, case.axes, case.clock, case.marks) == ("BM_a", {"arg1": 8}, None, ())


def test_aggregates_alone_keep_their_data():
    median = row("gemm/dtype:f16", 5, {"n": 8}, run_type="aggregate", aggregate_name="median")
    [case] = cases(document([median | {"name": median["name"] + "_median"}]))
    assert (case.name, case.variant, case.axes, case.clock) == (median["name"], "dtype:f16", {"n": 8}, "span")


def test_groups_that_share_a_name_keep_their_own_questions():
    file = document([row("g/a", 5, {"n": 8}), row("g/b", 5, {"m": 8})])
    for group in file["context"]["warpwatch_groups"]:
        group["question"] = f"By {group['axes'][0]['name']}?"
    assert [case.question for case in cases(file)] == ["By n?", "By m?"]


ROW, GROUP, SELECTION = "benchmarks.0.warpwatch", "context.warpwatch_groups", "context.warpwatch_selection"
FAULTS = [
    (ROW, None, '"warpwatch" must be an object'),
    (f"{ROW}.group", 7, 'row g/v/n:8/manual_time: "group" must be a string'),
    (f"{ROW}.variant", None, '"variant" must be a string'),
    (f"{ROW}.axes", [8], '"axes" must be an object'),
    (f"{ROW}.axes.n", True, "finite number or a string"),
    (f"{ROW}.axes.n", float("nan"), "finite number or a string"),
    (f"{ROW}.axes.n", "8", "not of the types"),
    (f"{ROW}.uses_gpu", 1, "true or false"),
    (f"{ROW}.clock", "wall", "one of device, span, host"),
    (f"{ROW}.marks.0", "noisy", 'each entry of "marks" must be an object'),
    (f"{ROW}.marks.0.cause", 1, '"cause" must be a string'),
    (GROUP, "[]", '"warpwatch_groups" must be a list'),
    (f"{GROUP}.0.question", None, '"question" must be a string'),
    (f"{GROUP}.0.axes.0.type", "shape", "one of integer, float, string"),
    (SELECTION, None, '"warpwatch_selection" must be an object'),
    (f"{SELECTION}.cases.0", 1, 'each entry of "cases" must be a string'),
    (f"{SELECTION}.left_out", "g/", '"left_out" must be a list'),
    (f"{SELECTION}.axes.n", 8, '"n" must be a list'),
]


def with_value_at(place, value):
    file = parent = document([row("g/v", 5, {"n": 8}, "span, noisy")], axes={"n": [8]})
    *way, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in way:
        parent = parent[key]
    parent[last] = value
    return file


@pytest.mark.parametrize(("place", "value", "cause"), FAULTS)
def test_malformed_data_gets_one_line_and_status_2(warpwatch, tmp_path, place, value, cause):
    path = tmp_path / "run.json"
    path.write_text(json.dumps(with_value_at(place, value)))
    status, printed, errors = warpwatch("diff", path, path)
    assert (status, printed, errors.count("\n")) == (2, "", 1)
    assert f"{path}: malformed warpwatch data" in errors
    assert cause in errors


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=2)
_KEYS = st.sampled_from(["n", "name", "type", "axes"])


@given(st.sampled_from(FAULTS), st.recursive(_SCALARS, lambda v: st.lists(v) | st.dictionaries(_KEYS, v), max_leaves=3))
def test_any_value_anywhere_is_read_or_refused(fault, value):
    try:
        [case] = cases(with_value_at(fault[0], value))
    except InputError as error:
        assert str(error).startswith("run.json: malformed warpwatch data")
    else:
        assert (case.time_ns, case.clock) == (5, "span")
