"""Encodes plain Python values as JSON, so that they leave the program's process without running its code.

A type that JSON lacks is an object with one key, such as {"$tuple": [1, 2]}. Other JSON stands for itself.
"""

from __future__ import annotations

import json
from typing import Any, NamedTuple

_FLAT = {bool, float, str, type(None)}
_LARGE = 1 << 1000  # decimal digits take quadratic time, and Python limits their number


class Opaque(NamedTuple):
    """Stands for an object that is not a plain value. It equals only an `Opaque` of the same type name."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


class Abridged(NamedTuple):
    """Stands for a value that is too large to be sent each time."""

    type_name: str
    length: int
    digest: str

    def __repr__(self) -> str:
        return f"<large {self.type_name} of length {self.length:,}>"


def encode(value: object) -> str:
    try:
        return _ENCODER.encode(_tagged(value))
    except RecursionError:
        return json.dumps({"$object": "endlessly nested"})


def decode(text: str) -> Any:
    """Decodes a value. Raises ValueError, TypeError or RecursionError if `encode` did not write the text."""
    return _DECODER.decode(text)


def _tagged(value: Any) -> Any:
    """Converts a value to JSON's types. A subclass counts as its built-in base, whatever it overrides."""
    kind = type(value)
    if kind in _FLAT:
        return value
    if issubclass(kind, int):
        number = int.__int__(value)
        return number if -_LARGE < number < _LARGE else {"$int": hex(number)}
    if kind is Abridged:
        return {"$abridged": list(value)}
    for base in (list, tuple, set, frozenset):
        if issubclass(kind, base):
            items = _tagged_items(list(base.__iter__(value)))
            if base in (set, frozenset) and set(map(type, items)) != {int}:
                items.sort(key=repr)  # their order depends on the hash seed, and a test's digest must not
            return items if base is list else {f"${base.__name__}": items}
    if issubclass(kind, dict):
        if all(type(key) is str and key[:1] != "$" for key in dict.keys(value)):
            return {key: _tagged(item) for key, item in dict.items(value)}
        return {"$dict": [_tagged_items(list(pair)) for pair in dict.items(value)]}
    return _tagged_other(value, kind)


def _tagged_items(items: list[Any]) -> list[Any]:
    kinds = set(map(type, items))
    if kinds <= _FLAT or (kinds == {int} and min(items) > -_LARGE and max(items) < _LARGE):
        return items
    return [_tagged(item) for item in items]


def _tagged_other(value: Any, kind: type) -> Any:
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, float):
        return float.__float__(value)
    if issubclass(kind, complex):
        return {"$complex": [float(value.real), float(value.imag)]}
    if issubclass(kind, (bytes, bytearray)):
        return {"$bytes": memoryview(value).hex()}
    if kind is type({}.keys()):
        return _tagged(set(value))
    if kind.__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        return _tagged(value.item())
    if kind.__module__ in ("fractions", "decimal") and hasattr(value, "as_integer_ratio"):
        return _tagged(int(value) if float(value).is_integer() else float(value))
    return {"$object": kind.__name__}


_READERS: dict[str, Any] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": dict,
    "$int": lambda digits: int(digits, 16),
    "$complex": lambda parts: complex(*parts),
    "$bytes": bytes.fromhex,
    "$object": lambda name: Opaque(str(name)),
    "$abridged": lambda parts: Abridged(str(parts[0]), int(parts[1]), str(parts[2])),
}


def _untagged(fields: dict[str, Any]) -> Any:
    if len(fields) == 1:
        ((tag, content),) = fields.items()
        if tag in _READERS:
            return _READERS[tag](content)
    return fields


_ENCODER, _DECODER = json.JSONEncoder(separators=(",", ":")), json.JSONDecoder(object_hook=_untagged)
