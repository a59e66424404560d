"""A group's reference variant. test_gpu_reference.py runs the tests of `EachPlace` on the GPU."""

import os

import pytest

from programs import REFERENCE_CASES, measure

TYPES = ("f32", "f16", "bf16")


class EachPlace:
    place = ""

    def measure(self, variants, *flags):
        return measure(REFERENCE_CASES, f"{self.place}/scale/({variants})/", "--passes=1", *flags)

    def test_rounding_and_a_given_tolerance_pass(self):
        done = self.measure("rounded|excused|within")
        assert (done.status, len(done.rows)) == (0, 3 * len(TYPES)), done.stderr
        assert not any("unchecked" in row["label"] for row in done.rows.values())

    @pytest.mark.parametrize(
        ("variant", "message"),
        [
            ("zeros", "output 1 is not the reference's: element"),
            ("off", "output 1 is not the reference's: element"),
            ("short", "nan, not"),
            ("silent", "the variant has 0 outputs and the reference has 1"),
        ],
    )
    def test_a_wrong_output_fails(self, variant, message):
        done = self.measure(variant)
        assert (done.status, done.rows) == (1, {})
        assert [message in each for each in done.named("failed").values()] == [True] * len(TYPES)

    def test_it_runs_once_for_each_shape(self):
        done = self.measure("rounded|excused", "--axis=type=f16", "--axis=n=10,20", "--axis=setting=1,2,3")
        assert (done.status, len(done.rows)) == (0, 12), done.stderr
        assert [line for line in done.stderr.splitlines() if "plain at" in line] == ["plain at 10", "plain at 20"]

    def test_it_has_no_tunable(self):
        assert list(self.measure("plain", "--axis=type=f16").rows) == [f"{self.place}/scale/plain/type:f16/n:1000"]

    def test_its_failure_is_named(self):
        [message] = self.measure("rounded", "--axis=type=f16", "--axis=n=1").named("failed").values()
        assert message == 'its reference "plain" failed: no luck'

    def test_a_crash_may_be_its_own(self):
        [message] = self.measure("rounded", "--axis=type=f16", "--axis=n=3").named("failed").values()
        assert 'its reference "plain" runs first' in message

    @pytest.mark.parametrize(
        ("variant", "flags", "cause"),
        [
            ("wide", [], "has no case of this shape and type"),
            ("off", ["--axis=type=f16", "--axis=n=2"], "is unsupported: too small"),
        ],
    )
    def test_a_case_that_it_lacks_is_marked(self, variant, flags, cause):
        [row] = self.measure(variant, *flags).rows.values()
        assert {"name": "unchecked", "cause": f"the reference {cause}"} in row["warpwatch"]["marks"]


class TestOnTheHost(EachPlace):
    place = "host"


def test_a_mask_s_large_numbers_do_not_loosen_the_check():
    assert list(measure(REFERENCE_CASES, "host/masked", "--passes=1").named("failed")) == ["host/masked/off"]


def test_the_reference_s_settings_do_not_reach_the_case():
    [row] = measure(REFERENCE_CASES, "host/masked/right", "--passes=1").rows.values()
    assert row["cores"] == len(os.sched_getaffinity(0))
