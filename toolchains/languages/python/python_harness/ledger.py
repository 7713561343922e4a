"""The record of the checks that test code has made. The instrumented tests call it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import TracebackType
from typing import Any, NamedTuple

from .reporting import RAISED_BY_PROGRAM

TESTS = "tests.py"


class FailedCheck(NamedTuple):
    error: BaseException
    values: dict[str, Any]
    """The `actual` and the `expected` value, where the check shows them."""


class Ledger:
    def __init__(self) -> None:
        self.held = 0
        self.failure: FailedCheck | None = None
        """The first failed check, which counts even if the tests catch its exception."""
        self.entered: set[str] = set()
        self.values: dict[str, Any] = {}
        self.inspect: Callable[[Any, list[Any]], None] | None = None
        """A hook that gets each compared value, with what it is compared with where that is known."""
        self.after_case: Callable[[object], None] = lambda case: None
        """A hook that gets each unittest test that has passed."""

    def check(self, may_raise: bool) -> CountedCheck:
        """Returns a context in which one check is made. `may_raise` is true where the tests expect that."""
        return CountedCheck(self, may_raise)

    def enter(self, function: str) -> None:
        self.entered.add(function)

    def count(self) -> None:
        self.held += 1

    def compared(self, value: Any, role: str) -> Any:
        """Notes a value that is about to be compared, and returns it."""
        if self.inspect:
            self.inspect(value, [noted for name, noted in self.values.items() if role and name != role])
        if role:
            self.values[role] = value
        return value


class CountedCheck:
    def __init__(self, ledger: Ledger, may_raise: bool) -> None:
        self._ledger, self._may_raise = ledger, may_raise

    def __enter__(self) -> None:
        self._ledger.values = {}

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        ledger = self._ledger
        if error is None:
            ledger.held += 1
            ledger.values = {}
        elif ledger.failure is None and not (self._may_raise and not is_failed_assertion(error)):
            ledger.failure = FailedCheck(error, ledger.values)


def is_failed_assertion(error: BaseException) -> bool:
    """Returns whether a check raised this error. A failed assertion in the program itself is a crash."""
    is_assertion = isinstance(error, AssertionError) or type(error).__name__ == "Failed"
    return is_assertion and innermost_file(error) == TESTS


def innermost_file(error: BaseException) -> str:
    """Returns the job's file in which an exception arose, skipping libraries, whose paths are absolute."""
    if RAISED_BY_PROGRAM in vars(error):
        return sys.argv[0]
    file, trace = "", error.__traceback__
    while trace:
        name = trace.tb_frame.f_code.co_filename
        file, trace = file if name.startswith(("/", "<")) else name, trace.tb_next
    return file
