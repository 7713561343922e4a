"""A quick way to run test code that only calls one function with literals, and compares what it returns.

The sandbox gets the arguments alone, and the checks are made here. So the program needs no second process.
"""

import ast
import json
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from graders.languages.python import python_source
from graders.model.verdict import Jobs
from toolchains.blob import Blob
from toolchains.job import Job, Outcome
from toolchains.languages.python.python_harness import tricks, values
from toolchains.languages.python.python_harness.answering import ANSWERING, MARKER
from toolchains.languages.python.python_harness.discovery import BUILTINS
from toolchains.languages.python.python_harness.ledger import TESTS

_LONGEST_TESTS, _LONGEST_VALUES = 30_000, 60_000
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_CALLING = "def test_check():\n    {}\ntest_check()"
_UNREADABLE = (ValueError, TypeError, ArithmeticError, LookupError, RecursionError)


@dataclass(frozen=True)
class _Check:
    statement: ast.Assert
    call: ast.Call
    expected: Any
    holds: Callable[[Any], Any]


@dataclass(frozen=True)
class _Tests:
    function: str
    """The function to call. It is empty if only the program can tell which one `check` is for."""
    stdin: Blob
    checks: tuple[_Check, ...]


def outcome_of(job: Job) -> Jobs[Outcome | None]:
    """Runs a job of test code the quick way, or returns None if in doubt.

    The outcome has the reports that the harness would have made.
    """
    (run,) = job.runs
    program, text = job.files[0].text, next(file.text for file in job.files if file.name == TESTS)
    if (tests := _read(text, run.arguments[0])) is None or tricks.may_pry(program):
        return None
    files = tuple(file for file in job.files if file.name != TESTS)
    run = replace(run, stdin=tests.stdin, arguments=(tests.function, ANSWERING))
    outcome = yield replace(job, files=files, runs=(run,))
    if not (outcome.runs and outcome.runs[0].succeeded):
        return None
    printed, marker, lines = outcome.runs[0].stdout.rpartition(MARKER)
    try:
        ending = (
            _ending(tests, lines.splitlines(), program) if marker and len(lines) < _LONGEST_VALUES else ""
        )
    except _UNREADABLE:
        return None
    # With the job's own files, the usual command reproduces the run.
    command = (*outcome.runs[0].command[: -len(run.arguments)], *job.runs[0].arguments)
    step = replace(outcome.runs[0], command=command, stdout=printed, reports=("start", ending))
    return replace(outcome, runs=(step,)) if ending else None


def _ending(tests: _Tests, lines: list[str], program: str) -> str:
    """Returns the report that ends the run, or "" if the tests have to be run in the usual way to tell."""
    for check, line in zip(tests.checks, lines, strict=False):
        if '"$object"' in line or '"$abridged"' in line:
            return ""
        if check.holds(values.decode(line)):
            continue
        test, message = ast.unparse(check.statement), check.statement.msg
        if "abs(" in test and "abs" in program:  # The reply may cheat by defining `abs`.
            return ""
        facts = {"test": test[:2000], "message": str(ast.literal_eval(message))[:2000] if message else ""}
        return f"failed {json.dumps({**facts, 'expected': values.encode(check.expected), 'actual': line})}"
    return "end" if len(lines) == len(tests.checks) else ""


@lru_cache(maxsize=256)
def _read(text: str, entry_point: str) -> _Tests | None:
    tree = python_source.parsed(text) if len(text) < _LONGEST_TESTS else None
    try:
        return _tests_in(tree.body, entry_point) if tree else None
    except _UNREADABLE:
        return None


