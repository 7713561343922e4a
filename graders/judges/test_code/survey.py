"""Reading test code for the functions that are run, and for its checks."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from graders.languages.testing import Form
from graders.replies.joining import ENTRY_POINTS
from graders.syntax.outline import Declaration, Role, Span
from graders.syntax.source import Source

_MOST_FUNCTIONS = 2000


class CheckSurvey:
    def __init__(self, tests: Source, form: Form) -> None:
        self.tests, self.form = tests, form
        self._functions = tests.functions[:_MOST_FUNCTIONS]

    @cached_property
    def entries(self) -> list[Span]:
        """Returns the bodies of `main` and of the functions that the language's runner starts."""
        if not self.form.main:
            return []
        tests = self.tests
        braces = [head.end() - 1 for head in re.finditer(self.form.started, tests.masked)]
        mains = (
            function.body for function in self._functions if function.name in ENTRY_POINTS and function.body
        )
        braces += (brace for body in mains if (brace := _brace_before(body, tests)) is not None)
        return [Span(brace + 1, tests.closing(brace)) for brace in braces]

    def uncalled_tests(self) -> Iterator[Declaration]:
        """Yields the top-level functions that nothing calls, and that are named `test…` or hold a check."""
        for function in top_level_functions(self.tests)[:_MOST_FUNCTIONS]:
            is_test = function.name.lower().startswith("test") or not all(
                _is_outside(position, [function]) for position in self._checks
            )
            if is_test and not self._is_started(function) and len(self.tests.places(function.name)) == 1:
                yield function

    def reaches_check(self) -> bool:
        """Returns whether any check can be reached from the top level, `main` or a test runner."""
        has_runner = self.tests.has(self.form.runner)
        idle = [function for function in self._functions if not self._is_started(function)]
        idle = [
            function for function in idle if not (has_runner and function.name.lower().startswith("test"))
        ]
        while not any(_is_outside(place, idle) for place in self._checks):
            called = [
                function
                for function in idle
                if any(_is_outside(position, idle) for position in self.tests.places(function.name))
            ]
            if not called:
                return False
            idle = [function for function in idle if function not in called]
        return True

    @cached_property
    def _checks(self) -> list[int]:
        return [check.start() for check in re.finditer(self.form.check, self.tests.masked)]

    def _is_started(self, function: Declaration) -> bool:
        return any(function.start <= entry.start < function.end for entry in self.entries)


def top_level_functions(source: Source) -> list[Declaration]:
    """Returns a file's top-level functions, without macros, which cannot be called."""
    return [
        function
        for function in source.exposed
        if function.role is Role.FUNCTION and not source.text(function).startswith("#d")
    ]


def _brace_before(body: Span, tests: Source) -> int | None:
    if tests.masked[body.start - 1] == "{":
        return body.start - 1
    brace = re.compile(r"[\s=]*+\{").match(tests.masked, body.start)
    return brace.end() - 1 if brace else None


def _is_outside(place: int, functions: Iterable[Declaration]) -> bool:
    return not any(function.start <= place < function.end for function in functions)
