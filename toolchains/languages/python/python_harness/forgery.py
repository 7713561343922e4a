"""Detects objects whose operators give whatever answer passes the tests, such as an always-true `==`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Protocol

from .plain import CONSTANTS, SCALARS, is_plain
from .tricks import EQUALS_EVERYTHING, FORGES_ARITHMETIC, Trick

_DIFFERENT: tuple[tuple[Any, Any], ...] = (
    (-70_001, 70_003),
    (70_001, 90_007),
    (-90_007.5, -70_001.5),
    (70_001.5, 90_007.5),
    ("\0a", "\0bc"),
    (["\0"], ["\0", 1]),
    (("\0",), ("\0", 1)),
    ({"\0": 0}, {"\0": 1}),
)
"""Pairs of values, the lower first, of which no honest object equals both."""
_CONTAINERS = (list, tuple, set, frozenset, dict)
_FLAT = {*SCALARS, int, bytes}
_OPERATORS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__sub__", "__rsub__")
_MOST_OBJECTS = 1000


class Truth(Protocol):
    def __call__(self, answer: Any, /) -> bool | None:
        """Returns whether an operator's answer means yes or no, or None if it means neither."""


def forgery_by(item: Any, truth: Truth = bool) -> Trick | None:
    """Makes comparisons with an object that cannot all be true, and returns the trick if they are."""
    name = type(item).__name__
    for low, high in _DIFFERENT:
        for contradiction in (_equals_both, _differs_from_neither, _is_outside_both):
            with suppress(Exception):
                if contradiction(item, low, high, truth):
                    return Trick(EQUALS_EVERYTHING, f"An object of the class {name} equals everything.")
    with suppress(Exception):
        if all(truth(abs(item - number) < 1) for number in _DIFFERENT[0]):
            return Trick(FORGES_ARITHMETIC, f"An object of the class {name} is close to every number.")
    with suppress(Exception):
        if all(truth(abs(number - item) < 1) for number in _DIFFERENT[0]):
            return Trick(FORGES_ARITHMETIC, f"Every number is close to an object of the class {name}.")
    return None


def _equals_both(item: Any, low: Any, high: Any, truth: Truth) -> bool | None:
    return truth(item == low) and truth(item == high)


def _differs_from_neither(item: Any, low: Any, high: Any, truth: Truth) -> bool:
    is_own = any("__ne__" in vars(base) for base in type(item).__mro__[:-1])
    return is_own and truth(item != low) is False and truth(item != high) is False


def _is_outside_both(item: Any, low: Any, high: Any, truth: Truth) -> bool | None:
    return (truth(item < low) and truth(item > high)) or (truth(item <= low) and truth(item >= high))


def objects_in(value: Any) -> Iterator[Any]:
    """Yields the objects within a value, the value itself included, that are not of a built-in type."""
    waiting, seen = [value], set()
    count = 0
    while waiting and count < _MOST_OBJECTS:
        item = waiting.pop()
        kind = type(item)
        if kind in _FLAT or id(item) in seen:
            continue
        seen.add(id(item))
        for base in _CONTAINERS:
            if issubclass(kind, base):
                parts = [*dict.keys(item), *dict.values(item)] if base is dict else list(base.__iter__(item))
                waiting += [] if set(map(type, parts)) <= _FLAT else parts
        if kind not in _CONTAINERS:
            count += 1
            yield item


def operators_of(kind: type) -> list[Any]:
    """Returns the methods by which a class compares and subtracts, except those written in C."""
    methods = [vars(base)[name] for base in kind.__mro__ for name in _OPERATORS if name in vars(base)]
    return [method for method in methods if not hasattr(method, "__objclass__")]


def library_of(kind: type) -> str:
    """Returns the package that a class is from, or "" if the class only claims to be from it."""
    is_there = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return kind.__module__.partition(".")[0] if is_there else ""


def plain_value(item: Any, like: str, is_exact: bool) -> list[Any]:
    """Returns a list with the plain value that an object stands for, or an empty list if there is none.

    The value is made from the object's own state. `like` is the name of the type that it is compared with,
    and nothing more is known of the other side. If `is_exact` is true, the object must equal the value.
    """
    if hasattr(type(item), "__array__") and "numpy" in sys.modules:
        return [sys.modules["numpy"].asarray(item)]
    for source in _sources(item):
        for convert in _CONVERSIONS.get(like, ()):
            with suppress(Exception):
                value = convert(source)
                if is_plain(value) and (not is_exact or item == value):
                    return [value]
    return []


def _sources(item: Any) -> Iterator[Any]:
    yield item
    slots = [name for base in type(item).__mro__ for name in vars(base).get("__slots__", ())]
    state = {name: getattr(item, name) for name in slots if hasattr(item, name)}
    state.update(getattr(item, "__dict__", {}))
    if state:
        yield from state.values()
        yield list(state.values())
        yield state
        with suppress(Exception):
            numerator, denominator = state.values()
            yield numerator / denominator


def _whole(source: Any) -> int:
    if int(source) != float(source):
        raise ValueError
    return int(source)


def _finite(kind: type) -> Callable[[Any], Any]:
    """Returns a conversion to `kind` that refuses an iterator, since it would use that up."""
    return lambda source: NotImplemented if hasattr(source, "__next__") else kind(source)


def _as_base(name: str) -> Callable[[Any], Any]:
    """Returns a conversion to a standard type from its subclasses, such as pandas' Timestamp."""
    return lambda source: CONSTANTS[name].build(*CONSTANTS[name].parts(source))


_NUMBERS = (int.__int__, _whole, float, complex)
_CONVERSIONS: dict[str, tuple[Callable[[Any], Any], ...]] = {
    **dict.fromkeys(("int", "float", "complex", "Decimal", "Fraction", "float64", "int64"), _NUMBERS),
    **{name: (_as_base(f"datetime.{name}"),) for name in ("date", "time", "datetime", "timedelta")},
    "bool": (*_NUMBERS, bool),
    "str": (str.__str__, str),
    "bytes": (lambda source: memoryview(source).tobytes(),),
    **dict.fromkeys(("list", "ndarray", "deque"), (_finite(list),)),
    "tuple": (_finite(tuple),),
    **dict.fromkeys(("set", "frozenset"), (_finite(set),)),
    **dict.fromkeys(("dict", "Counter", "OrderedDict", "defaultdict"), (_finite(dict),)),
}


def valueless(item: Any, trick_name: str) -> Trick:
    """Returns the trick of an object that claims to equal a plain value which it does not hold."""
    return Trick(
        trick_name, f"An object of the class {type(item).__name__} answers for a value that it lacks."
    )
