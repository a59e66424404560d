import pytest
from hypothesis import given
from hypothesis import strategies as st

from warpwatch.results.names import parse_name, settings_of


@pytest.mark.parametrize(
    ("name", "group", "variant", "axes"),
    [
        ("speedup/kernel/tuned/n:1024/cold:1/manual_time", "speedup/kernel", "tuned", {"n": 1024, "cold": 1}),
        ("events/call/record/manual_time", "events/call", "record", {}),
        ("BM_copy/8/-64/real_time/threads:4", "", "BM_copy", {"arg1": 8, "arg2": -64, "threads": 4}),
        ("BM_sort<std::map<int, 3>>/8/min_time:0.100/repeats:3", "", "BM_sort<std::map<int, 3>>", {"arg1": 8}),
        ("Fixture/a test/load:0.5/iterations:10/process_time", "Fixture", "a test", {"load": 0.5}),
        ("BM_gemm/type:half/m:8/m:16", "BM_gemm", "type:half", {"m": 8, "m2": 16}),
        ("42", "", "42", {}),
    ],
)
def test_a_name_gives_its_group_variant_and_axes(name, group, variant, axes):
    assert parse_name(name) == (group, variant, axes)


@given(
    st.lists(st.from_regex(r"[A-Z][\w<>, ]{0,8}", fullmatch=True), min_size=1, max_size=3),
    st.dictionaries(st.from_regex(r"[a-h]{1,5}", fullmatch=True), st.integers(-(2**63), 2**63), max_size=4),
    st.lists(st.sampled_from(["manual_time", "min_time:0.500", "repeats:2"]), unique=True),
)
def test_a_name_comes_apart_as_it_was_put_together(words, axes, settings):
    name = "/".join([*words, *(f"{axis}:{value}" for axis, value in axes.items()), *settings])
    assert parse_name(name) == ("/".join(words[:-1]), words[-1], axes)
    assert settings_of(name) == settings
