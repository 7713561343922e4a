"""Taking an expression apart by its brackets and operators, in any language."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from graders.syntax.outline import Span
from graders.syntax.source import Source

LONGEST = 4000
"""A statement is read up to this many characters."""
_BRACKET = re.compile(r"[()\[\]{}]")
_TYPE_ARGUMENTS = re.compile(r"(?<=[\w:])<\w[\w :,.<>?]{0,200}>(?=[({:])")
_END = re.compile(r";|(?<![,\\=&|+.(])\n(?!\s*+(?:\.|&&|\|\||[=!]=))")


def flattened(masked: str) -> str:
    """Returns the code with everything inside brackets blanked.

    A bracket that closes nothing becomes a `;`.
    """
    pieces, position, depth = [], 0, 0
    for bracket in _BRACKET.finditer(masked):
        before, position = masked[position : bracket.start()], bracket.end()
        pieces.append(" " * len(before) if depth else before)
        if bracket[0] in "([{":
            pieces.append(" " if depth else bracket[0])
            depth += 1
        elif depth:
            depth -= 1
            pieces.append(" " if depth else bracket[0])
        else:
            pieces.append(";")
    rest = masked[position:]
    return "".join(pieces) + (" " * len(rest) if depth else rest)


def leaves_a_bracket(masked: str) -> bool:
    """Returns whether the code closes a bracket that it has not opened."""
    return ";" in flattened(masked.replace(";", " "))


@dataclass(frozen=True)
class Expression:
    """A stretch of code."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.code[self.start : self.end]

    @property
    def masked(self) -> str:
        return self.source.masked[self.start : self.end]

    @cached_property
    def flat(self) -> str:
        """Returns the masked text, with everything inside brackets, type arguments and literals blanked."""
        flat = flattened(self.masked)
        for start, end in self.literals:
            before, after = flat[: start - self.start], flat[end - self.start :]
            flat = before + flat[len(before) : end - self.start].replace("\n", " ") + after
        return _TYPE_ARGUMENTS.sub(lambda match: "_" * len(match[0]), flat)

    @property
    def literals(self) -> Sequence[Span]:
        return self._within(self.source.literals)

    @property
    def is_interpolated(self) -> bool:
        return bool(self._within(self.source.interpolations))

    def part(self, start: int, end: int | None = None) -> "Expression":
        """Returns a part of the expression without the white space around it.

        Offsets count from its own start.
        """
        text = self.masked[start:end]
        first = self.start + start + len(text) - len(text.lstrip())
        return Expression(self.source, first, first + len(text.strip()))

    def match(self, pattern: str) -> "dict[str, Expression] | None":
        """Returns the named groups of a pattern that matches all of its flat text."""
        match = re.fullmatch(pattern, self.flat, re.DOTALL)
        if match is None:
            return None
        return {
            name: self.part(*match.span(name)) for name, text in match.groupdict().items() if text is not None
        }

    def split(self, separator: str = ",") -> list["Expression"]:
        """Splits the expression at the separators that are outside all brackets and literals."""
        flat = re.sub(r"(?<=[(\[{]) ++", lambda match: "_" * len(match[0]), self.flat)
        for start, end in self.literals:
            flat = flat[: start - self.start] + '"' * (end - start) + flat[end - self.start :]
        cuts = [0, *(place for match in re.finditer(separator, flat) for place in match.span()), len(flat)]
        parts = (self.part(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True))
        return [part for part in parts if part.start < part.end]

    def unwrapped(self) -> "Expression":
        """Returns the expression without the parentheses around all of it, up to five pairs."""
        inner = self
        for _ in range(5):
            if not (match := inner.match(r"\((?P<inside> *+)\)")):
                break
            inner = match["inside"]
        return inner

    def _within(self, spans: Sequence[Span]) -> Sequence[Span]:
        within = spans[bisect_left(spans, Span(self.start, 0)) : bisect_left(spans, Span(self.end, 0))]
        return [span for span in within if span.end <= self.end]


def statement_at(source: Source, start: int) -> Expression:
    """Returns the code from an offset to the end of its statement.

    It is empty if the statement is too long.
    """
    for size in (200, LONGEST):
        rest = Expression(source, start, min(start + size, len(source.code)))
        end = _END.search(rest.flat)
        if rest.end == len(source.code) or (end and rest.flat[end.end() :].strip()):
            return rest.part(0, end.start() if end else None)
    return Expression(source, start, start)
