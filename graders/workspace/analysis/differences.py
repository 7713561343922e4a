"""Aligns two texts, to show them side by side or as a diff."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

_MAX_ALIGNED = 1500  # aligning can take quadratic time
_CONTEXT = 3


class DiffRow(NamedTuple):
    """One row of two texts side by side. A side is None if it has no line in this row."""

    a: str | None
    b: str | None


def side_by_side(a: str, b: str) -> Iterator[DiffRow]:
    first, second = a.rstrip().split("\n"), b.rstrip().split("\n")
    matcher = SequenceMatcher(None, first[:_MAX_ALIGNED], second[:_MAX_ALIGNED])
    stretches = [(first[a0:a1], second[b0:b1]) for _, a0, a1, b0, b1 in matcher.get_opcodes()]
    for stretch in (*stretches, (first[_MAX_ALIGNED:], second[_MAX_ALIGNED:])):
        yield from (DiffRow(*pair) for pair in zip_longest(*stretch))


class DiffLine(NamedTuple):
    sign: str
    """`+`, `-` or a space."""
    text: str
    number: int | None = None
    """The line's number in the new text, or None if the line was removed."""


def unified(before: str, after: str, wanted: Collection[int] = ()) -> Iterator[DiffLine | None]:
    """Yields the changed lines, and the `wanted` ones of the new text, with context. None marks a gap."""
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, after))
    lines = list(_every_line(old, new))
    marked = (index for index, line in enumerate(lines) if line.sign != " " or line.number in wanted)
    shown = {near for index in marked for near in range(index - _CONTEXT, index + _CONTEXT + 1)}
    for index, line in enumerate(lines):
        if index in shown:
            yield line
        elif index - 1 in shown and index:
            yield None


def _every_line(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    """Yields the whole diff. The shared start and end are set aside, so that a long file still aligns."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    matcher = SequenceMatcher(None, removed[:_MAX_ALIGNED], added[:_MAX_ALIGNED])
    inner = [(start + a, start + b, size) for a, b, size in matcher.get_matching_blocks() if size]
    old_place = new_place = 0
    for old_start, new_start, size in [(0, 0, start), *inner, (len(old) - end, len(new) - end, end)]:
        yield from (DiffLine("-", text) for text in old[old_place:old_start])
        old_place, first, new_place = old_start + size, new_place, new_start + size
        for index in range(first, new_place):
            yield DiffLine("+" if index < new_start else " ", new[index], index + 1)


def _shared_start(first: list[str], second: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
