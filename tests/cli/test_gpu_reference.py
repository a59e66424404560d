import pytest

from programs import REFERENCE_CASES, measure
from test_reference import EachPlace

pytestmark = pytest.mark.usefixtures("gpu")


class TestOnTheGpu(EachPlace):
    place = "gpu"


def test_a_reference_on_the_host_checks_work_in_place_and_as_a_graph():
    done = measure(REFERENCE_CASES, "mixed/in_place", "--passes=1")
    endings = ("", "_direct", "_graph")
    assert set(done.named("failed")) == {f"mixed/in_place/off{ending}" for ending in endings}
    assert set(done.rows) == {"mixed/in_place/plain", *(f"mixed/in_place/right{ending}" for ending in endings)}