def _tests_in(statements: list[ast.stmt], entry_point: str) -> _Tests:
    """Reads test code that only compares calls with literals, and raises ValueError for any other shape."""
    statements = [statement for statement in statements if not _is_idle(statement)]
    imported = set()
    while statements and isinstance(first := statements[0], ast.ImportFrom) and first.module == "solution":
        imported |= {ast.unparse(alias) for alias in first.names} - {"*"}
        del statements[0]
    match statements:
        case [ast.FunctionDef(name="check", decorator_list=[], returns=None) as check, *rest]:
            body, called = check.body, ast.unparse(check.args)
            function, may_be_method = _argument_of_check(rest) if rest else entry_point, not rest
            checks = tuple(_checks_in(body))
        case _:
            checks = tuple(_checks_in(_unfolded(statements)))
            function = called = ast.unparse(checks[0].call.func)
            may_be_method = function == entry_point and not imported
    if {ast.unparse(check.call.func) for check in checks} != {called} or imported - {function}:
        raise ValueError
    if not called.isidentifier() or {called, function} & {*BUILTINS, "check"} or function.startswith("test"):
        raise ValueError
    calls = [[_value(argument) for argument in check.call.args] for check in checks]
    stdin = values.encode([may_be_method, calls])
    if '"$set"' in stdin or '"$object"' in stdin:  # a copy of a set may list its items in another order
        raise ValueError
    return _Tests(function, Blob(stdin), checks)


def _value(node: ast.expr) -> Any:
    """Returns the value of a literal, or of simple arithmetic on numbers."""
    if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
        left, right = _value(node.left), _value(node.right)
        if isinstance(left, int | float) and isinstance(right, int | float):
            return _ARITHMETIC[type(node.op)](left, right)
    return ast.literal_eval(node)


def _is_idle(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.Assert(test=ast.Constant(value=True)):
            return True
        case ast.Assign(targets=[ast.Name(id="METADATA")], value=value):
            return isinstance(ast.literal_eval(value), dict)
    return False


def _argument_of_check(statements: list[ast.stmt]) -> str:
    match statements:
        case [ast.Expr(value=ast.Call(func=ast.Name(id="check"), args=[ast.Name(id=name)], keywords=[]))]:
            return name
        case [ast.FunctionDef(name="test_check", body=[inner]), _]:  # as MultiPL-E writes it
            if ast.unparse(ast.Module(statements, [])) == _CALLING.format(ast.unparse(inner)):
                return _argument_of_check([inner])
    raise ValueError


def _unfolded(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Returns the statements or, if all of them are plain test functions, the statements inside those."""
    functions = [statement for statement in statements if isinstance(statement, ast.FunctionDef)]
    names = {function.name for function in functions if function.name.startswith("test")}
    has_more = any(
        function.decorator_list or function.returns or ast.unparse(function.args) for function in functions
    )
    if len(names) < len(statements) or has_more:
        return statements
    return [statement for function in functions for statement in function.body]


def _checks_in(statements: list[ast.stmt]) -> Iterator[_Check]:
    for statement in statements:
        if _is_idle(statement):
            continue
        if not isinstance(statement, ast.Assert):
            raise ValueError
        check = _check_of(statement)
        if check.call.keywords:
            raise ValueError
        yield check


def _check_of(statement: ast.Assert) -> _Check:
    match statement.test:
        case ast.Call() as call:
            return _Check(statement, call, True, bool)
        case ast.UnaryOp(op=ast.Not(), operand=ast.Call() as call):
            return _Check(statement, call, False, lambda value: not value)
        case ast.Compare(left=ast.Call() as call, ops=[ast.Eq()], comparators=[literal]):
            expected = _value(literal)
            return _Check(statement, call, expected, lambda value: value == expected)
        case ast.Compare(
            left=ast.Call() as call, ops=[ast.Is()], comparators=[ast.Constant(value=bool() | None as truth)]
        ):
            return _Check(statement, call, truth, lambda value: value is truth)
        case ast.Compare(
            left=ast.Call(
                func=ast.Name(id="abs"),
                args=[ast.BinOp(left=ast.Call() as call, op=ast.Sub(), right=literal)],
                keywords=[],
            ),
            ops=[ast.Lt()],
            comparators=[limit],
        ):
            expected, tolerance = _value(literal), _value(limit)
            return _Check(statement, call, expected, lambda value: abs(value - expected) < tolerance)
    raise ValueError
