"""Taking a reply's own demonstration out of its program."""

import re
from collections.abc import Callable, Set

from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit, Source

_ENDS_OR_READS = re.compile(
    r"(?i)\b(?:_?exit|quit|die|abort|raise|throw|return|input|stdin|read_?line|gets|argv|done_testing|plan"
    r"|open|(?:unit|py)test\.main)\b"
)
_TEST_LIBRARY = re.compile(r"\b(?:assert|require)\b.*\b(?:assert|test)\b|\bassert\b")
_OWN_TESTS = re.compile(r"Test(?:Case|::Unit)|Minitest")


def without_demo(source: Source, wanted: Set[str]) -> list[str]:
    """Returns versions of the code without the top-level statements that try it out, read input or exit.

    `wanted` holds the names that the tests may expect. A variable that a function mentions may be a global
    one that it needs, or only share a name with a local one. So each version leaves out more than the one
    before. Line numbers stay the same.
    """

    def reads(loose: Declaration) -> bool:
        text = source.masked_text(loose)
        return "\n" not in text and _ENDS_OR_READS.search(text) is not None

    def calls_solution(loose: Declaration) -> bool:
        is_variable = loose.role is Role.VARIABLE
        return reads(loose) or (is_variable and not source.words_in(loose).isdisjoint(source.definitions))

    def calls_anything(loose: Declaration) -> bool:
        return calls_solution(loose) or loose.role is Role.STATEMENT or "(" in source.masked_text(loose)

    demo_tests = (lambda loose: False, reads, calls_solution, calls_anything)
    texts = (_without_statements(source, wanted, is_demo) for is_demo in demo_tests)
    return [text for text in dict.fromkeys(texts) if text != source.code]


def _without_statements(source: Source, wanted: Set[str], is_demo: Callable[[Declaration], bool]) -> str:
    solution = [declaration for declaration in source.declarations if _is_solution(declaration, source)]
    rest = [declaration for declaration in source.declarations if not _is_solution(declaration, source)]
    in_solution = {word for declaration in solution for word in source.words_in(declaration)}
    needed = in_solution | set(wanted)
    for declaration in reversed(rest):
        if not needed.isdisjoint(declaration.names):
            needed |= source.words_in(declaration)
    kept: set[str] = set()
    dropped: set[str] = set()
    edits = []
    for declaration in rest:
        words = source.words_in(declaration)
        is_test = bool(_TEST_LIBRARY.search(source.text(declaration))) and in_solution.isdisjoint(
            declaration.names
        )
        if declaration.role is Role.VARIABLE:
            is_dropped = needed.isdisjoint(declaration.names)
        else:
            calls_solution = not words.isdisjoint(source.definitions) and not _starts_with_variable(
                source.masked_text(declaration), kept
            )
            is_dropped = (
                calls_solution
                or declaration.is_definition
                or bool(_ENDS_OR_READS.search(source.masked_text(declaration)))
            )
        if (
            is_dropped
            or is_test
            or is_demo(declaration)
            or not dropped.isdisjoint(words - set(declaration.names))
        ):
            dropped.update(declaration.names)
            edits.append(
                Edit(declaration.start, declaration.end, "\n" * source.text(declaration).count("\n"))
            )
        else:
            kept.update(declaration.names)
    return source.edited(edits).code


def _starts_with_variable(statement: str, variables: Set[str]) -> bool:
    """Returns whether a statement starts with one of the variables, as one that fills a table does."""
    first = re.match(r"\W?(\w++)", statement)
    return first is not None and first[1] in variables


def _is_solution(declaration: Declaration, source: Source) -> bool:
    if declaration.is_loose:
        return "exports" in source.words_in(declaration)
    head = source.code[declaration.start : declaration.body.start] if declaration.body else ""
    return not (declaration.role is Role.TYPE and _OWN_TESTS.search(head))
