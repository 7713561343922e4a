"""Comparing a program's output, or a function's value, with the expected one. Nothing here runs code."""

import math
import re
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from functools import partial
from itertools import zip_longest
from typing import Any, Protocol

from graders.model.suite import Comparison, Suite

DEFAULT_TOLERANCE = 1e-6
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,4})?", re.ASCII)
_INTEGER = re.compile(r"[-+]?\d++")
_PIECE = 1 << 20
_QUIET = Context(traps=[])


class Comparer(Protocol):
    def __call__(self, expected: str, actual: str) -> bool: ...


def comparer_of(suite: Suite) -> Comparer:
    if suite.comparison is Comparison.NUMBERS:
        return within(suite.tolerance or DEFAULT_TOLERANCE)
    if suite.comparison is Comparison.CODEFORCES:
        return partial(
            tokens_agree, otherwise=lambda left, right: left.lower() == right.lower() in ("yes", "no")
        )
    return same_tokens if suite.comparison is Comparison.TOKENS else same_lines


def same_lines(expected: str, actual: str) -> bool:
    """Compares line by line, ignoring white space at the end of each line and of the output."""
    pairs = zip_longest(lines(expected), lines(actual), fillvalue="")
    return expected == actual or all(left.rstrip() == right.rstrip() for left, right in pairs)


def same_tokens(expected: str, actual: str) -> bool:
    return expected == actual or tokens_agree(expected, actual, lambda left, right: False)


def within(tolerance: float, *, has_counts: bool = False) -> Comparer:
    """Returns a comparer of tokens under which numbers may differ by this much, absolutely or relatively.

    With `has_counts`, an expected number that is written as an integer may differ only absolutely.
    """

    def is_close(expected: str, actual: str) -> bool:
        if not (_NUMBER.fullmatch(expected) and _NUMBER.fullmatch(actual)):
            return False
        # A relative tolerance would let a large count be off by one.
        if _INTEGER.fullmatch(expected) and _INTEGER.fullmatch(actual):
            return False
        is_count = has_counts and _INTEGER.fullmatch(expected)
        if is_count or math.isinf(float(expected)):
            return _differ_by_at_most(tolerance, Decimal(expected), Decimal(actual))
        return math.isclose(float(expected), float(actual), rel_tol=tolerance, abs_tol=tolerance)

    return lambda expected, actual: expected == actual or tokens_agree(expected, actual, is_close)


def _differ_by_at_most(tolerance: float, left: Decimal, right: Decimal) -> bool:
    """Compares as decimals, since floats would round integers of more than 15 digits."""
    difference = _QUIET.subtract(left, right)
    return difference.is_finite() and difference.copy_abs() <= Decimal(str(tolerance))


def tokens_agree(expected: str, actual: str, otherwise: Callable[[str, str], bool]) -> bool:
    """Returns whether the texts have equally many tokens, and each pair is equal or satisfies `otherwise`."""
    pairs = zip_longest(tokens(expected), tokens(actual), fillvalue="")
    return all(left == right or otherwise(left, right) for left, right in pairs)


def lines(text: str) -> Iterator[str]:
    """Yields the lines of a text.

    It splits a megabyte at a time, since a list of them all takes much memory.
    """
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE)
        if end < 0:
            end = len(text)
        yield from text[start:end].split("\n")
        start = end + 1


def tokens(text: str) -> Iterator[str]:
    return iter(text.split()) if len(text) < _PIECE else (token[0] for token in re.finditer(r"\S+", text))


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def values_within(expected: Any, actual: Any, tolerance: float, *, has_counts: bool = False) -> bool:
    """Returns whether two values are equal, allowing floats anywhere in them to differ by the tolerance.

    With `has_counts`, an expected number that is whole may differ only absolutely.
    """
    if isinstance(expected, list | tuple) and type(actual) is type(expected):
        pairs = zip(expected, actual, strict=False)
        return len(expected) == len(actual) and all(
            values_within(*pair, tolerance, has_counts=has_counts) for pair in pairs
        )
    if isinstance(expected, dict) and isinstance(actual, dict):
        return expected.keys() == actual.keys() and all(
            values_within(value, actual[key], tolerance, has_counts=has_counts)
            for key, value in expected.items()
        )
    if tolerance and is_number(expected) and is_number(actual) and float in (type(expected), type(actual)):
        if has_counts and expected % 1 == 0:
            return _differ_by_at_most(tolerance, Decimal(expected), Decimal(actual))
        try:
            return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
        except OverflowError:
            return False
    return bool(expected == actual)


def as_in_json(value: Any) -> Any:
    """Converts tuples to lists and integer keys to strings, since JSON can expect nothing else."""
    if type(value) in (list, tuple):
        return [as_in_json(item) for item in value]
    if isinstance(value, dict):
        return {str(key) if type(key) is int else key: as_in_json(item) for key, item in value.items()}
    return value
