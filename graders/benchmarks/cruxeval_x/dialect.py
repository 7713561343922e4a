"""Defines the `Dialect`, which holds what CRUXEval-X needs to know about one language."""

from dataclasses import dataclass
from enum import StrEnum

from graders.benchmarks.cruxeval_x.notation import Notation
from graders.languages.profiles import convention_of
from graders.languages.testing import Convention

HOLE = "????"


class Direction(StrEnum):
    INPUT = "input"
    OUTPUT = "output"


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """How CRUXEval-X's programs look in one language, and what an answer there must not contain."""

    short_name: str
    """The language's name in the benchmark's file names."""
    language: str
    marker: str
    """The text with which a program's tail, the part that holds the check, begins."""
    call: str = f"candidate({HOLE})"
    checks: tuple[str, ...]
    """The forms that the check can take, with CALL and VALUE as placeholders."""
    notation: Notation
    """The rules by which `build` writes new problems in this language."""

    has_backtick_strings: bool = False
    interpolation: str | None = None
    """A pattern for the start of a string that interpolates code, up to where that code begins."""
    generics: bool = False
    """Whether the language has generics, so that commas may stand inside angle brackets."""
    tricks: str | None = None
    """A pattern for code that is not allowed in any answer."""
    not_a_value: str | None = None
    """A pattern for code that is not allowed in an answer to the output task."""
    literal_words: str = ""
    """The names that literals are written with. An answer that needs no other may be built in a batch."""

    def hole(self, task: Direction) -> str:
        return self.call if task is Direction.INPUT else HOLE

    @property
    def convention(self) -> Convention:
        return convention_of(self.language)
