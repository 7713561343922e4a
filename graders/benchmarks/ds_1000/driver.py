"""Runs in the sandbox, below the reply's snippet. It calls a problem's own functions on that snippet."""

import ast
from collections.abc import Callable
from typing import Any

_CONTEXT = "<problem>"
_LONGEST_VALUE = 700


def failed_check(context: str, snippet: str) -> str:
    """Describes the assertion that fails, if one does. Any other error is the snippet's own."""
    problem: dict[str, Any] = {"__name__": "problem"}
    exec(compile(context, _CONTEXT, "exec"), problem)
    compared: list[tuple[Any, ...]] = []
    if "exec_test" in problem:
        problem["exec_test"] = _recording(problem["exec_test"], compared)
    try:
        problem["test_execution"](snippet)
    except AssertionError as error:
        assertion = _assertion(error, context)
        if assertion.startswith("exec("):
            return f"An assertion fails while the snippet runs.\n{error}".strip()
        if not (compared and "exec_test(" in assertion):
            return f"The check failed: {assertion}\n{error}".strip()
        actual, expected = map(_shown, compared[-1])
        return f"The result is not the expected one.\nExpected:\n{expected}\nActual:\n{actual}"
    try:
        if "test_string" in problem:
            problem["test_string"](snippet)
    except AssertionError as error:
        return f"The result is right, but the code breaks a rule on its words: {_assertion(error, context)}"
    return ""


def _recording(compare: Callable[[Any, Any], Any], compared: list[tuple[Any, ...]]) -> Callable[..., Any]:
    """Wraps a problem's comparer, which says only whether two values agree, so that they can be shown."""

    def recorded(actual: Any, expected: Any) -> Any:
        compared[:] = [(actual, expected)]
        return compare(actual, expected)

    return recorded


def _assertion(error: AssertionError, context: str) -> str:
    """Returns the innermost statement of the problem's own code that the error has passed through."""
    line, step = 0, error.__traceback__
    while step:
        line = step.tb_lineno if step.tb_frame.f_code.co_filename == _CONTEXT else line
        step = step.tb_next
    statements = (node for node in ast.walk(ast.parse(context)) if isinstance(node, ast.stmt))
    around = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]
    return ast.unparse(around[-1]) if around else ""


def _shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        return f"<{type(value).__name__} object>"
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
