"""Reads nested columns, which are named by a dotted path such as `reward_model.ground_truth`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graders.files import literals


def at(row: Mapping[str, Any], path: str) -> Any:
    """Returns the value at a path in lower case, or None. A path may lead into JSON text, and into a list."""
    if path in row:  # a spreadsheet's heading may well have dots
        return row[path]
    value: Any = row
    for step in path.split("."):
        value = literals.parsed(value) if isinstance(value, str) else value
        if isinstance(value, Mapping):
            value = next((item for key, item in value.items() if str(key).lower() == step), None)
        elif isinstance(value, list) and step.isdecimal() and len(step) < 9 and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def with_paths(row: Any, paths: Iterable[str]) -> Any:
    """Gives a row a column for each of these dotted paths that leads to a value."""
    if not isinstance(row, dict):
        return row
    reached = {path: value for path in paths if (value := at(row, path)) is not None}
    if reached:
        row = row.copy()
        row.update(reached)
    return row


def inner_columns(name: str, value: Any, depth: int = 3) -> Iterator[tuple[str, Any]]:
    """Yields the path and the value of each column inside this one."""
    value = literals.parsed(value) if isinstance(value, str) and value.startswith("{") else value
    for key, item in list(value.items())[:100] if depth and isinstance(value, dict) else ():
        yield (path := f"{name}.{str(key).lower()}"), item
        yield from inner_columns(path, item, depth - 1)


def paths_of(row: Mapping[str, Any]) -> list[str]:
    """Lists a row's columns, and then the dotted paths of the columns inside them."""
    inner = (path for name, value in row.items() for path, _ in inner_columns(name, value))
    return list(dict.fromkeys([*row, *inner]))
