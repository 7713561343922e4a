"""Decides whether EvalPlus accepts a value. It must equal the reference's, or satisfy a problem's rule."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from graders.judges.call_tests import Accepts
from graders.model.suite import CallTest
from toolchains.languages.python.python_harness import values

_FLOAT_TOLERANCE, _RELATIVE_TOLERANCE = 1e-6, 1e-7
_AS_SETS = {f"Mbpp/{number}" for number in (2, 7, 111, 140, 232, 249, 579, 769)}
_BY_TRUTH = ("check_str", "text_match_three", "text_starta_endb")
ACCEPTS_ANYTHING = "Mbpp/164"


def _pyramid(edge: float, height: float) -> int:
    return round(edge**2 + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))


def _digit_distance(first: int, second: int) -> int:
    width = max(len(str(first)), len(str(second)))
    return sum(
        abs(int(a) - int(b)) for a, b in zip(str(first).zfill(width), str(second).zfill(width), strict=True)
    )


_SECOND_READING: dict[str, Callable[..., Any]] = {
    "Mbpp/295": lambda number: 0,
    "Mbpp/558": _digit_distance,
    "Mbpp/581": _pyramid,
}
"""The rules for problems whose wording allows other answers than the reference's."""


def oracle(task_id: str, entry_point: str, tolerance: float) -> Accepts:
    def decide(test: CallTest, expected: Any, actual: Any) -> bool:
        if task_id == ACCEPTS_ANYTHING:
            return True
        if task_id in _AS_SETS:
            return set(actual) == set(expected)
        if task_id.startswith("Mbpp/") and entry_point in _BY_TRUTH:
            return (actual if isinstance(actual, bool) else actual is not None) == (expected is not None)
        if task_id == "HumanEval/32":
            (coefficients,) = values.decode(test.input.read())
            return bool(
                abs(sum(coefficient * math.pow(actual, n) for n, coefficient in enumerate(coefficients)))
                <= tolerance
            )
        if actual == expected:
            return True
        if task_id in _SECOND_READING:
            return bool(actual == _SECOND_READING[task_id](*values.decode(test.input.read())))
        margin = tolerance or (_FLOAT_TOLERANCE if _are_floats(expected) else 0)
        return margin > 0 and type(actual) is type(expected) and _is_close(expected, actual, margin)

    def accepts(test: CallTest, expected: Any, actual: Any) -> bool:
        with suppress(TypeError, ValueError, ArithmeticError):  # a value of a type that the rule cannot use
            return decide(test, expected, actual)
        return False

    return accepts


def _are_floats(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return bool(items) and all(isinstance(item, float) for item in items)


def _is_close(expected: Any, actual: Any, margin: float) -> bool:
    if isinstance(expected, list | tuple):
        return all(_is_close(*pair, margin) for pair in zip(expected, actual, strict=True))
    if actual == expected:
        return True
    return math.isfinite(abs(expected)) and bool(
        abs(actual - expected) <= margin + _RELATIVE_TOLERANCE * abs(expected)
    )
