"""Reads JSON that fits in memory, and checks JSON values however they were read."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from graders.files import limits
from graders.files.entries import Fields
from graders.files.errors import BadFileError

TOO_DEEP = f"its JSON is nested more than {limits.JSON_LEVELS} levels deep"
TOO_LONG = f"a number of more than {limits.INTEGER_DIGITS:,} digits"
_SPACE = re.compile(r"\s*")


def values_in(text: str) -> list[Any]:
    """Returns the one value of a JSON file, or each of JSON Lines."""
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        near = " ".join(error.doc[max(0, error.pos - 12) : error.pos + 12].split())
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFileError(f"not valid JSON at {place}, near `{near}`: {error.msg}") from error
    except ValueError as error:
        raise BadFileError(f"its JSON holds {TOO_LONG}") from error
    except RecursionError as error:
        raise BadFileError(TOO_DEEP) from error
    check_depth(values)
    if not values:
        raise BadFileError("the file is empty")
    return values


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def check_depth(level: list[Any]) -> None:
    for _ in range(limits.JSON_LEVELS + 1):
        level = [
            child
            for node in level
            if isinstance(node, (dict, list))
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return
    raise BadFileError(TOO_DEEP)


def normalised(entry: Any, schema: str = "") -> Any:
    """Puts an object's keys in lower case, and null in place of NaN, pandas' mark of a missing value.

    A column without a name is only kept as written, since an empty name stands for "no such column".
    """
    if not isinstance(entry, dict):
        return entry
    fields = {
        key.lower(): None if isinstance(value, float) and math.isnan(value) else value
        for key, value in entry.items()
        if key
    }
    return Fields.of(fields, entry, schema)
