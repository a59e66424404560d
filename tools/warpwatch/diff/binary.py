"""Runs one benchmark binary: warpwatch's, one built on its library, or any of Google Benchmark's."""

import os
import re
import signal
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from warpwatch.errors import InputError
from warpwatch.results.model import Results
from warpwatch.results.result_file import read_results

_CASE_FAILED, _BAD_FLAG, _NO_GPU = 1, 2, 3
# std::regex gives up at 100,000 states, about one per character, and Linux at 128 KiB per argument.
_MAX_FILTER_BYTES = 60_000


def is_binary(path: Path) -> bool:
    """Judged by content: downloaded artefacts lose their execute bit, and files on a Windows share all have it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4).startswith((b"\x7fELF", b"#!"))


class Binary:
    def __init__(self, path: Path, flags: Sequence[str]) -> None:
        self.path = path
        self._flags = flags
        listing = self._execute("--benchmark_filter=.", "--benchmark_list_tests=true", stdout=subprocess.PIPE)
        if listing.returncode != 0:
            raise InputError(f"{path}: cannot list its cases: {_how_it_ended(listing)}")
        self.names = list(dict.fromkeys(filter(None, os.fsdecode(listing.stdout).split("\n"))))
        if not self.names:
            raise InputError(f"{path}: it lists no cases; is it a Google Benchmark binary?")

    def batches(self, names: Sequence[str]) -> Iterator[Sequence[str]]:
        """The names, in as few parts as the length of a filter allows."""
        start = size = 0
        for index, name in enumerate(names if len(names) < len(self.names) else ()):
            length = len(os.fsencode(exact_filter([name])))
            if size and size + length > _MAX_FILTER_BYTES:
                yield names[start:index]
                start, size = index, 0
            size += length
        if names:
            yield names[start:]

    def run(self, names: Sequence[str], output: Path) -> tuple[Results, str | None]:
        """One fresh process. If it crashed, also says how, and the cases that left no result count as failed."""
        pattern = "." if len(names) == len(self.names) else exact_filter(names)
        process = self._execute(
            f"--benchmark_filter={pattern}", f"--benchmark_out={output}", "--benchmark_out_format=json"
        )
        if process.returncode in (_BAD_FLAG, _NO_GPU):
            raise InputError(f"{self.path}: {_how_it_ended(process)}")
        try:
            results = read_results(output if output.exists() else output.with_suffix(".partial.json"))
        except InputError:
            results = Results(output)
            crash = f"no readable results: {_how_it_ended(process)}"
        else:
            if process.returncode == 0 or (process.returncode == _CASE_FAILED and results.failed):
                return results, None
            crash = _how_it_ended(process)
        reported = {*results.cases, *results.failed, *results.unsupported}
        lost = [name for name in names if name not in reported] or names
        return replace(results, failed=dict.fromkeys(lost, crash) | results.failed), crash

    def _execute(self, *flags: str, stdout: int = subprocess.DEVNULL) -> subprocess.CompletedProcess[bytes]:
        # With this variable set, even listing the cases would empty the file that it names.
        environment = {key: value for key, value in os.environ.items() if key != "BENCHMARK_OUT"}
        command = [str(self.path.absolute()), *self._flags, *flags]
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, env=environment)


def exact_filter(names: Sequence[str]) -> str:
    """A POSIX regular expression for just these names."""
    return "^" + _any_of([[*map(_escape, re.split("(?=/)", name)), "$"] for name in names])


def _any_of(paths: list[list[str]]) -> str:
    """Writes each shared prefix once: std::regex takes seconds to compile a flat list of a thousand names."""
    tails = defaultdict(list)
    for first, *rest in paths:
        tails[first].append(rest)
    branches = [first if first == "$" else first + _any_of(rests) for first, rests in tails.items()]
    return branches[0] if len(branches) == 1 else f"({'|'.join(branches)})"


def _escape(name: str) -> str:
    """Only POSIX's special characters: `re.escape` adds escapes that std::regex refuses."""
    return re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", name)


def _how_it_ended(process: subprocess.CompletedProcess[bytes]) -> str:
    status = process.returncode
    ending = f"died of signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
    last_line = process.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
    return f"the process {ending}" + (f"; its last message: {last_line}" if last_line else "")
