"""Starts one benchmark binary: warpwatch's, one built on its library, or any of Google Benchmark's."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from socket import socket

from warpwatch.diff.child import Child, wait_for
from warpwatch.diff.exact_filter import exact_filter
from warpwatch.errors import InputError
from warpwatch.results.model import Results
from warpwatch.results.result_file import read_results

_CASE_FAILED, _BAD_FLAG, _NO_GPU = 1, 2, 3
_LISTING = ("--benchmark_filter=.", "--benchmark_list_tests=true")
_TURNS_PROTOCOL = "warpwatch turns 1"
# A binary that times out its own cases gets this much longer, so that it can name the one that hung.
_GRACE_SECONDS = 5


def is_binary(path: Path) -> bool:
    """Judged by content: downloaded artefacts lose their execute bit, and files on a Windows share all have it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"\x7fELF", b"#!"))


def read_what_is_left(output: Path) -> Results | None:
    try:
        return read_results(output if output.exists() else output.with_suffix(".partial.json"))
    except InputError:
        return None


class Binary:
    def __init__(self, path: Path, flags: Sequence[str], timeout: float) -> None:
        self.path = path
        self._flags = flags
        self._timeout = timeout
        lines, fault = self._list()
        if fault:
            raise InputError(f"{path}: cannot list its cases: {fault}")
        self.names = list(dict.fromkeys(lines))
        if not self.names:
            raise InputError(f"{path}: it lists no cases; is it a Google Benchmark binary?")
        lines, _ = self._list("--diff-list")  # an older or a plain binary refuses this flag, or ignores it
        self._has_passes = _TURNS_PROTOCOL in lines
        self.can_take_turns = frozenset(lines if self._has_passes else ())

    def has_only(self, names: Sequence[str]) -> bool:
        """Whether these names of its cases are all of them, and so need no filter."""
        return len(names) == len(self.names)

    def start(
        self, names: Sequence[str], output: Path, flags: Sequence[str], turns: tuple[str, socket] | None = None
    ) -> Child:
        """Only a binary that has passes gets `flags`. `turns` is this side's role and its end of a socket."""
        command = [str(self.path.absolute()), *self._flags]
        if self._has_passes:
            users = {flag.partition("=")[0] for flag in self._flags}
            ours = ["--diff-heartbeat", f"--timeout={self._timeout}", *flags]
            command += [flag for flag in ours if flag.partition("=")[0] not in users]
        if turns:
            command.append(f"--diff-turns={turns[0]}:{turns[1].fileno()}")
        command.append(f"--benchmark_filter={'.' if self.has_only(names) else exact_filter(names)}")
        command += [f"--benchmark_out={output}", "--benchmark_out_format=json"]
        return Child(command, self._timeout + _GRACE_SECONDS * self._has_passes, turns[1] if turns else None)

    def results_of(
        self, child: Child, names: Sequence[str], output: Path, results: Results | None
    ) -> tuple[Results, str | None]:
        """`results` is what the process left. If it crashed or hung, this says how, and fails the cases it lost."""
        if child.status == _BAD_FLAG or (child.status == _NO_GPU and not (results and results.no_turns)):
            raise InputError(f"{self.path}: {child.how_it_ended()}")
        if results is None:
            crash = child.how_it_ended() if child.timed_out else f"no readable results: {child.how_it_ended()}"
            return Results(output, failed=dict.fromkeys(names, crash)), crash
        if child.status in (0, _NO_GPU) or (child.status == _CASE_FAILED and results.failed and results.is_complete):
            return results, None
        crash = child.how_it_ended()
        reported = {*results.cases, *results.failed, *results.unsupported, *results.no_turns}
        lost = [name for name in names if name not in reported] or ([] if results.failed else names)
        return replace(results, failed=dict.fromkeys(lost, crash) | results.failed), crash

    def _list(self, *flags: str) -> tuple[list[str], str | None]:
        command = [str(self.path.absolute()), *self._flags, *flags, *_LISTING]
        with Child(command, self._timeout + _GRACE_SECONDS) as child:
            wait_for(child)
            return child.lines(), None if child.status == 0 else child.how_it_ended()
