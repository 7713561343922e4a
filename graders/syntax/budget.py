"""The time that one parse may take, and that all the parsing for one reply may take."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Yielded = TypeVar("Yielded")
Sent = TypeVar("Sent")
Returned = TypeVar("Returned")


class OverBudgetError(Exception):
    """The parser has used all the time that it had for this reply."""


class Budget:
    """An allowance of CPU seconds for the parser's processes."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def over(self, steps: Generator[Yielded, Sent, Returned]) -> Generator[Yielded, Sent, Returned]:
        """Applies the budget to each step of a generator, whichever thread takes that step."""
        try:
            with self.applied():
                yielded = next(steps)
            while True:
                sent = yield yielded
                with self.applied():
                    yielded = steps.send(sent)
        except StopIteration as end:
            returned: Returned = end.value
            return returned

    def spend(self, seconds: float) -> None:
        self._seconds -= seconds
        if self._seconds <= 0:
            raise OverBudgetError


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def charge(seconds: float) -> None:
    """Takes time from the budget that applies, if any does."""
    if budget := _current.get():
        budget.spend(seconds)


def seconds_for(code: str) -> float:
    """Returns the CPU time that one parse may take."""
    return min(0.25 + 2e-5 * len(code), 10)
