"""Judges a model's prediction of what a Python call returns."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from graders.judges import call_tests, differences
from graders.languages.python import python_source
from graders.languages.python.testing import PYTHON, python_files
from graders.model.cause import FLAWED_PROBLEM, Cause
from graders.model.status import Status
from graders.model.suite import CallTest, Suite
from graders.model.verdict import Checking, Grading, Verdict

NO_LITERAL = object()
NO_ANSWER = Verdict(Status.NO_CODE, Cause("no answer"), "The answer is empty.")
UNUSABLE = Verdict(Status.UNGRADED, FLAWED_PROBLEM, "The problem's expected value is no Python literal.")
_SECONDS = 3
_LONGEST, _MOST_ASSERTIONS = 100_000, 10


class Assertion(NamedTuple):
    """The two sides of `assert call == value`."""

    call: str
    value: str


def assertions(text: str, function: str) -> Iterator[Assertion]:
    """Yields the last few assertions in a text on what a function returns."""
    text = text[-_LONGEST:]
    for start in [*re.finditer(rf"\bassert .{{0,20}}?{re.escape(function)}\(", text)][-_MOST_ASSERTIONS:]:
        rest = text[start.start() :]
        if assertion := _assertion(rest) or _assertion(rest.replace("`", "\n")):
            yield assertion


def _assertion(text: str) -> Assertion | None:
    lines = text.split("\n")
    for count in range(1, min(len(lines), 200) + 1):
        source = "\n".join(lines[:count])
        tree = python_source.parsed(source)
        test = tree.body[0].test if tree and isinstance(tree.body[0], ast.Assert) else None
        if isinstance(test, ast.Compare) and [type(operator) for operator in test.ops] in (
            [ast.Eq],
            [ast.Is],
        ):
            return Assertion(
                *(ast.get_source_segment(source, s) or "" for s in (test.left, *test.comparators))
            )
    return None


def value_in(text: str, function: str, call: str) -> str:
    """Returns the value last asserted for this call, or else for the function, or else the whole text."""
    asserted, asked = list(assertions(text, function)), _arguments(call)
    on_call = [assertion for assertion in asserted if _arguments(assertion.call) == asked] or asserted
    return on_call[-1].value if on_call else unfenced(text)


def unfenced(text: str) -> str:
    return text[-_LONGEST:].strip().removeprefix("```python").strip("`\n ")


def _arguments(source: str) -> list[str]:
    """Returns the arguments of the outermost call, whether they are named or not."""
    tree = python_source.parsed(source)
    call = next((node for node in ast.walk(tree) if isinstance(node, ast.Call)), None) if tree else None
    return (
        [ast.dump(argument) for argument in (*call.args, *(k.value for k in call.keywords))] if call else []
    )


def expression(text: str) -> ast.expr | None:
    """Returns the expression that a text is, if it is one and nothing else."""
    tree = python_source.parsed(text.strip())
    return tree.body[0].value if tree and len(tree.body) == 1 and isinstance(tree.body[0], ast.Expr) else None


def literal(text: str) -> Any:
    if node := expression(text):
        with suppress(ValueError, TypeError, RecursionError):
            return ast.literal_eval(node)
    return NO_LITERAL


def judge(answer: str, reference: str, function: str, seconds: float | None, prelude: str = "") -> Grading:
    """Compares a predicted value with the right one. Only an answer that is no literal is run."""
    expected, actual = literal(reference), literal(answer)
    if expected is NO_LITERAL:
        return UNUSABLE
    if not answer:
        return NO_ANSWER
    if actual is not NO_LITERAL:
        if actual == expected:
            return Verdict(Status.PASSED)
        message = f"Expected: {differences.shown(expected)}\nActual:   {differences.shown(actual)}"
        return Verdict(Status.WRONG_ANSWER, differences.of_values(expected, actual), message)
    if expression(answer) is None:
        return Verdict(Status.NO_CODE, Cause("not a value"), "The reply gives no value for the call.")
    if re.search(rf"\b{re.escape(function)}\s*\(", answer):
        return Verdict(Status.INVALID_ANSWER, Cause("calls the function"), "The answer repeats the call.")
    return (yield from evaluated("", answer, expected, seconds, prelude))


def evaluated(code: str, source: str, expected: Any, seconds: float | None, prelude: str = "") -> Grading:
    """Has the sandbox compute an expression, such as `[0] * 3`, and compares its value."""
    name = "value" if "value" not in code else "the_answers_value"
    files = python_files(f"{code}\n\ndef {name}():\n    return (\n{source}\n)".lstrip(), prelude)
    suite = Suite(call_tests=(CallTest.of((), expected),), entry_point=name)
    rules = call_tests.CallRules(seconds or _SECONDS, lambda test, expected, actual: bool(expected == actual))
    return (yield from call_tests.run_tests(PYTHON, files, suite, rules))


def check(code: str, call: str, reference: str, seconds: float | None, prelude: str = "") -> Checking:
    """Checks that the code gives the expected value. Without code, only that the value can be read."""
    if (expected := literal(reference)) is NO_LITERAL:
        return "its expected value is no Python literal"
    verdict = (
        (yield from evaluated(code, call, expected, seconds, prelude)) if code else Verdict(Status.PASSED)
    )
    if verdict.status is Status.UNGRADED:
        return None
    is_right = verdict.status is Status.PASSED
    return "" if is_right else f"its code does not return the expected value ({verdict.status})"
