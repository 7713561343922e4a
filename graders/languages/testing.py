"""What a language says about its test code."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from graders.model.suite import Suite
from graders.model.verdict import Jobs
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Source
from toolchains.job import Files, Job, Outcome

VARIABLE = "CODEEVAL_SECRET"
"""The environment variable that holds the secret of a run's reports."""


class UnusableTestsError(Exception):
    """Raised when the tests cannot judge a program. The message says why."""


class Pair(NamedTuple):
    solution: Source
    tests: Source


@dataclass(frozen=True, kw_only=True)
class Harness:
    """A program of ours that loads the solution, and then runs test code or calls a function."""

    files: Callable[[str, str], Files]
    """Returns the files of a solution, given its code and a prelude that is run before it."""
    tests_file: str
    preludes: Callable[[Suite, str], Files]
    """Returns the files to run before a solution, given its suite and its code."""
    shortcut: Callable[[Job], Jobs[Outcome | None]] | None = None
    """A quicker way to get the outcome of a job of test code. It returns None if it cannot tell."""


@dataclass(frozen=True, kw_only=True)
class Convention:
    """How a check fails, and how a program reports on its tests."""

    failure: str | None
    """Matches the output of a program whose check did not hold. It is None if that only exits with 1."""
    statement: str
    """A one-line statement that reports TEXT with the run's secret, taken from the environment's VARIABLE."""
    closers: str = ""
    """The brackets or keywords that end a program, before which a last statement can go."""
    needs: str = ""
    """What that statement needs: either an import, which goes after the package clause, or a declaration."""
    negation: str = "!({})"
    """A template that negates a condition."""
    loose_checks: str = r"(?!)"
    """Matches a check that looks like one of equality, but may hold for other values too."""

    def check_failed(self, status: int, output: str) -> bool:
        return re.search(self.failure, output) is not None if self.failure else status == 1

    def report(self, text: str) -> str:
        return self.statement.replace("VARIABLE", VARIABLE).replace("TEXT", text)

    def without_needs(self, code: str) -> str:
        return code.replace(f"; {self.needs}", "") if self.needs else code

    def able_to_report(self, code: str) -> str:
        if not self.needs or self.needs in code:
            return code
        if not self.needs.startswith("import "):
            return f"{code.rstrip()}\n{self.needs}\n"
        return re.sub(r"(?m)^package \w++", rf"\g<0>; {self.needs}", code, count=1)


@dataclass(frozen=True, kw_only=True)
class Form:
    """What test code looks like, and the code that makes it report.

    The patterns are for code without its comments and literals. In the templates, START, END and QUIT stand
    for the statements that report that a test has begun, that it is over, and that the tests end the program.
    """

    comment: str = "//"
    check: str
    """Matches code that makes the program fail if a condition does not hold."""
    frameworks: str = r"(?!)"
    """Matches a test library that the product cannot run. It is looked for in strings too."""
    exit: str = r"(?<![\w.$>:])exit\b"
    own_exit: str = "codeeval_exit"
    """The function that replaces the tests' calls of `exit`."""
    helpers: str
    """Code that defines `own_exit`, and whatever `guard` uses."""
    helpers_first: bool = False
    """Whether the helpers must come before the code that uses them."""
    always_needs_helpers: bool = False
    adapt: Callable[[Pair], Pair] = lambda pair: pair
    """Changes a solution and its tests so that they can stand in one file."""
    imports_solution: Callable[[Source], bool] = lambda tests: False
    module: str = r"(?!)"
    """Matches a solution that is a module, and so cannot share a file with its tests."""
    as_project: Callable[[Pair], Files] | None = None
    """Lays out a solution as a file of its own, if it is a module or the tests import it.

    The tests come last.
    """
    joins_imports: bool = False
    """Whether the tests' imports must be moved to the top of the joined file."""
    forbids_redeclaring: bool = False
    """Whether a variable or an import of the tests clashes with a name of the solution."""
    call: str = "NAME(ARGUMENT);"
    lists_parameters: bool = True
    """Whether a function's head shows if it takes arguments."""
    passes_functions: bool = False
    """Whether a function's name is its value, so that `check(candidate)` can be called."""

    script: str = "START\nBODY\nEND"
    """A template for the tests as a whole."""
    main: str = ""
    """A template for a program of DEFINITIONS and a BODY, where statements cannot stand alone."""
    main_around: Callable[[Source], str] = lambda body: ""
    """Returns another template than `main` for a body that needs one, such as a body that awaits."""
    is_local: Callable[[Declaration], bool] = lambda function: False
    """Tells whether a function among the tests' statements belongs inside BODY."""
    awaited_call: str = ""
    """The template that replaces `call` for a function that is `async`."""
    base: str = ""
    """The text for BASE in `main`, which lets the tests call the methods of the solution's class {}."""
    empty_main: str = ""
    """A `main` for tests that have none, where the language's runner needs one."""
    main_returns_status: bool = False
    guard: tuple[str, str] = ("", "")
    """The code that goes at the start and at the end of each function that runs without being called."""
    started: str = r"(?!)"
    """Matches the head of a function other than `main` that the language's runner starts, up to its brace."""
    runner: str = r"(?!)"
    """Matches test code whose library finds and calls the functions named `test…` by itself."""
    runner_script: str = ""
    """The template that replaces `script` if that library runs the tests only when the program ends."""


FAILING_RETURN = re.compile(r"\breturn\b(?! ?(?:0|EXIT_SUCCESS)?;)")
"""Matches a `return` that may fail the program if it is in `main`."""
FAILING_EXIT = r"\b(?:exit|Exit|exitProcess) ?\((?!0?\)|EXIT_SUCCESS)"
THROWS = rf"\bthrow\b|{FAILING_EXIT}"
FINALLY = ("START try {", "} finally { END }")


def with_lines(source: Source, before: str = "", after: str = "") -> Source:
    return source.with_code("\n".join(filter(None, (before, source.code, after))))


def without(source: Source, pattern: str) -> Source:
    """Removes a pattern from the code. Unlike in `Source.replacing`, it may reach into literals."""
    return source.with_code(re.sub(pattern, "", source.code))


def in_class(solution: Source, name: str = "Solution") -> Source:
    """Puts a class around a solution that is only methods."""
    if solution.has(r"\b(?:class|interface|enum|record|struct) \w") or not solution.functions:
        return solution
    start = next(declaration.start for declaration in solution.declarations if not declaration.is_import)
    return solution.with_code(f"{solution.code[:start]}class {name} {{\n{solution.code[start:]}\n}}")


def class_in_use(tests: Source, solution: Source) -> str:
    """Returns the solution's class whose methods the tests call as if they were their own, or ""."""
    called = set(re.findall(r"(?<![\w.])(\w++)\(", tests.masked)) - {
        function.name for function in tests.functions
    }
    for declaration in solution.declarations:
        if any(
            member.role is Role.FUNCTION and member.name in called - {declaration.name}
            for member in declaration.members
        ):
            return declaration.name
    return ""
