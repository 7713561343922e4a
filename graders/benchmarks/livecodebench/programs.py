"""Grades code generation by LiveCodeBench's rules of comparison. Each program runs as it is written."""

import re
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from graders.benchmarks.livecodebench import errata
from graders.benchmarks.livecodebench.reading import ExtractedAnswer, QuestionDetails
from graders.judges import call_tests, comparers, stdin_tests, suites
from graders.languages.python.preludes import CONTEST
from graders.languages.python.testing import PYTHON, python_files
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.suite import CallTest, StdinTest
from graders.model.verdict import Checking, Grading
from graders.replies.parsed import parse_reply
from graders.replies.program import find_program
from toolchains.job import Limits

_SECONDS, _MEMORY_MB = 6, 4096
_DECIMAL = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,4})?", re.ASCII)


def grade(reply: Reply, problem: Problem, seconds: float | None) -> Grading:
    assert problem.suite
    verdict = yield from suites.grade_found(
        _text(reply), "python", suites.wanted_by(problem.suite), "", lambda code: run(code, problem, seconds)
    )
    return suites.by_part(verdict, problem.suite)


def program_of(reply: Reply, problem: Problem | None) -> str:
    wanted = suites.wanted_by(problem.suite) if problem and problem.suite else set()
    program = find_program(parse_reply(_text(reply)), "python", wanted)
    return program.code if program else ""


def _text(reply: Reply) -> str:
    """Returns the text to grade.

    A published verdict is on the code that the benchmark's runner took, so that code goes first.
    """
    answer = ExtractedAnswer.of(reply.details).answer
    return answer if answer.strip() else reply.text


def run(code: str, problem: Problem, seconds: float | None) -> Grading:
    suite, seconds = problem.suite, seconds or _SECONDS
    assert suite
    if suite.call_tests:
        rules = call_tests.CallRules(seconds, _is_equal, _is_close, memory_mb=_MEMORY_MB)
        return (yield from suites.grade_calls(PYTHON, code, suite, rules, CONTEST))
    lenient = comparers.within(comparers.DEFAULT_TOLERANCE)
    by_output = stdin_tests.StdinRules(Limits(seconds, _MEMORY_MB), same_output, lenient=_also_close(lenient))
    files = python_files(code, CONTEST)
    return (yield from stdin_tests.run_tests(PYTHON, files, suite.stdin_tests, by_output))


def _also_close(is_within: comparers.Comparer) -> comparers.Comparer:
    """Returns a comparer that also accepts close numbers.

    Only numbers may differ, and not the line breaks between them.
    """
    return lambda expected, actual: (
        (expected.strip().count("\n") == actual.strip().count("\n") and is_within(expected, actual))
        and expected.split() != actual.split()
    )


def same_output(expected: str, actual: str) -> bool:
    """Says whether two outputs match. Each pair of lines must be equal as text, or as lists of decimals."""
    if expected == actual:  # which spares the copies of a large output
        return True
    pairs = zip_longest(comparers.lines(expected.strip()), comparers.lines(actual.strip()))
    return all(
        expected_line is not None
        and actual_line is not None
        and (expected_line.strip() == actual_line.strip() or _same_decimals(expected_line, actual_line))
        for expected_line, actual_line in pairs
    )


def _same_decimals(expected: str, actual: str) -> bool:
    pairs = zip_longest(comparers.tokens(expected), comparers.tokens(actual), fillvalue="")
    return all(all(map(_DECIMAL.fullmatch, pair)) and Decimal(pair[0]) == Decimal(pair[1]) for pair in pairs)


def _outer_list(value: Any) -> Any:
    return list(value) if type(value) is tuple else value


def _is_equal(test: CallTest, expected: Any, actual: Any) -> bool:
    return bool(_outer_list(actual) == expected)


def _is_close(test: CallTest, expected: Any, actual: Any) -> bool:
    return comparers.values_within(expected, _outer_list(actual), comparers.DEFAULT_TOLERANCE)


def check(problem: Problem, seconds: float | None) -> Checking:
    """Looks for tests that no program would pass, or that an empty one would.

    There is no reference solution.
    """
    suite = problem.suite
    assert suite
    if flaw := errata.flaw(problem.key, QuestionDetails.of(problem.details).title):
        return flaw
    first: dict[str, StdinTest | CallTest] = {}
    for test in suite.call_tests or suite.stdin_tests:
        earlier = first.setdefault(test.input.digest, test).output
        if earlier != test.output and not same_output(earlier.read(), test.output.read()):
            return "two of its tests expect different answers to the same input"
    name = re.sub(r"\W", "_", suite.entry_point)
    empty = yield from run(f"def {name}(*arguments): pass" if suite.call_tests else "pass", problem, seconds)
    if empty.status is Status.UNGRADED:
        return None
    return "it accepts a program that does nothing" if empty.status is Status.PASSED else ""
