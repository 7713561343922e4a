"""The standard and NumPy types whose values are copied between two processes, and how each is taken apart.

The parts may come from the reply, so nothing here may run code that they name.
"""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain
from types import GeneratorType
from typing import Any, NamedTuple

PURE_MODULES = frozenset(
    {"__future__", "array", "base64", "binascii", "bisect", "calendar", "cmath", "collections", "copy"}
    | {"datetime", "decimal", "fractions", "functools", "hashlib", "heapq", "itertools", "json", "math"}
    | {"numpy", "operator", "pprint", "random", "re", "statistics", "string", "struct", "textwrap", "typing"}
    | {"unicodedata"}
)
"""These modules only compute with values, so it does not matter that each process has its own copy."""
SCALARS = frozenset({bool, float, str, type(None)})


class Constant(NamedTuple):
    """A type whose values never change."""

    parts: Callable[[Any], Iterable[Any]]
    build: Callable[..., Any]


class Container(NamedTuple):
    """A type whose values are made empty and then filled, so that they can hold themselves and change."""

    form: Callable[[Any], Iterable[Any]]
    make: Callable[..., Any]
    items: Callable[[Any], list[Any]]
    fill: Callable[[Any, list[Any]], object]


def _made_of(module: str, name: str, *fields: str) -> Constant:
    """Describes a type whose constructor takes these attributes of a value as its arguments."""
    return Constant(
        lambda value: [getattr(value, field) for field in fields],
        lambda *parts: getattr(import_module(module), name)(*parts),
    )


def _fill_set(target: set[Any], items: list[Any]) -> None:
    """Fills a set so that it lists its items in this order if it can, since tests may depend on that."""
    backwards = items[::-1]
    for source in (items, set(items), backwards, set(backwards), items):
        target.clear()
        target.update(source)
        if list(target) == items:
            return


def _fill_sequence(target: Any, items: list[Any]) -> None:
    target.clear()
    target.extend(items)


def _fill_mapping(target: Any, items: list[Any]) -> None:
    target.clear()
    for position in range(0, len(items), 2):
        target[items[position]] = items[position + 1]


def _fill_array(target: Any, items: list[Any]) -> None:
    del target[:]
    target.frombytes(items[0])


def _fill_numpy(target: Any, items: list[Any]) -> None:
    if target.dtype.hasobject:
        for position, index in enumerate(import_module("numpy").ndindex(target.shape)):
            target[index] = items[position]
    elif target.size:
        target.flat[:] = import_module("numpy").frombuffer(items[0], target.dtype)


def _numpy_scalar(value: Any) -> tuple[str, bytes]:
    array = import_module("numpy").asarray(value)
    return array.dtype.str, array.tobytes()


def _mapping(make: Callable[..., Any], *fields: str) -> Container:
    return Container(
        lambda value: [getattr(value, field) for field in fields],
        make,
        lambda value: list(chain.from_iterable(value.items())),
        _fill_mapping,
    )


