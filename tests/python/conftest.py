import pytest
from hypothesis import settings

from result_files import CONTEXT
from warpwatch.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module", params=["1", "2"], ids=["format1", "format2"])
def each_format(request):
    """Runs a module's tests once per format of the files that they build."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(CONTEXT, "warpwatch_format", request.param)
        yield request.param


@pytest.fixture
def warpwatch(capsys):
    """Runs the command, and gives its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
