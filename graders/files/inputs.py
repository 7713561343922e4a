"""Reads a file's content as rows, whatever its format."""

import codecs
import hashlib
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from typing import IO, Any

from graders.files import dialects, documents, layouts, limits, signatures, tables
from graders.files.compression import UNPACKERS, UNREADABLE
from graders.files.errors import BadFileError
from graders.files.locations import Format, Location
from graders.files.streaming import Opening, json_entries, opening_of, rows_in
from toolchains.errors import reason

_PIECE, _HEAD, _FIRST_ENTRIES = 1 << 20, 32 << 20, 20
_WITH_ROWS = (Format.JSON, Format.CSV, Format.PARQUET, Format.ARROW, Format.WORKBOOK)


class InputFile:
    """The content of a file. A small file is read once, and a large one anew for each pass over it."""

    def __init__(self, location: Location, named_columns: Iterable[str] = ()) -> None:
        """Prepares to read a file.

        `named_columns` are those that the user has chosen. A dotted path among them becomes a column.
        """
        self.location = location
        self.named_columns = [name.strip().lower() for name in named_columns if name]
        self.origins: dict[str, str] = {}
        """The path in the file of each usual column that a trainer's rows have been given. See `dialects`."""
        self._notes: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        """Returns what the user should know of how it has been read so far."""
        return list(self._notes)

    def note(self, text: str) -> None:
        self._notes[text] = None

    @property
    def is_json(self) -> bool:
        return self.location.format is Format.JSON

    @property
    def is_spreadsheet(self) -> bool:
        return self.location.format in (Format.CSV, Format.WORKBOOK)

    @property
    def is_a_trainers(self) -> bool:
        """Says whether its rows are in one of the `dialects`."""
        return bool(self.known_by and self.origins)

    def mentions(self, word: str) -> bool:
        """Says whether its name, or that of one of the three nearest folders, has this lower-case word."""
        names = " ".join([self.location.name, *self.location.folders[:3]]).lower()
        return bool(re.search(rf"(?<![a-z]){word}(?![a-z])", names))

    @property
    def is_large(self) -> bool:
        """Says whether `stream` should be used in place of `records`."""
        return len(self._head) == _HEAD

    @cached_property
    def data(self) -> bytes:
        return b"".join(self._pieces(limits.FILE_BYTES)) if self.is_large else self._head

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for bundle in self.location.bundles:
            digest.update(bundle.files.digest.encode())
        for piece in self._pieces(limits.STREAMED_BYTES) if self.is_large else [self._head]:
            digest.update(piece)
        return digest.hexdigest()

    @cached_property
    def records(self) -> list[Any]:
        """Returns the file's entries or rows, with lower-case keys.

        It is empty for a file that has no such thing.
        """
        return list(self.read_entries(limits.FILE_BYTES))

    def stream(self) -> Iterator[Any]:
        """Yields the same as `records`, but holds only one entry of a large file in memory."""
        return iter(self.records) if self.is_held else self.read_entries(limits.STREAMED_BYTES)

    @property
    def table(self) -> list[dict[str, str]]:
        """Returns the rows of a CSV file. It is empty for other files."""
        return self.records if self.location.format is Format.CSV else []

    @cached_property
    def document(self) -> dict[str, Any]:
        """Returns the object, unchanged, if the file is JSON with a single object.

        If the object's rows are streamed, it returns only the members that come before them.
        """
        if not self.is_json or (self.is_large and not self._opening):
            return {}
        if self._opening and self._opening.leads_to_rows:
            return self._opening.members
        return self._values[0] if len(self._values) == 1 and isinstance(self._values[0], dict) else {}

    def has(self, *names: str) -> bool:
        """Says whether any entry has all of these fields.

        One entry is enough, so that a flaw in another entry is reported instead of hiding the file's format.
        """
        return any(shape.issuperset(names) for shape in self._shapes)

    def count(self, *names: str) -> int:
        """Counts how many of these fields occur in the file."""
        return sum(self.has(name) for name in names)

    @cached_property
    def known_by(self) -> list[Any]:
        """Returns the entries by which the file is recognised: all, or the first of a streamed file."""
        return self.records if self.is_held else list(islice(self.stream(), _FIRST_ENTRIES))

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """Opens the content for a format whose reader jumps about in it."""
        if not self.is_large:
            yield io.BytesIO(self._head)
            return
        with self._opened() as stream, tempfile.TemporaryFile() as copy:
            if isinstance(stream, io.BufferedReader):
                yield stream
                return
            copy.writelines(self._pieces(limits.STREAMED_BYTES))
            copy.seek(0)
            yield copy

    @property
    def is_held(self) -> bool:
        """Says whether its entries are kept in memory.

        Parquet's and Arrow's are not, as they may be large.
        """
        kind = self.location.format
        return kind not in _WITH_ROWS or (kind not in (Format.PARQUET, Format.ARROW) and not self.is_large)

    @cached_property
    def _shapes(self) -> set[frozenset[str]]:
        return {frozenset(record) for record in self.known_by if isinstance(record, dict)}

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        unpack = UNPACKERS.get(self.location.compression)
        try:
            with self.location.open() as stream:
                yield unpack(stream) if unpack else stream
        except UNREADABLE as error:
            raise BadFileError(reason(error)) from error

    @cached_property
    def _head(self) -> bytes:
        """Returns the whole of a small file, or the start of a large one."""
        limits.check(self.location.size, limits.STREAMED_BYTES)
        with self._opened() as stream:
            head = stream.read(_HEAD)
        signatures.refuse_other(head[: signatures.SIZE], self.location.name)
        return head

    def _pieces(self, most: int) -> Iterator[bytes]:
        limits.check(self.location.size, most)
        with self._opened() as stream:
            for number, piece in enumerate(iter(partial(stream.read, _PIECE), b"")):
                limits.check(number * _PIECE + len(piece), most)
                yield piece

    def read_entries(self, most: int) -> Iterator[Any]:
        """Reads the entries anew. `most` is the number of bytes that the file may unpack to."""
        for row in self._rows_as_written(most):
            yield from dialects.usual_rows(row, self.named_columns, self.origins)

    def _rows_as_written(self, most: int) -> Iterator[Any]:
        match kind := self.location.format:
            case Format.JSON:
                yield from map(documents.normalised, self._json(most))
            case Format.CSV:
                yield from tables.rows(self._blocks(most), self.note)
            case Format.WORKBOOK:
                from graders.files import workbooks  # imported here, since it would slow every start

                with self.seekable() as file:
                    yield from workbooks.rows(file, self.note)
            case Format.PARQUET | Format.ARROW:
                from graders.files import arrow  # likewise

                with self.seekable() as file:
                    yield from arrow.rows(file, kind, most)

    @cached_property
    def _values(self) -> list[Any]:
        return documents.values_in(self._text())

    @cached_property
    def _opening(self) -> Opening | None:
        """Returns the opening of a file that is one large object.

        A JSON Lines file can look like one, if its first line is very long.
        """
        has_lines = self.location.name.lower().endswith((".jsonl", ".ndjson"))
        is_possible = self.is_large and not has_lines
        return opening_of(self._head.decode(self._encoding, errors="ignore")) if is_possible else None

    def _json(self, most: int) -> Iterator[Any]:
        if not self.is_large or (self._opening and not self._opening.leads_to_rows):
            is_list = len(self._values) == 1 and isinstance(self._values[0], list)
            rows = self._values[0] if is_list else self._values
            yield from layouts.rows_of(self.document, self.note) if self.document else rows
            return
        pieces = codecs.iterdecode(self._pieces(most), self._encoding)
        try:
            for entry in rows_in(pieces, self._opening, self.note) if self._opening else json_entries(pieces):
                documents.check_depth([entry])
                yield entry
        except UnicodeDecodeError as error:
            raise BadFileError("not UTF-8 text; save it as UTF-8") from error
        except (ValueError, RecursionError) as error:
            raise BadFileError(f"its JSON is nested too deeply, or holds {documents.TOO_LONG}") from error

    def _blocks(self, most: int) -> Iterator[str]:
        """Yields the text in blocks of whole lines."""
        if not self.is_large:
            yield self._text()
            return
        size = 0
        with self._opened() as stream, io.TextIOWrapper(stream, self._encoding, newline="") as text:
            try:
                while block := text.read(_PIECE):
                    end = text.readline(limits.FILE_BYTES + 1)
                    limits.check_row(limits.bytes_in(end))
                    limits.check(size := size + len(block) + len(end), most)
                    yield block + end
            except UnicodeDecodeError as error:
                raise BadFileError("not UTF-8 text; save it as UTF-8") from error

    @property
    def _encoding(self) -> str:
        return json.detect_encoding(self._head)

    def _text(self) -> str:
        try:
            return self.data.decode(self._encoding)
        except UnicodeDecodeError as error:
            raise BadFileError(f"not UTF-8 text at byte {error.start}; save it as UTF-8") from error
