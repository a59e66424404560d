"""A process that diff has started. It cannot hang diff, and does not outlive it."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from socket import SHUT_RDWR, socket
from tempfile import TemporaryFile
from typing import IO, NoReturn, Self

_SLICE_SECONDS = 0.01
_SECONDS_TO_END = 5


class Child:
    def __init__(self, command: Sequence[str], patience: float, link: socket | None = None) -> None:
        """It counts as hung once it has printed nothing for `patience` seconds. It inherits the socket `link`."""
        self.timed_out = False
        self._patience = patience
        self._link = link
        self._silence = self._printed = 0.0
        self._stdout, self._stderr = TemporaryFile(), TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        # With this variable set, even listing the cases would empty the file that it names.
        environment = {key: value for key, value in os.environ.items() if key != "BENCHMARK_OUT"}
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=self._stdout,
            stderr=self._stderr,
            env=environment,
            pass_fds=[link.fileno()] if link else [],
            start_new_session=True,  # so that one signal also ends what a wrapper script has started
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
        self._stdout.close()
        self._stderr.close()

    @property
    def status(self) -> int | None:
        return self._process.poll()

    def lines(self) -> list[str]:
        return list(filter(None, os.fsdecode(_content(self._stdout)).split("\n")))

    def how_it_ended(self) -> str:
        status = self.status or 0
        if self.timed_out:
            return (
                f"timed out: the process printed nothing for {self._patience:g} s; if it is only slow, raise --timeout"
            )
        ending = (
            f"died of signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exited with status {status}"
        )
        last_line = _content(self._stderr).decode(errors="replace").strip().rpartition("\n")[2][:200]
        return f"the process {ending}" + (f"; its last message: {last_line}" if last_line else "")

    def note_waiting(self, seconds: float) -> None:
        printed = sum(os.fstat(file.fileno()).st_size for file in (self._stdout, self._stderr))
        self._silence = 0 if printed > self._printed else self._silence + seconds
        self._printed = printed
        if self._silence > self._patience and self.status is None:
            self.timed_out = True
            self._end()
        if self._link and self.status is not None:
            # Closing would not tell the other end, if something that the child has started holds the socket too.
            self._link.shutdown(SHUT_RDWR)
            self._link = None

    def _end(self) -> None:
        """First politely, so that a warpwatch binary ends its own workers and keeps its finished rows."""
        with suppress(ProcessLookupError):
            try:
                os.killpg(self._process.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_SECONDS_TO_END)
            finally:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def wait_for(*children: Child) -> None:
    """It counts slices, not the time on a clock, so that a spell suspended by Ctrl-Z does not end in a time-out."""
    while any(child.status is None for child in children):
        time.sleep(_SLICE_SECONDS)
        for child in children:
            child.note_waiting(_SLICE_SECONDS)


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """Makes SIGTERM and SIGHUP unwind the stack, as Ctrl-C does, so that children and temporary files go too."""

    def unwind(number: int, _: object) -> NoReturn:
        raise SystemExit(128 + number)

    handled = [number for number in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(number) is signal.SIG_DFL]
    for number in handled:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _content(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()
