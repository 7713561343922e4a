"""Naming the way in which a wrong value, or a wrong output, differs from the expected one."""

import reprlib
from collections import Counter
from typing import Any

from graders.judges import comparers
from graders.model.cause import Cause
from graders.model.kind import Kind
from toolchains.languages.python.python_harness.values import Abridged, Opaque

SHOWN = 600
_CLOSE = 1e-3
_MOST_COMPARED = 1 << 20
_NUMBERS_CLOSE = Cause("numbers close", kind=Kind.CLOSE_NUMBERS)
_WRONG_ORDER = Cause("wrong order", kind=Kind.WRONG_ORDER)
_OFF_BY_ONE = Cause("off by one", kind=Kind.OFF_BY_ONE)
_WRONG_CASE = Cause("wrong letter case", kind=Kind.WRONG_FORMAT)
_WRONG_SPACING = Cause("wrong spacing", kind=Kind.WRONG_FORMAT)


class _Repr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 40
        self.maxstring = self.maxlong = self.maxother = SHOWN

    def repr_int(self, x: int, level: int) -> str:
        return f"<int of {x.bit_length():,} bits>" if x.bit_length() > 10_000 else super().repr_int(x, level)


def shown(value: object) -> str:
    return _Repr().repr(value)[: 4 * SHOWN]


def of_values(expected: Any, actual: Any) -> Cause:
    if actual is None and expected is not None:
        return Cause("returned None", kind=Kind.RETURNED_NONE)
    wanted, given = _type_name(expected), _type_name(actual)
    are_numbers = comparers.is_number(expected) and comparers.is_number(actual)
    if wanted != given and not are_numbers:
        return Cause(f"returned {given}, not {wanted}", kind=Kind.WRONG_TYPE)
    if isinstance(expected, bool):
        return Cause(f"returned {actual}, not {expected}", kind=Kind.WRONG_TRUTH)
    if comparers.values_within(expected, actual, _CLOSE):
        return _NUMBERS_CLOSE
    if are_numbers:
        is_off_by_one = isinstance(expected, int) and actual in (expected - 1, expected + 1)
        return _OFF_BY_ONE if is_off_by_one else Cause("wrong number")
    if isinstance(expected, str) and isinstance(actual, str):
        return _of_strings(expected, actual)
    if type(expected) in (list, tuple, set, frozenset, dict) and type(actual) is type(expected):
        return _of_collections(expected, actual)
    return Cause("wrong value")


def _type_name(value: object) -> str:
    if isinstance(value, Abridged | Opaque):
        return value.type_name[:40]
    return "None" if value is None else type(value).__name__


def _of_strings(expected: str, actual: str) -> Cause:
    if expected.lower() == actual.lower():
        return _WRONG_CASE
    if "".join(expected.split()) == "".join(actual.split()):
        return _WRONG_SPACING
    return _WRONG_ORDER if Counter(expected) == Counter(actual) else Cause("wrong string")


def _of_collections(expected: Any, actual: Any) -> Cause:
    if len(expected) != len(actual):
        return Cause(
            "too many items" if len(actual) > len(expected) else "too few items", kind=Kind.WRONG_LENGTH
        )
    if not isinstance(expected, list | tuple):
        return Cause("wrong items")
    if len(expected) < 10_000 and Counter(map(shown, expected)) == Counter(map(shown, actual)):
        return _WRONG_ORDER
    differing = (pair for pair in zip(expected, actual, strict=True) if pair[0] != pair[1])
    causes = {of_values(*pair) for pair, _ in zip(differing, range(100), strict=False)}
    only = causes.pop() if len(causes) == 1 else Cause("")
    if only.kind is Kind.WRONG_TYPE:
        return Cause("items of the wrong type", kind=only.kind)
    return (
        only if only.kind in (Kind.OFF_BY_ONE, Kind.WRONG_ORDER, Kind.WRONG_FORMAT) else Cause("wrong items")
    )


def of_outputs(expected: str, actual: str) -> tuple[Cause, str]:
    """Returns how an output differs from the expected one, as a cause and as a sentence for the user."""
    if not actual.strip():
        return Cause("no output"), "The program printed nothing."
    if max(len(expected), len(actual)) < _MOST_COMPARED:
        wanted, given = expected.split(), actual.split()
        if wanted == given:
            return _WRONG_SPACING, "The output differs only in its spaces or line breaks."
        if comparers.within(_CLOSE)(expected, actual):
            return _NUMBERS_CLOSE, "The numbers are close: the output differs only in their precision."
        if expected.lower().split() == actual.lower().split():
            return _WRONG_CASE, "The output differs only in the case of its letters."
        if Counter(wanted) == Counter(given):
            return _WRONG_ORDER, "The output has the right words in another order."
        if comparers.tokens_agree(expected, actual, _are_neighbours):
            return _OFF_BY_ONE, "The output's numbers are off by one."
    return Cause("output differs"), "The output differs."


def _are_neighbours(expected: str, actual: str) -> bool:
    try:
        return abs(int(expected) - int(actual)) == 1
    except ValueError:
        return False


def first_difference(expected: str, actual: str) -> str:
    """Returns a sentence on the first line that differs, or "" if the user is shown that line anyway."""
    pairs = zip(comparers.lines(expected), comparers.lines(actual), strict=False)
    seen = 0
    for number, (expected_line, actual_line) in enumerate(pairs, 1):
        if expected_line.rstrip() != actual_line.rstrip():
            is_in_view = seen + len(expected_line) < SHOWN
            return (
                ""
                if is_in_view
                else f"\nLine {number:,} is {shown(actual_line)}, and not {shown(expected_line)}."
            )
        seen += len(expected_line) + 1
    return ""
