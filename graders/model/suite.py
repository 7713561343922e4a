"""The tests of a problem."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from toolchains.blob import EMPTY, Blob
from toolchains.tree import NO_FILES, Tree

NEXT_PIECE = "\n\f\f\n"
"""The separator between pieces of test code that each run alone, as if the others were not there."""


@dataclass(frozen=True)
class StdinTest:
    """An input for a program, and the output that it must print."""

    input: Blob
    output: Blob

    @classmethod
    def of(cls, input: str, output: str) -> "StdinTest":
        return cls(Blob(input), Blob(output))


@dataclass(frozen=True)
class CallTest:
    """Arguments for a Python function, and the value that it must return. Each is one line of JSON."""

    input: Blob
    output: Blob = EMPTY
    """The expected value. It is empty if the problem's reference solution gives the value."""

    @classmethod
    def of(cls, arguments: Iterable[object], expected: object) -> "CallTest":
        from toolchains.languages.python.python_harness import values  # which loads the toolchain too

        return cls(Blob(values.encode(list(arguments))), Blob(values.encode(expected)))


class Comparison(StrEnum):
    """How a program's output is compared with the expected one."""

    LINES = "lines"
    """Line by line, without the white space at the end of each."""
    TOKENS = "tokens"
    """Word by word."""
    NUMBERS = "numbers"
    """Word by word, with numbers compared within a tolerance."""
    CODEFORCES = "codeforces"
    """Word by word, with `yes` and `no` in any case."""


class Checker(NamedTuple):
    """A program of the user's that says whether an output is right."""

    language: str
    code: Blob
    prints_score: bool = False
    """Whether it is given the input, the answer and the output, and accepts by printing 1 or 100.

    Otherwise it is given the input, the output and the answer, and accepts by exiting with 0.
    """


class Part(NamedTuple):
    """A named stretch of a suite's tests that has a score of its own, such as EvalPlus's `base`."""

    name: str
    size: int


@dataclass(frozen=True)
class Project:
    """The files that a reply is to change, and the tests that a framework then runs on them."""

    files: Tree = NO_FILES
    test_files: Tree = NO_FILES
    """The tests, with their data and configuration. They are laid over the files last."""
    must_pass: tuple[str, ...] = ()
    """The names of the tests that decide the verdict. By default all do."""
    shown: tuple[str, ...] = ()
    """The files that a prompt shows, and asks to have changed. By default it is all of `files`."""
    virtualenv: str = ""
    """The folder of the virtual environment whose Python runs the tests, if not the usual one."""

    @property
    def has_tests(self) -> bool:
        return bool(self.test_files or self.must_pass)

    @property
    def whole(self) -> Tree:
        """Returns the project's files together with its test files."""
        return _joined(self.files, self.test_files) if self.test_files else self.files


@lru_cache(maxsize=8)
def _joined(files: Tree, test_files: Tree) -> Tree:
    return Tree({**files, **test_files})


Changes = Mapping[str, str | None]
"""What a reply does to a project: the new text of each file by its path, or None where it is deleted."""


@dataclass(frozen=True)
class Suite:
    """Tests of one of four kinds: test code, stdin tests, call tests, or a project's test files."""

    code: Blob | None = None
    stdin_tests: tuple[StdinTest, ...] = ()
    call_tests: tuple[CallTest, ...] = ()
    entry_point: str = ""
    """The function under test. Call tests need it, and test code's `check(candidate)` may."""
    parts: tuple[Part, ...] = ()
    comparison: Comparison = Comparison.LINES
    tolerance: float = 0
    """How far a number may be off, absolutely or relatively."""
    checker: Checker | None = None
    project: Project | None = None
    """The files that the reply changes. Tests of any kind may go with them."""
    prelude: str = ""
    """Code that goes before the reply's, such as the imports that it may count on."""
    seconds: float = 0
    """The problem's own limit for each test, if it has one."""
    memory_mb: int = 0
    unsupported: str = ""
    """Why these tests cannot be run here, as in "it is interactive"."""
    suffix: str | None = None
    """The code after the gap, if the reply fills one. The problem's prompt is then the code before it."""

    def __post_init__(self) -> None:
        kinds = (self.code, self.stdin_tests, self.call_tests, self.project and self.project.has_tests)
        if sum(map(bool, kinds)) > 1:
            raise ValueError("a suite has only one of test code, stdin tests, call tests and test files")

    @property
    def has_tests(self) -> bool:
        """Returns False for a project, or a gap to fill, whose code can only be compiled."""
        if self.project is None and self.suffix is None:
            return True
        return any((self.project and self.project.has_tests, self.code, self.stdin_tests, self.call_tests))
