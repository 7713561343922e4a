"""Keeping a reply's own tests and names out of the way of the tests that judge it."""

import re
from collections.abc import Iterable

from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.outline import Declaration, Role, Span
from graders.syntax.source import Edit, Source

_CLOSERS = re.compile(r"[\s}]*\}")


def blanked(source: Source, parts: Iterable[Declaration | Span]) -> Source:
    """Returns the code without these parts. Line numbers stay the same."""
    return source.edited(Edit(part.start, part.end, "\n" * source.text(part).count("\n")) for part in parts)


def with_closers_moved(pair: Pair) -> Pair:
    """Moves any closing braces from the start of the tests to the end of the solution.

    Tests may begin with the braces that the solution leaves open, as MultiPL-E's do.
    """
    solution, tests = pair
    if (closers := _CLOSERS.match(tests.code)) is None:
        return pair
    closed = f"{solution.code.rstrip()}\n{closers[0]}\n" if solution.open_brackets > 0 else solution.code
    return Pair(solution.with_code(closed), tests.with_code(tests.code[closers.end() :]))


def with_helpers_renamed(pair: Pair) -> Source:
    """Returns the tests, with each function renamed whose name the solution uses too."""
    solution, tests = pair
    # Go allows any number of functions named `init`.
    for name in _functions(solution) & _functions(tests) - {"init"}:
        tests = tests.replacing(rf"(?<![\w.])(?<!::)(?<!->){re.escape(name)}\b", f"{name}_of_tests")
    return tests


def _functions(source: Source) -> set[str]:
    return {
        declaration.name
        for declaration in source.declarations
        if declaration.role is Role.FUNCTION and declaration.body and not declaration.owner
    }


def require_check(has_check: bool) -> None:
    if not has_check:
        raise UnusableTestsError("they make no check that could fail the program")
