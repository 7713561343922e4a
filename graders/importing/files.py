"""Walking files, folders and zips, and reading the JSON in them."""

import gzip
import hashlib
import json
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from graders.errors import UserError, reason

MAX_FILE_BYTES = 1 << 30
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError)
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile("[\ud800-\udfff]")


class BadFileError(UserError):
    """Says what is wrong with a file, without naming it."""


@dataclass(frozen=True)
class Location:
    """A file on disk or in a zip, whose path then runs through the zip's."""

    path: PurePosixPath
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    named: bool = False
    """The user gave this very file, not a folder around it."""

    @property
    def name(self) -> str:
        return re.sub(r"\.gz$", "", self.path.name, flags=re.IGNORECASE)

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def folders(self) -> list[str]:
        """The folders' names from the innermost outwards. A zip counts as a folder."""
        return [re.sub(r"\.zip$", "", name, flags=re.IGNORECASE) for name in reversed(self.path.parts[1:-1])]


class InputFile:
    """A location's content, read at most once."""

    def __init__(self, location: Location) -> None:
        self.location = location

    @cached_property
    def data(self) -> bytes:
        compressed = self.location.name != self.location.path.name
        try:
            with self.location.open() as stream:
                data = (gzip.GzipFile(fileobj=stream) if compressed else stream).read(MAX_FILE_BYTES + 1)
        except _UNREADABLE as error:
            raise BadFileError(reason(error)) from error
        if len(data) > MAX_FILE_BYTES:
            raise BadFileError(f"it holds more than {MAX_FILE_BYTES >> 20} MB; split it")
        return data

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def records(self) -> list[Any]:
        """The entries of a JSON list or of JSON Lines, with lower-case keys. Empty for other files."""
        name = self.location.name.lower()
        if name.endswith(".npy") or not (name.endswith(_JSON_SUFFIXES) or self.location.named):
            return []
        try:
            values = list(_json_values(self.data.decode(json.detect_encoding(self.data))))
        except json.JSONDecodeError as error:
            near = " ".join(error.doc[max(0, error.pos - 12) : error.pos + 12].split())
            place = f"line {error.lineno}, column {error.colno}"
            raise BadFileError(f"not valid JSON at {place}, near `{near}`: {error.msg}") from error
        except UnicodeDecodeError as error:
            raise BadFileError(f"not UTF-8 text at byte {error.start}; save it as UTF-8") from error
        except (RecursionError, ValueError) as error:
            raise BadFileError("its JSON is nested too deeply or holds too long a number") from error
        if not values:
            raise BadFileError("the file is empty")
        entries = values[0] if len(values) == 1 and isinstance(values[0], list) else values
        return [{k.lower(): v for k, v in e.items()} if isinstance(e, dict) else e for e in entries]

    def has(self, *names: str) -> bool:
        """Whether the file is of a shape. One entry is enough, so that a flaw in another gets reported."""
        return any(shape.issuperset(names) for shape in self._shapes)

    @cached_property
    def _shapes(self) -> set[frozenset[str]]:
        return {frozenset(record) for record in self.records if isinstance(record, dict)}


def storable(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, which SQLite refuses."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def walk(path: Path) -> Iterator[Location]:
    """Whatever cannot be listed comes as a location that fails to open, and is reported then."""
    # Not `resolve`: a link keeps its name, which may be the model's.
    path = Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111
    yield from _walk(path, set(), named=True)


def _walk(path: Path, seen: set[Path], *, named: bool = False) -> Iterator[Location]:
    shown = PurePosixPath(storable(str(path)))
    try:
        if path.is_dir():
            if path.resolve() not in seen:
                for child in sorted(path.iterdir()):
                    if not _is_litter(child.name):
                        yield from _walk(child, seen | {path.resolve()})
        elif path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                members = sorted(member.filename for member in archive.infolist() if not member.is_dir())
            for name in members:
                parts = [part for part in re.split(r"[/\\]", storable(name)) if part not in ("", ".", "..")]
                if parts and not any(map(_is_litter, parts)):
                    yield Location(shown.joinpath(*parts), partial(_member, path, name))
        elif path.is_file() or named:
            path.stat()
            yield Location(shown, lambda: path.open("rb"), named)
    except _UNREADABLE as error:
        yield Location(shown, partial(_fail, error), named=True)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "__pycache__", "node_modules")


@contextmanager
def _member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(name) as stream:
        yield stream


def _fail(error: Exception) -> AbstractContextManager[IO[bytes]]:
    raise error


def _json_values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value
