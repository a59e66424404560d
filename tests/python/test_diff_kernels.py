"""diff says what differs between the kernels of a case that has changed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from result_files import row_of_passes, write_results
from warpwatch.diff.kernels import _name_and_arguments, _pairs
from warpwatch.results.model import Kernel

pytestmark = pytest.mark.usefixtures("in_scratch_folder")
USUAL = Kernel("void lib::gemm<float, 64u>(float const*, lib::Shape)", 1, (8, 4, 1), (256, 1, 1), 64, 8192, 0, 0.5)
OTHER = USUAL._replace(name="reduce(float*)")


def write(path, kernels, time):
    row = row_of_passes("k/v", [time] * 3, label="device")
    row["warpwatch"]["kernels"] = [kernel._asdict() for kernel in kernels]
    write_results(path, [row])


@pytest.fixture
def note(diff, tmp_path):
    def run(before, after, factor=2):
        write(tmp_path / "before.json", before, 1e5)
        write(tmp_path / "after.json", after, 1e5 * factor)
        return diff()[1]["k/v"]["note"]

    return run


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (
            [USUAL._replace(registers=168, occupancy=0.1875)],
            "gemm<float, 64u>: registers 64 → 168, occupancy 50% → 19%",
        ),
        ([USUAL._replace(local_bytes=96)], "gemm<float, 64u>: local memory (spills and stack) 0 B → 96 B"),
        ([USUAL._replace(grid=(32, 1, 1), launches=2)], "gemm<float, 64u>: grid 8×4 → 32, launches 1 → 2"),
        ([OTHER], "gemm<float, 64u> → reduce"),
        ([OTHER, USUAL], "adds reduce"),
        ([OTHER, USUAL._replace(name="gemm<half>()")], "gemm<float, 64u> → gemm<half>; adds reduce"),
        ([USUAL._replace(name=USUAL.name.replace("lib", "lib_v2"))], ""),
        ([USUAL], ""),
        ([], ""),
    ],
)
def test_the_note(note, after, expected):
    assert note([USUAL], after) == expected


def test_an_unchanged_time_gets_no_note(note):
    assert note([USUAL], [OTHER], factor=1) == ""


def test_many_changes_are_counted(note):
    kernels = [USUAL._replace(name=f"k{number}") for number in range(50)]
    assert note([USUAL, *kernels], [USUAL]) == "drops k0; drops k1; drops k2; changes in 47 more kernels"


def test_kernels_that_vary_from_run_to_run_are_no_change(diff, tmp_path):
    for side, time, order in (("before", 1e5, (USUAL, OTHER)), ("after", 2e5, (OTHER, USUAL))):
        for run, kernel in enumerate(order):
            write(tmp_path / f"{side}/{run}.json", [kernel], time)
    assert diff(sides=("before", "after"))[1]["k/v"]["note"] == ""


@pytest.mark.parametrize("fields", [{"name": 1}, {"grid": 4}, {"block": ["a"]}, {"occupancy": None}])
def test_a_malformed_kernel_is_refused(warpwatch, tmp_path, fields):
    write(tmp_path / "run.json", [USUAL._replace(**fields)], 1e5)
    status, _, errors = warpwatch("diff", "run.json", "run.json")
    assert (status, f'"{next(iter(fields))}"' in errors) == (2, True)


@pytest.mark.parametrize(
    ("signature", "parts"),
    [
        ("nvjet_hsh_128x64_NNT", ("nvjet_hsh_128x64_NNT", "")),
        ("(anonymous namespace)::busy(float*)", ("busy", "")),
        ("void a::B<int>::run<c::D<(E)1>, void (*)(int)>(F<int>)", ("run", "<c::D<(E)1>, void (*)(int)>")),
        ("std::enable_if<!(false), void>::type internal::gemvx::kernel<int>(P)", ("kernel", "<int>")),
    ],
)
def test_a_signature_is_cut_to_its_name(signature, parts):
    assert _name_and_arguments(signature) == parts


KERNELS = st.lists(
    st.builds(USUAL._replace, name=st.text("ab<>(): ", max_size=6), registers=st.integers(1, 2)), max_size=8
)


@given(KERNELS, KERNELS)
def test_each_kernel_is_in_one_pair(before, after):
    pairs = list(_pairs(before, after))
    assert sorted(old for old, _ in pairs if old) == sorted(before)
    assert sorted(new for _, new in pairs if new) == sorted(after)
