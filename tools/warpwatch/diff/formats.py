"""Sends a comparison to the writer of each format. Each is imported only when it is used."""

import os
import sys

from warpwatch.diff.to_json import to_json
from warpwatch.diff.to_markdown import to_markdown
from warpwatch.diff.verdicts import Comparison
from warpwatch.errors import InputError

TEXT_FORMATS = ("terminal", "markdown", "json")
FILE_FORMATS = (".md", ".json", ".png", ".svg", ".pdf")


def print_comparison(comparison: Comparison, text_format: str, list_all: bool) -> None:
    if text_format == "terminal":
        from warpwatch.diff.to_terminal import to_terminal

        text = to_terminal(comparison, list_all)
    else:
        text = to_json(comparison) if text_format == "json" else to_markdown(comparison, list_all)
    try:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would flush again at exit, and replace the verdict with a status of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write to standard output: {error.strerror}") from error


def render_file(comparison: Comparison, suffix: str, list_all: bool) -> bytes:
    if suffix == ".md":
        return to_markdown(comparison, list_all).encode()
    if suffix == ".json":
        return to_json(comparison).encode()

    from warpwatch.diff.to_figure import to_figure

    return to_figure(comparison, suffix.removeprefix("."))
