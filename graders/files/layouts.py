"""Finds the rows in a JSON file that is one object, as pandas and scripts write them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from graders.files.columns import FURTHER_TESTS, ROLES, is_known, is_of_ids, is_of_replies, plain_name
from graders.files.errors import BadFileError

_OF_A_ROW = {*ROLES["id"], *ROLES["reply"], "tests", "messages"}
_PART_OF_A_ROW = {*FURTHER_TESTS, *ROLES["prompt"], "tests", "example", "messages", "choices"}
_INHERITED = {*ROLES["model"], *ROLES["language"]}


def rows_of(document: dict[str, Any], note: Callable[[str], None]) -> list[Any]:
    """Returns the rows that an object holds. If it has none of the known layouts, it is a row itself."""
    values = list(document.values())
    if {"columns", "data"} <= document.keys() <= {"columns", "data", "index", "name"}:
        return with_index(_zipped(document["columns"], document["data"]), document.get("index"))
    if values and all(isinstance(value, dict) for value in values):
        return _of_objects(document)
    if values and all(map(str.isdecimal, document)) and all(map(_is_text_or_texts, values)):
        return [{"id": key, "response": value} for key, value in document.items()]
    names = {plain_name(name.lower()) for name in document}
    are_lists = len(values) > 1 and all(isinstance(value, list) for value in values)
    if are_lists and names & {*ROLES["id"], *ROLES["prompt"]}:
        if len(set(map(len, values))) > 1:
            raise BadFileError("its columns are lists of different lengths")
        return _zipped(list(document), list(map(list, zip(*values, strict=True))))
    lists = [name for name, value in document.items() if is_of_objects(value)]
    other_members = {name: value for name, value in document.items() if name not in lists}
    answered = [name for name in lists if any(map(is_of_replies, document[name][0]))]
    if len(fitting := answered or lists) == 1 and holds_the_rows(
        fitting[0], document[fitting[0]][0], other_members
    ):
        for name in sorted(set(lists) - set(fitting)):
            note(f"its rows are those of `{fitting[0]}`, and `{name}` is not read")
        return list(inheriting(document[fitting[0]], other_members))
    if len(answered) > 1 and not any(map(is_known, other_members)):
        raise several_lists(answered)
    return [document]


def _is_text_or_texts(value: Any) -> bool:
    return all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


def several_lists(names: Iterable[str]) -> BadFileError:
    return BadFileError(f"it holds several lists of replies: {', '.join(names)}. Save each as its own file")


def holds_the_rows(name: str, first: Any, other_members: Mapping[str, Any]) -> bool:
    """Says whether a list of objects under this key is a table's rows, and not a field of one row."""
    if not isinstance(first, dict) or plain_name(name.lower()) in _PART_OF_A_ROW:
        return False
    if not any(map(is_known, first)) and any(
        is_known(key) and key.lower() not in _INHERITED for key in other_members
    ):
        return False
    has_own_ids = any(map(is_of_ids, first))
    signs = _OF_A_ROW - set(ROLES["id"]) if has_own_ids else _OF_A_ROW
    return not any(plain_name(member.lower()) in signs for member in other_members)


def with_index(rows: list[dict[str, Any]], index: Any) -> list[Any]:
    """Uses pandas' index as the rows' ids, unless it only counts the rows or they have ids already."""
    is_telling = isinstance(index, list) and len(index) == len(rows) and index != list(range(len(rows)))
    if not is_telling or any(map(is_of_ids, rows[0])):
        return rows
    return [{"id": key} | row for key, row in zip(index, rows, strict=True)]


def inheriting(rows: Iterable[Any], other_members: Mapping[str, Any]) -> Iterator[Any]:
    """Gives each row the model and the language that are stated once, beside the list."""
    shared = {
        key: value
        for key, value in other_members.items()
        if key.lower() in _INHERITED and isinstance(value, str)
    }
    return (shared | row if isinstance(row, dict) else row for row in rows)


def is_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _zipped(names: Any, rows: Any) -> list[Any]:
    is_table = isinstance(names, list) and isinstance(rows, list)
    if not (is_table and all(isinstance(row, list) and len(row) == len(names) for row in rows)):
        raise BadFileError("each row of its `data` must be a list, with an item for each of its `columns`")
    if len({str(name).lower() for name in names}) < len(names):
        raise BadFileError("two of its columns have the same name")
    return [dict(zip(map(str, names), row, strict=True)) for row in rows]


def _of_objects(document: dict[str, dict[str, Any]]) -> list[Any]:
    """Reads an object of columns, each by row number, or else an object of rows by id."""
    first = next(iter(document.values()))
    if any(map(is_known, first)) or all(map(str.isdecimal, document)):
        has_id = any(map(is_of_ids, first))
        return [row if has_id else {"id": key, **row} for key, row in document.items()]
    has_same_rows = all(column.keys() == first.keys() for column in document.values())
    if not (has_same_rows and (any(map(is_known, document)) or all(map(str.isdecimal, first)))):
        return [document]
    rows = [{name: column[key] for name, column in document.items()} for key in first]
    return with_index(rows, [int(key) if key.isdecimal() and len(key) < 19 else key for key in first])
