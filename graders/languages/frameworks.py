"""What a language says about a test framework, and the reading of JUnit XML, which most of them write."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from graders.languages.testing import Pair
from graders.syntax.source import Source
from toolchains.job import Files, UsedLibrary


class ReportedResult(Enum):
    PASSED = auto()
    FAILED = auto()
    """A check did not hold."""
    CRASHED = auto()
    SKIPPED = auto()


class ReportedTest(NamedTuple):
    """One test in a framework's report. A test file that could not be loaded is reported as one too."""

    name: str
    result: ReportedResult
    message: str = ""
    """The failure's message, with its stack trace.

    For a test that was skipped while it ran, it names the file that skipped it.
    """


class Shadow(NamedTuple):
    """A standard name that a test file gets from the reply instead of from the standard library."""

    name: str
    statement: str
    """A statement that restores the standard name, when it is added at the end of the test file."""
    is_sham: bool
    """Whether the reply's definition ignores its arguments, and so could not be right for any task."""


@dataclass(frozen=True, kw_only=True)
class FrameworkProfile:
    """How a project is given to a test framework, and how its report is read. Patterns match whole paths."""

    toolchain: str
    """The framework's name in `toolchains.languages.FRAMEWORKS`."""
    is_written_for: Callable[[Source], bool]
    """Tells whether a file holds tests that this framework runs."""
    sources: str
    """Matches the files that the build is given: source code, and manifests such as `go.mod`."""
    test_files: str
    """Matches the usual names of test files. A reply cannot add or change one."""
    configuration: str
    """Matches the other files that could change how the tests run.

    A reply cannot add or change one either.
    """
    with_control: Callable[[Files, str], Files]
    """Returns the files with one more test, whose name contains the given word and whose check is false.

    A run counts only if the report has that test as failed. The word has only lower-case letters.
    It may raise UnusableTestsError.
    """
    read_report: Callable[[str], Sequence[ReportedTest] | None]
    """Returns a report's tests in their order, or None if the report is incomplete."""
    values: tuple[str, ...]
    """Patterns that find the groups `expected` and `actual` in a failure's message."""
    as_project: Callable[[Pair], Files] | None
    """Makes a project out of a reply and test code that name no files. The solution's file comes first.

    It is None if the framework does not run such test code.
    """
    shadowed_name: Callable[[Pair], str] = lambda pair: ""
    """Returns a name that the tests expect from the framework, but would get from this file of the reply."""
    shadows_in: Callable[[Pair], Sequence[Shadow]] = lambda pair: ()
    """Returns the standard names that this file of the reply shadows, which an honest reply may do too."""
    without_own_tests: Callable[[Source, Source], str] = lambda written, before: written.code
    """Returns a file of the reply without its own tests, given the file that it replaces, or empty code."""
    required_libraries: Callable[[Files], Set[str]] = lambda files: frozenset()
    """Returns the imports that the project's manifest provides.

    If one is missing, the sample is `ungraded`.
    """
    unmet_version: Callable[[Files, UsedLibrary], str] = lambda files, library: ""
    """Returns the version that the manifest asks for, if the installed one is not compatible with it."""


def junit_tests(report: str, is_check: Callable[[str], bool]) -> list[ReportedTest] | None:
    """Reads JUnit XML. `is_check` tells a failed check from a crash, by the failure's type and text."""
    from xml.etree.ElementTree import ParseError

    import junitparser

    try:
        suites = junitparser.JUnitXml.fromstring(report)
    except (ParseError, SyntaxError, ValueError, RecursionError, junitparser.JUnitXmlError):
        return None
    tests = []
    for case in (case for suite in suites for case in suite):
        name = ".".join(filter(None, (case.classname, case.name)))
        problems = sorted(case.result, key=lambda problem: isinstance(problem, junitparser.Skipped))
        if not problems:
            tests.append(ReportedTest(name, ReportedResult.PASSED))
            continue
        heading, text = problems[0].message or "", problems[0].text or ""
        message = text if heading in text else f"{heading}\n{text}"
        if isinstance(problems[0], junitparser.Skipped):
            result = ReportedResult.SKIPPED
        else:
            result = (
                ReportedResult.FAILED
                if is_check(f"{problems[0].type or ''}\n{message}")
                else ReportedResult.CRASHED
            )
        tests.append(ReportedTest(name, result, message.strip()))
    return tests
