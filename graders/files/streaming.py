"""Reads JSON that is too large for memory, one entry at a time.

Python's `json` parses each entry, and this module only steps over the brackets and commas between them. A
large file must give what a small one gives, which rules out the streaming libraries: ijson refuses the `NaN`
that pandas writes, and it, json-stream, jiter and RapidJSON refuse or change half of a surrogate pair, as in
a reply that was cut off inside an emoji.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from graders.files import layouts, limits
from graders.files.columns import is_known, is_of_replies
from graders.files.errors import BadFileError

_SPACE = re.compile(r"\s*")
_LONGEST_TOKEN = 16
"""The length of the longest token.

An error this near to the end of what has been read may only be a token that is cut in two.
"""
_LONG_LINE = 4 << 20


class Opening(NamedTuple):
    """The start of a JSON object that is too large to be read at once."""

    members: dict[str, Any]
    leads_to_rows: bool
    """Whether the member after these is the list of its rows."""


def json_entries(pieces: Iterator[str]) -> Iterator[Any]:
    """Yields the items of a JSON list, or the values of JSON Lines."""
    reader = _Reader(pieces)
    if reader.takes("["):
        yield from _items(reader)
        if reader.peek():
            raise reader.error("Extra data")
    reader.has_lines = True
    while reader.peek():
        yield reader.value()


def opening_of(head: str) -> Opening | None:
    """Reads the start of an object that goes on past this text. Returns None for any other text."""
    reader, members = _Reader(iter([head])), dict[str, Any]()
    name, items = "", list[Any]()
    try:
        for name in _names(reader) if reader.takes("{") else ():
            items = []
            if reader.takes("["):
                items.extend(_items(reader))  # which keeps those before the text ends
                members[name] = items
            else:
                members[name] = reader.value()
    except (BadFileError, ValueError, RecursionError):
        is_first_list = not any(map(layouts.is_of_objects, members.values()))
        first = items[0] if items else None
        return Opening(members, is_first_list and layouts.holds_the_rows(name, first, members))
    return None


def rows_in(pieces: Iterator[str], opening: Opening, note: Callable[[str], None]) -> Iterator[Any]:
    """Yields the rows of an object whose opening leads to them."""
    reader, listed = _Reader(pieces), ""
    reader.takes("{")
    for name in _names(reader):
        if name in opening.members:
            reader.value()
        elif not listed and reader.takes("["):
            listed = name
            yield from layouts.inheriting(_items(reader), opening.members)
        elif layouts.is_of_objects(value := reader.value()) and any(map(is_of_replies, value[0])):
            raise layouts.several_lists([listed, name])
        elif is_known(name):
            note(f"its `{name}` is not used, since in so large a file it must come before the rows")
    if reader.peek():
        raise reader.error("Extra data")


def _items(reader: "_Reader") -> Iterator[Any]:
    is_open = not reader.takes("]")
    while is_open:
        yield reader.value()
        is_open = reader.goes_on("]")


def _names(reader: "_Reader") -> Iterator[str]:
    """Yields the name of each member of an object. The caller takes its value."""
    is_open = not reader.takes("}")
    while is_open:
        if not (isinstance(name := reader.value(), str) and reader.takes(":")):
            raise reader.error("Expecting a name and ':'")
        yield name
        is_open = reader.goes_on("}")


class _Reader:
    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._text, self._position, self._lines = pieces, "", 0, 0
        self.has_lines = False
        """Whether its values are JSON Lines."""

    def peek(self) -> str:
        """Returns the next character that is not white space, or an empty string at the end."""
        while True:
            space = _SPACE.match(self._text, self._position)
            assert space
            if space.end() < len(self._text) or not self._read_more():
                self._position = space.end()
                return self._text[self._position : self._position + 1]

    def takes(self, character: str) -> bool:
        is_next = self.peek() == character
        self._position += is_next
        return is_next

    def goes_on(self, closing: str) -> bool:
        """Consumes the comma after an item or the closing bracket, and says whether another item follows."""
        if self.takes(closing):
            return False
        if not self.takes(","):
            raise self.error("Expecting ',' delimiter")
        return True

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = json.JSONDecoder().raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                complaint, place = error.msg, error.pos - self._position
            else:
                if end < len(self._text) or not self._read_more():
                    if 4 * (end - self._position) > limits.FILE_BYTES:  # a character has up to 4 bytes
                        limits.check_row(limits.bytes_in(self._text[self._position : end]))
                    self._position = end
                    if self._position > len(self._text) // 2:
                        self._forget()
                    return value
                continue
            is_cut = (
                complaint.startswith("Unterminated")
                or self._position + place > len(self._text) - _LONGEST_TOKEN
            )
            if not (is_cut and self._read_more()):
                raise self.error(complaint, place)

    def error(self, complaint: str, offset: int = 0) -> BadFileError:
        line = self._lines + self._text.count("\n", 0, self._position + offset) + 1
        return BadFileError(f"not valid JSON at line {line}: {complaint}")

    def _forget(self) -> None:
        self._lines += self._text.count("\n", 0, self._position)
        self._text, self._position = self._text[self._position :], 0

    def _read_more(self) -> bool:
        """Doubles the text in memory, up to the limit, so that a long entry is parsed only a few times.

        A long line of JSON Lines is read to its end first, so that one past the limit is never parsed.
        """
        unread = self._text[self._position :]
        size, wanted = limits.bytes_in(unread), len(unread)
        limits.check_row(size)
        is_in_line = self.has_lines and len(unread) > _LONG_LINE and "\n" not in unread
        more = []
        for piece in filter(None, self._pieces):
            more.append(piece)
            size += limits.bytes_in(piece)
            wanted -= len(piece)
            is_in_line = is_in_line and "\n" not in piece
            if size > limits.FILE_BYTES or (wanted < 0 and not is_in_line):
                break
        if is_in_line:
            limits.check_row(size)
        if more:
            self._forget()
            self._text = "".join([self._text, *more])
        return bool(more)