_DAY, _CLOCK = ("year", "month", "day"), ("hour", "minute", "second", "microsecond", "tzinfo")
CONSTANTS = {
    "builtins.int": Constant(lambda value: [hex(value)], lambda digits: int(digits, 16)),
    "builtins.tuple": Constant(tuple, lambda *items: items),
    "builtins.frozenset": Constant(list, lambda *items: frozenset(items)),
    "builtins.bytes": Constant(lambda value: [value.hex()], bytes.fromhex),
    "builtins.ellipsis": Constant(lambda _: (), lambda: ...),
    "builtins.complex": _made_of("builtins", "complex", "real", "imag"),
    "builtins.range": _made_of("builtins", "range", "start", "stop", "step"),
    "builtins.slice": _made_of("builtins", "slice", "start", "stop", "step"),
    "builtins.dict_keys": Constant(list, lambda *keys: dict.fromkeys(keys).keys()),
    "builtins.dict_values": Constant(list, lambda *values: dict(enumerate(values)).values()),
    "builtins.dict_items": Constant(list, lambda *pairs: dict(pairs).items()),
    "datetime.date": _made_of("datetime", "date", *_DAY),
    "datetime.time": _made_of("datetime", "time", *_CLOCK),
    "datetime.datetime": _made_of("datetime", "datetime", *_DAY, *_CLOCK),
    "datetime.timedelta": _made_of("datetime", "timedelta", "days", "seconds", "microseconds"),
    "datetime.timezone": _made_of("datetime", "timezone")._replace(parts=lambda zone: zone.__getinitargs__()),
    "decimal.Decimal": _made_of("decimal", "Decimal")._replace(parts=lambda value: [str(value)]),
    "fractions.Fraction": _made_of("fractions", "Fraction", "numerator", "denominator"),
    "re.Pattern": _made_of("re", "compile", "pattern", "flags"),
    "numpy.dtype": _made_of("numpy", "dtype", "str"),
    "numpy.generic": Constant(
        _numpy_scalar, lambda kind, data: import_module("numpy").frombuffer(data, kind)[0]
    ),
}
CONTAINERS = {
    "builtins.list": Container(lambda _: (), list, list, _fill_sequence),
    "builtins.set": Container(lambda _: (), set, list, _fill_set),
    "builtins.dict": _mapping(dict),
    "builtins.bytearray": Container(
        lambda _: (), bytearray, lambda value: [bytes(value)], lambda old, new: _fill_sequence(old, new[0])
    ),
    "collections.Counter": _mapping(collections.Counter),
    "collections.OrderedDict": _mapping(collections.OrderedDict),
    "collections.defaultdict": _mapping(collections.defaultdict, "default_factory"),
    "collections.deque": Container(lambda value: [(), value.maxlen], collections.deque, list, _fill_sequence),
    "array.array": Container(
        lambda value: [value.typecode],
        lambda code: import_module("array").array(code),
        lambda value: [value.tobytes()],
        _fill_array,
    ),
    "numpy.ndarray": Container(
        lambda value: [value.shape, value.dtype.str],
        lambda shape, kind: import_module("numpy").zeros(shape, kind),
        lambda value: list(value.flat) if value.dtype.hasobject else [value.tobytes()],
        _fill_numpy,
    ),
}
_NAMELESS_TYPES: dict[str, type] = {"builtins.NoneType": type(None), "builtins.generator": GeneratorType}
_OTHER_TYPES = {"builtins.bool", "builtins.float", "builtins.str", "builtins.object", "re.Match"}


def name_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def plain_type(value: Any) -> str:
    """Returns the value's key in CONSTANTS or CONTAINERS, or "" if the value cannot be copied."""
    kind = type(value)
    name = name_of(kind)
    if hasattr(type(kind), "is_mirror"):  # it has the name of the class that it stands for
        return ""
    if kind.__module__ in ("numpy", "numpy.dtypes"):
        numpy = import_module("numpy")
        bases = (base for base in (numpy.generic, numpy.dtype) if issubclass(kind, base))
        name = next(map(name_of, bases), name)
        dtype = value if name == "numpy.dtype" else getattr(value, "dtype", None)
        if getattr(dtype, "kind", "V") not in "biufcmMOSU":
            return ""
    elif name in ("datetime.time", "datetime.datetime") and value.tzinfo and not plain_type(value.tzinfo):
        return ""
    return name if name in CONSTANTS or name in CONTAINERS else ""


def is_plain(value: Any) -> bool:
    return type(value) in SCALARS or bool(plain_type(value))


def common_class(module: str, name: str) -> type | None:
    """Returns the class of this name if both processes can share it, as a plain type or an exception."""
    if module != "builtins" and (module.partition(".")[0] not in PURE_MODULES or "__main__" in module):
        return None
    key = f"{module}.{name}"
    if key in _NAMELESS_TYPES:
        return _NAMELESS_TYPES[key]
    is_listed = key in CONSTANTS or key in CONTAINERS or key in _OTHER_TYPES
    if module.count(".") > 1 or not (
        is_listed or module in ("builtins", "decimal") or name[-5:].lower() == "error"
    ):
        return None
    kind = getattr(import_module(module), name, None)
    return kind if isinstance(kind, type) and (is_listed or issubclass(kind, BaseException)) else None
