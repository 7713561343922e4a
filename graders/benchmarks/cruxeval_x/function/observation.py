"""Defines the records of a user's function: the example given for it, and the results of running it."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graders.model.details import Details


class Given(Details):
    """The arguments and the result that the user's file gives for a function, as Python's text."""

    input: str
    output: str


class Observation(Details):
    """The results of running a function. Values are kept as Python source text, which JSON can hold."""

    result: str
    obstacle: str = ""
    """The reason why the function can be a problem only in Python. If set, only `result` is known."""
    parameters: Sequence[str] = ()
    arguments: str = ""
    varied: Sequence[Sequence[str]] = ()
    """Other arguments, each with its result."""


@dataclass(frozen=True)
class ObservedCall:
    arguments: tuple[Any, ...]
    result: Any

    @classmethod
    def of(cls, arguments: str, result: str) -> "ObservedCall":
        return cls(ast.literal_eval(arguments), ast.literal_eval(result))

    def __str__(self) -> str:
        return f"f({', '.join(map(repr, self.arguments))}) == {self.result!r}"
