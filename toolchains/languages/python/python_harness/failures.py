"""Describes a failure of test code to the judge."""

from __future__ import annotations

import ast
import json
from contextlib import suppress

from . import runners, values
from .discovery import TestOutline, UnusableTestsError
from .ledger import TESTS, FailedCheck, innermost_file, is_failed_assertion

_SHOWN, _LARGEST_VALUE = 300, 100_000


def report_of(failure: FailedCheck, survey: TestOutline, source: bytes) -> str | None:
    """Returns the report on a failed check or on unusable tests, or None for a crash."""
    error, in_tests = failure.error, innermost_file(failure.error) == TESTS
    if isinstance(error, UnusableTestsError):
        return f"unusable {error}"
    if isinstance(error, SystemExit) and not in_tests:
        return "exit"
    if isinstance(error, NameError) and innermost_file(error) in (TESTS, ""):
        name = str(error).partition("'")[2].partition("'")[0]
        if name in survey.attributes and name.islower():
            return f"unusable they use `{name}`, and do not import it"
        return f"undefined {name}"
    if isinstance(error, ModuleNotFoundError) and error.name == "pytest":
        return "lacking pytest"
    test, variables = failing_statement(error, source)
    shown = {role: _without_approx(value) for role, value in failure.values.items()}
    if in_tests and isinstance(error, (TypeError, AttributeError)) and "NoneType" in str(error):
        shown = {**shown, "actual": None}
    elif not (
        is_failed_assertion(error)
        or isinstance(error, runners.ReturnedFalseError)
        or (in_tests and (isinstance(error, SystemExit) or test.startswith("raise ")))
    ):
        return None
    encoded = {role: text for role in shown if len(text := values.encode(shown[role])) < _LARGEST_VALUE}
    return "failed " + json.dumps(
        {"test": test, "variables": variables, "message": str(error)[:2000], **encoded}
    )


def _without_approx(value: object) -> object:
    """Returns the value that a `pytest.approx` stands for, or else the value itself."""
    return vars(value).get("expected", value) if type(value).__module__.startswith("_pytest.") else value


def failing_statement(error: BaseException, source: bytes) -> tuple[str, dict[str, str]]:
    """Returns the tests' innermost statement that was running, and the plain variables that it names."""
    trace, innermost = error.__traceback__, None
    while trace:
        innermost = trace if trace.tb_frame.f_code.co_filename == TESTS else innermost
        trace = trace.tb_next
    if innermost is None:
        return "", {}
    line, known = innermost.tb_lineno, innermost.tb_frame.f_locals
    statements = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
    around = [
        statement for statement in statements if statement.lineno <= line <= (statement.end_lineno or line)
    ]
    if not around:
        return "", {}
    names = [node.id for node in ast.walk(around[-1]) if isinstance(node, ast.Name) and node.id in known]
    plain = (int, float, str, bool, list, tuple, dict, set, type(None))
    variables = {}
    for name in names:
        with suppress(Exception):
            variables.update({name: repr(known[name])[:_SHOWN]} if type(known[name]) in plain else {})
    return ast.unparse(around[-1])[:2000], variables
