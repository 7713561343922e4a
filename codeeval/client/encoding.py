"""Writes a sample as JSON."""

import json
import math
from collections.abc import Mapping
from typing import Any


def encode(sample: Mapping[str, Any]) -> bytes:
    """Encodes a sample as JSON.

    A field that JSON would change, such as one with a tuple or an integer key, is sent as text in Python's
    notation. The service reads that as it reads a table's cell.
    """
    fields = {str(name): _plain(value) for name, value in sample.items()}
    return json.dumps({name: _cell(value) for name, value in fields.items()}).encode()


def is_missing(value: Any) -> bool:
    """Returns whether a value is None or NaN, which is how pandas marks an empty cell."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def _plain(value: Any) -> Any:
    """Converts the arrays and scalars of NumPy and similar libraries to plain Python values."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = list(map(_plain, value))
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, bytes):
        return value.decode()
    return _plain(value.tolist()) if hasattr(value, "tolist") else value


def _cell(value: Any) -> Any:
    if is_missing(value):
        return None
    value = list(value) if isinstance(value, tuple) else value
    return value if _is_json(value) else repr(value)


def _is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_json, value))
    return value is None or isinstance(value, str | int | float)
