import pytest
from hypothesis import given
from hypothesis import strategies as st

from warpwatch import units


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (units.format_time(999.4), "999 ns"),
        (units.format_time(999.6), "1 µs"),
        (units.format_time(-1234), "-1.23 µs"),
        (units.format_bytes(50 << 20), "50 MiB"),
        (units.format_bandwidth(3.352e12), "3.35 TB/s"),
        (units.format_ratio(1234.5678), "1,235×"),
        (units.format_count((1 << 20) + 1), "1,048,577"),
        (units.format_axes({"n": 1024, "work": 1024}), "n = 2¹⁰, work = 1,024"),
        (units.format_axes({"n": "large", "load": 0.5}), "n = large, load = 0.5"),
    ],
)
def test_numbers_read_well(text, expected):
    assert text == expected


@given(st.floats(1e-3, 1e13))
def test_a_formatted_time_is_right_to_three_digits(nanoseconds):
    number, unit = units.format_time(nanoseconds).split()
    scale = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}[unit]
    assert float(number.replace(",", "")) * scale == pytest.approx(nanoseconds, rel=0.005)
