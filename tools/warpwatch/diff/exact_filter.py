"""Selects cases by their names, through Google Benchmark's regular expression."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

# std::regex gives up at 100,000 states, about one per character, and Linux at 128 KiB per argument.
_MAX_FILTER_BYTES = 60_000


def batches(names: Sequence[str]) -> Iterator[Sequence[str]]:
    """The names, in parts that each fit one filter."""
    if not names:
        return
    if len(os.fsencode(exact_filter(names))) <= _MAX_FILTER_BYTES or len(names) == 1:
        yield names
        return
    yield from batches(names[: len(names) // 2])
    yield from batches(names[len(names) // 2 :])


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
