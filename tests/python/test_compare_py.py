"""How the build gets Google Benchmark's compare.py. The archive is a stand-in, on disk or on a local socket."""

import hashlib
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

MODULE = Path(__file__).parents[2] / "tools/cmake/compare_py.cmake"
PROJECT = f"""
cmake_minimum_required(VERSION 4.4)
project(user NONE)
include("{MODULE}")
add_compare_py(PYTHON "{sys.executable}" FOLDERS "${{INSTALLED}}" URL "${{URL}}" SHA256 ${{SHA256}} SECONDS 1)
"""
# It imports what the real one does.
SCRIPT = "import sys, numpy, scipy, gbench\nprint(gbench.ORIGIN, *sys.argv[1:])\nsys.exit(7)"

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="CMake is not installed")


def write_tools(folder, origin):
    (folder / "gbench").mkdir(parents=True)
    (folder / "gbench/__init__.py").write_text(f"ORIGIN = {origin!r}")
    (folder / "compare.py").write_text(SCRIPT)


class Build:
    def __init__(self, root):
        self.root, self.folder, self.installed = root, root / "my build", root / "installed tools"
        (root / "CMakeLists.txt").write_text(PROJECT)
        write_tools(root / "source/benchmark-1.9.5/tools", "fetched")
        self.archive = Path(shutil.make_archive(root / "v1.9.5", "gztar", root / "source", "benchmark-1.9.5"))
        self.sha256 = hashlib.sha256(self.archive.read_bytes()).hexdigest()

    def configure(self, **settings):
        """The lines that it prints about compare.py."""
        settings = {"URL": self.archive.as_uri(), "SHA256": self.sha256, "INSTALLED": self.installed} | settings
        flags = [f"-D{name}={value}" for name, value in settings.items()]
        done = subprocess.run(["cmake", "-S", self.root, "-B", self.folder, *flags], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return [line for line in done.stdout.splitlines() if "compare.py" in line]

    def compare(self):
        done = subprocess.run([self.folder / "bin/compare.py", "a b", "c"], capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    def says_how_to_get_it(self):
        status, said = self.compare()
        return (status, said.count("\n")) == (2, 1) and f"run `cmake {self.folder}` when online" in said


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    return Build(tmp_path)


def test_it_is_fetched_once_and_gets_the_arguments_and_gives_the_status(build):
    assert build.configure() == [f"-- Fetched compare.py from {build.archive.as_uri()}"]
    build.archive.unlink()
    assert build.configure() == []
    assert build.compare() == (7, "fetched a b c\n")


def test_an_installed_one_needs_no_download(build):
    write_tools(build.installed, "installed")
    assert build.configure() == []
    assert build.compare() == (7, "installed a b c\n")


def test_offline_the_build_goes_on_and_the_next_configure_tries_again(build):
    [line] = build.configure(URL=(build.root / "absent").as_uri())
    assert "Going on without compare.py" in line
    assert build.says_how_to_get_it()
    build.configure()
    assert build.compare() == (7, "fetched a b c\n")


def test_a_server_that_never_answers_is_given_up(build):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        [line] = build.configure(URL=f"http://127.0.0.1:{silent.getsockname()[1]}/v1.9.5.tar.gz")
    assert "Timeout" in line
    assert build.says_how_to_get_it()


def test_a_download_with_another_hash_is_neither_kept_nor_run(build):
    build.archive.write_text("<html>Sign in to this network</html>")
    [line] = build.configure()
    assert "wrong SHA-256" in line
    assert not list(build.folder.glob("benchmark-tools*"))
    assert build.says_how_to_get_it()


def test_a_disconnected_build_downloads_nothing_and_finds_a_package_installed_later(build):
    [line] = build.configure(FETCHCONTENT_FULLY_DISCONNECTED="ON")
    assert "FETCHCONTENT_FULLY_DISCONNECTED" in line
    assert build.says_how_to_get_it()
    write_tools(build.installed, "installed")
    assert build.compare() == (7, "installed a b c\n")
