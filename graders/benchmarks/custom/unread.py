"""Finds the columns of a table that would go unread, though they hold replies or tests."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import Any

from graders.files import nested
from graders.files.columns import ROLES, is_of_tests, plain_name
from graders.files.inputs import InputFile

_ROWS = 20
_LIKE_CODE = re.compile(r"```|\A\n*+(?:\t| {2})|\Areturn\b|\breturn\b.*\n|\bdef \w|\w\(.*\)|\w = \S|[;{]\n")
_OF_A_PROBLEM = ("starter_code", "metadata", "canonical_solution", "solutions", "declaration", "signature")
_NAME_OF_TESTS = re.compile(
    r"(?<![a-z])(?:(?:unit|doc|py)?test|assert|expected|check(?:er|s)?$|cases$|inputs?$|io$)"
)
_TESTS = re.compile(r"""\A\W{0,4}assert\b|\A[\[{].*?["'](?:inputs?|tests?|test_cases)\\?["']:""")
_PAIRS = re.compile(r"""\A\W{0,4}assert\b|\A\[?\{\s*+["'](?:inputs?|stdin)["']:""")


def with_code(file: InputFile, read: Set[str], *, looks_inside: bool = False) -> list[str]:
    """Lists the unread columns that hold code, and so may be the replies.

    With `looks_inside`, the paths of nested columns are listed too.
    """
    cells = list(_cells(file, {*read, *_OF_A_PROBLEM}))
    if looks_inside:
        inner = (cell for name, value in cells for cell in nested.inner_columns(name, value))
        cells += [(path, value) for path, value in inner if path not in read and _may_be_reply(path)]
    paths = (path for path, value in cells if isinstance(value, str | list) and _is_code(value))
    return list(dict.fromkeys(paths))


def _may_be_reply(path: str) -> bool:
    name = plain_name(path.rpartition(".")[2])
    return not (name in (*_OF_A_PROBLEM, *ROLES["prompt"], *ROLES["reference"]) or is_of_tests(name))


def _is_code(value: Any) -> bool:
    text = "\n".join(map(str, value[:3])) if isinstance(value, list) else value
    return _LIKE_CODE.search(text[:2000]) is not None and not _PAIRS.match(text[:500])


def with_tests(cells: Iterable[tuple[str, Any]], *, is_strict: bool) -> Iterator[str]:
    """Yields the paths of the cells that hold tests.

    Unless `is_strict`, a name such as `expected` is enough.
    """
    for name, value in cells:
        inner = (path for path, item in nested.inner_columns(name, value) if _holds_tests(item))
        if _holds_tests(value):
            yield name
        elif path := next(inner, ""):
            yield path
        elif not is_strict and _may_be_tests(plain_name(name), value):
            yield name


def _holds_tests(value: Any) -> bool:
    if isinstance(value, dict):
        return isinstance(value.get("inputs"), list) and isinstance(value.get("outputs"), list)
    return isinstance(value, str | list) and _PAIRS.match(str(value[:500])) is not None


def _may_be_tests(column: str, value: object) -> bool:
    """Says whether a cell's name or text suggests tests. A truth value or one word is a result or an id."""
    if value in (None, "", [], {}, "[]", "{}") or isinstance(value, bool):
        return False
    text = str(value)
    if column in ("input", "inputs") or _TESTS.search(text[:500]):
        return True
    return bool(_NAME_OF_TESTS.search(column) and not re.fullmatch(r"[\w./:%-]*", text.strip()))


def _cells(file: InputFile, read: Set[str]) -> Iterator[tuple[str, Any]]:
    rows = (row for row in file.known_by[:_ROWS] if isinstance(row, dict))
    return ((name, value) for row in rows for name, value in row.items() if name not in read)
