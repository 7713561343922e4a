"""Reads the fields of a file's entries, with errors that say where the flaw is."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, TypeAdapter

from graders.files import chats, literals
from graders.files.errors import BadFileError
from graders.model.suite import StdinTest
from graders.model.text import storable

REPLY_FIELDS = ("response", "responses", "reply", "replies", "generation", "generations", "completion")
LOGGED = "logged_reply"
"""The field with the replies, in the rows that another harness's log is read as."""
CHAT_FIELDS = ("messages", "conversation", "conversations")


class Fields(dict[str, Any]):
    """A row, keyed by its columns' names in lower case."""

    __slots__ = ("schema", "written")
    written: Mapping[str, Any]
    """The row as its file has it."""
    schema: str
    """The types of its columns in a Parquet or Arrow file, encoded."""

    @classmethod
    def of(cls, fields: Mapping[str, Any], written: Mapping[str, Any], schema: str = "") -> Self:
        row = cls(fields)
        row.written, row.schema = written, schema
        return row

    def copy(self) -> Self:
        return self.of(self, self.written, self.schema)


class Cells(Fields):
    """A row of a spreadsheet, where a list or a missing value can only be written as text."""

    __slots__ = ()


class Valued(str):
    """The text of a workbook's cell that holds a number or a truth value."""

    value: object


class Converted(Valued):
    """The text of a cell that a spreadsheet has turned into a value, where what was typed is not known."""

    kind: str
    """What the spreadsheet has turned it into, such as "a date"."""

    @classmethod
    def of(cls, text: str, kind: str) -> "Converted":
        converted = cls(text)
        converted.kind, converted.value = kind, text
        return converted


class _Test(BaseModel, defer_build=True):
    input: object
    output: object


_TESTS = TypeAdapter(list[_Test], config={"defer_build": True})


@dataclass(frozen=True)
class Entry:
    """One row or object of a file."""

    position: int
    fields: dict[str, Any]

    def error(self, complaint: str) -> BadFileError:
        return BadFileError(f"entry {self.position + 1}: {complaint}")

    def require(self, name: str) -> Any:
        if name not in self.fields:
            raise self.error(f"'{name}' is missing")
        return self.fields[name]

    def text(self, name: str) -> str:
        """Returns a field as text. An absent or null field gives an empty text."""
        return self.as_text(self.fields.get(name), name)

    def required_text(self, name: str) -> str:
        """Returns a field as text, and raises if it is absent or null. It may be empty."""
        if self.require(name) is None:
            raise self.error(f"'{name}' is null")
        return self.text(name)

    def nonblank_text(self, name: str) -> str:
        """Returns a field as text, and raises if it is absent, null or only white space."""
        text = self.required_text(name)
        if not text.strip():
            raise self.error(f"'{name}' is empty")
        return text

    def texts(self, name: str) -> list[str]:
        """Returns the replies in a field that holds one, a list, or a list of [prompt, reply] pairs.

        A null or an empty list counts as one empty reply.
        """
        value = self.require(name)
        listed = (value or [None]) if isinstance(value, list) else [value]
        return [
            self.as_text(item[1] if isinstance(item, list) and len(item) == 2 else item, name)
            for item in listed
        ]

    def data(self, name: str) -> Any:
        """Returns a field, and for a text that spells a list or an object, that list or object."""
        value = self.fields.get(name)
        return literals.parsed(value) if isinstance(value, str) else value

    def lines(self, name: str) -> list[str]:
        """Returns a field that is a list of texts. One text is a list of one, and none an empty list."""
        value = self.data(name)
        listed = value if isinstance(value, list) else [value]
        return [text for item in listed if (text := self.as_text(item, name))]

    def replies(self, name: str) -> list[str]:
        """Returns the replies in a field whose replies are code. It may also hold a chat, or spell a list."""
        value = self.require(name)
        if isinstance(self.fields, Cells):
            listed = self.data(name)
            is_list = isinstance(listed, list) and all(
                isinstance(item, str | dict | list | None) for item in listed
            )
            is_list = is_list or (isinstance(listed, dict) and chats.endings_of(listed) != [])
            value = listed if is_list else None if value.strip().lower() == "nan" else value
        try:
            return Entry(self.position, {name: chats.replies_in(value)}).texts(name)
        except ValueError as error:
            raise self.error(f"'{name}' {error}") from error

    def as_text(self, value: object, name: str) -> str:
        if isinstance(value, list | dict):
            raise self.error(f"'{name}' must be text")
        if isinstance(value, bytes):
            raise self.error(f"'{name}' is binary, and no UTF-8 text")
        is_missing = value is None or (isinstance(value, float) and math.isnan(value))
        return "" if is_missing else storable(str(value))

    def as_tests(self, listed: object) -> tuple[StdinTest, ...]:
        """Reads stdin tests from a list of {input, output}, or from JSON text that holds one."""
        try:
            tests = _TESTS.validate_python(json.loads(listed) if isinstance(listed, str) else listed)
        except (ValueError, RecursionError) as error:
            raise self.error("its tests must be a list of {input, output}") from error
        for number, test in enumerate(tests, 1):
            if test.output is None:
                raise self.error(f'the output of its test {number} is null; for no output, write ""')
        return tuple(
            StdinTest.of(self.as_text(test.input, "input"), self.as_text(test.output, "output"))
            for test in tests
        )

    def key(self, name: str = "id") -> str:
        """Returns a field as an id, which is the same for 7, 7.0 and "7"."""
        value = self.require(name)
        key = self.as_text(
            int(value) if isinstance(value, float) and value.is_integer() else value, name
        ).strip()
        if not key:
            raise self.error(f"'{name}' is empty")
        return key


def entries(records: Iterable[Any]) -> Iterator[Entry]:
    for position, record in enumerate(records):
        entry = Entry(position, record)
        if not isinstance(record, dict):
            raise entry.error("not an object")
        yield entry


class Numbering:
    """Numbers the replies that share an id: each is another sample of that problem."""

    def __init__(self) -> None:
        self._seen: dict[str, int] = {}
        self._latest: tuple[int, set[str]] = (-1, set())
        """The latest entry's position, and the ids that it is the first to have."""
        self._repeats, self._first_repeat = 0, ""

    def next(self, entry: Entry, key: str, scope: str = "") -> int:
        """Returns how many replies with this id came before. Each scope is counted separately."""
        identity = f"{scope}\0{key}"
        before = self._seen.get(identity, 0)
        self._seen[identity] = before + 1
        if self._latest[0] != entry.position:
            self._latest = entry.position, set()
        if not before:
            self._latest[1].add(identity)
        elif identity not in self._latest[1]:
            self._repeats += 1
            self._first_repeat = self._first_repeat or f"id {key} at entry {entry.position + 1}"
        return before

    @property
    def notes(self) -> tuple[str, ...]:
        if not self._repeats:
            return ()
        return (f"repeated ids ({self._repeats}, first {self._first_repeat}) count as further samples",)
