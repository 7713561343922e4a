"""Finding the tests that a file declares, and finding them again in a framework's report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from graders.judges.cheats.checks import MOST_CHECKS
from graders.syntax.expressions import Expression
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Source

_BLOCK = re.compile(r"(?<![\w.$])(?:it|test|specify)(?:\.concurrent)?(?:(?P<table>\.each\()|(?=[( ]\s*+\"))")
_TITLE = re.compile(r"[( ]\s*+(?P<text>\"[^\"]*+\")\s*+(?P<more>[+.%])?")
_FILLED_IN = re.compile(r"[#$]\{(?:[^{}]*+|.*)\}|%[\w#%]|\$[\w.#]++|\\(?:u\{?\w++\}?|x\w\w|.)|\s{2,}|\n")
"""Matches the parts of a test's title that a report may show differently, such as placeholders."""
_LONGEST_TITLE = 200


@dataclass(frozen=True)
class DeclaredTest:
    title: str
    pieces: tuple[str, ...]
    """The texts that the test's name in a report must contain, in order. Anything may stand between them."""
    text: Expression
    """The test's whole source, with its decorators or annotations."""

    def is_named(self, reported: str) -> bool:
        return self.pieces[0] in reported and self._pattern.match(reported) is not None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pieces = list(map(re.escape, self.pieces))
        pieces[0] = pieces[0] and rf"(?<![A-Za-z0-9]){pieces[0]}"
        pieces[-1] = pieces[-1] and rf"{pieces[-1]}(?!\w)"
        return re.compile("".join(f"(?>.*?{piece})" for piece in pieces), re.DOTALL)


def declared_tests(source: Source) -> list[DeclaredTest]:
    """Returns the tests that a file declares.

    Those are its blocks such as `it("adds", ...)`, or else its functions that are named or marked as tests.
    """
    blocks = list(islice(_blocks(source), MOST_CHECKS))
    return blocks or list(islice(_functions(source, source.declarations), MOST_CHECKS))


def unreported(declared: Iterable[DeclaredTest], reported: Sequence[str]) -> list[DeclaredTest]:
    """Returns the declared tests that a report lacks.

    Each reported name accounts for one test only: the one with the longest title that fits.
    """
    unmatched, absent = list(reported), []
    for test in sorted(declared, key=lambda test: (len(test.pieces) > 1, -len("".join(test.pieces)))):
        if (name := next(filter(test.is_named, unmatched), None)) is None:
            absent.append(test)
        else:
            unmatched.remove(name)
    return absent


def _blocks(source: Source) -> Iterator[DeclaredTest]:
    heads = list(islice(_BLOCK.finditer(source.masked), MOST_CHECKS + 1))
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        call = source.closing(head.end() - 1) + 1 if head["table"] else head.end()
        if title := _TITLE.match(source.masked, call):
            text = source.code[title.start("text") + 1 : title.end("text") - 1]
            pieces = _FILLED_IN.split(text[:_LONGEST_TITLE].strip())
            if len(text) > _LONGEST_TITLE:
                pieces = [re.split(r"[#$%\\]", pieces[0])[0], ""]
            end = following.start() if following else len(source.code)
            whole = Expression(source, head.start(), end)
            yield DeclaredTest(
                text[:_LONGEST_TITLE], (*pieces, "") if title["more"] else tuple(pieces), whole
            )


def _functions(source: Source, declarations: Sequence[Declaration]) -> Iterator[DeclaredTest]:
    # A later declaration replaces an earlier one of the same name.
    for declaration in {declaration.name: declaration for declaration in declarations}.values():
        if declaration.role is Role.FUNCTION and declaration.body:
            start = _with_annotations(source, declaration)
            head = source.masked[start : declaration.body.start]
            is_marked = re.search(r"@\w*Test\b|#\[Test\]", head) is not None
            is_helper = "fixture" in head or re.search(r"\b(?:private|protected|static)\b", head)
            if is_marked or (declaration.name.startswith("test") and not is_helper):
                yield DeclaredTest(
                    declaration.name, (declaration.name,), Expression(source, start, declaration.end)
                )
        elif (
            declaration.role is Role.NAMESPACE
            or "Test" in source.masked[declaration.start : declaration.end].partition("\n")[0]
        ):
            yield from _functions(source, declaration.members)


def _with_annotations(source: Source, function: Declaration) -> int:
    """Returns where a function starts, including the comment above it, in which PHPUnit reads annotations."""
    above = (span for span in reversed(source.comments) if span.end <= function.start)
    comment = next(above, None)
    return (
        comment.start if comment and not source.code[comment.end : function.start].strip() else function.start
    )
