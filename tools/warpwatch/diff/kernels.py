"""What differs between the kernels that a case launched before and after."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from warpwatch.results.model import Case, Kernel
from warpwatch.text import counted, joined, shortened

_MOST_CHANGES = 3
_LONGEST_NAME = 100

# In the order in which they are told. Each gives a kernel's value as text.
_ATTRIBUTES: dict[str, Callable[[Kernel], str]] = {
    "registers": lambda kernel: str(kernel.registers),
    "local memory (spills and stack)": lambda kernel: f"{kernel.local_bytes} B",
    "shared memory": lambda kernel: f"{kernel.shared_bytes} B",
    "occupancy": lambda kernel: f"{kernel.occupancy:.0%}",
    "grid": lambda kernel: _extent(kernel.grid),
    "block": lambda kernel: _extent(kernel.block),
    "launches": lambda kernel: str(kernel.launches),
}


def kernel_changes(before: Iterable[Case], after: Iterable[Case]) -> list[str]:
    """Each side is a case in several runs. Nothing is said unless both sides have recorded their kernels."""
    old, new = ([case.kernels for case in side if case.kernels] for side in (before, after))
    # A library that picks its kernels anew in each process differs from itself, and that is no change.
    if not old or not new or not set(old).isdisjoint(new):
        return []
    changes = list(filter(None, (_change(*pair) for pair in _pairs(old[-1], new[-1]))))
    more = len(changes) - _MOST_CHANGES
    return changes[:_MOST_CHANGES] + [f"changes in {counted(more, 'more kernel')}"] * (more > 0)


def _pairs(old: Sequence[Kernel], new: Sequence[Kernel]) -> Iterator[tuple[Kernel | None, Kernel | None]]:
    """The surest pairs first. None stands for a kernel that one side lacks."""
    likenesses: tuple[Callable[[Kernel], Hashable], ...] = (
        lambda kernel: kernel,
        lambda kernel: (kernel.name, kernel.grid, kernel.block),
        lambda kernel: kernel.name,
        lambda kernel: _name_and_arguments(kernel.name)[0],
    )
    for likeness in likenesses:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, kernel in enumerate(new):
            waiting[likeness(kernel)].append(index)
        taken, unpaired = set(), []
        for kernel in old:
            if alike := waiting[likeness(kernel)]:
                taken.add(alike[0])
                yield kernel, new[alike.popleft()]
            else:
                unpaired.append(kernel)
        old, new = unpaired, [kernel for index, kernel in enumerate(new) if index not in taken]
    if len(old) == len(new):  # as when a library has picked other kernels for the same steps
        yield from zip(old, new, strict=True)
    else:
        yield from ((None, kernel) for kernel in new)
        yield from ((kernel, None) for kernel in old)


def _change(old: Kernel | None, new: Kernel | None) -> str:
    if not old or not new:
        return "".join(f"{word} {_label(kernel)}" for word, kernel in (("adds", new), ("drops", old)) if kernel)
    values = ((title, text_of(old), text_of(new)) for title, text_of in _ATTRIBUTES.items())
    differences = ", ".join(f"{title} {before} → {after}" for title, before, after in values if before != after)
    old_label, new_label = _label(old), _label(new)
    if old_label != new_label:
        return joined(f"{old_label} → {new_label}", differences, by=": ")
    return f"{old_label}: {differences}" if differences else ""


def _label(kernel: Kernel) -> str:
    """With its template arguments only if they are short, which a library's are not."""
    bare, arguments = _name_and_arguments(kernel.name)
    return shortened(bare + arguments if len(arguments) <= 40 else bare, _LONGEST_NAME)


def _name_and_arguments(signature: str) -> tuple[str, str]:
    """`gemm` and `<float, 64>`, from `void lib::gemm<float, 64>(float*)`."""
    signature = signature.replace("(anonymous namespace)::", "")
    start, depth, arguments_at = 0, 0, None
    for token in re.finditer(r"::|[<>( ]", signature):
        text = token[0]
        if depth == 0 and text == "(":
            signature = signature[: token.start()]
            break
        if depth == 0 and text in ("::", " "):
            start, arguments_at = token.end(), None
        elif depth == 0 and text == "<":
            arguments_at = token.start()
        depth += (text == "<") - (text == ">")
    return signature[start:arguments_at], signature[arguments_at:] if arguments_at else ""


def _extent(sizes: tuple[int, ...]) -> str:
    return "×".join(map(str, sizes)).removesuffix("×1").removesuffix("×1")
