"""Reads a user's benchmark file as the rows of the data file that it names."""

import glob
import hashlib
import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from graders.benchmarks.declaration import BenchmarkSpec, key_error
from graders.files import nested
from graders.files.errors import BadFileError
from graders.files.inputs import InputFile
from graders.files.locations import Location
from graders.files.walking import absolute, walk


def is_benchmark_file(location: Location) -> bool:
    """Says whether a location is a benchmark file that the user has named directly.

    One that is only found in a folder does not count, since it could point to any file on this machine.
    """
    return location.named and location.path.suffix.lower() == ".toml"


class BenchmarkFile(InputFile):
    """A benchmark file as a table.

    It has the data's rows, with a column for each dotted path that it names.
    """

    def __init__(self, location: Location) -> None:
        super().__init__(location)
        self.declaration = BenchmarkSpec.parse(self._text())
        self.name = unicodedata.normalize("NFC", self.declaration.name.strip() or location.stem)
        self.folder = Path(location.path.parent)
        self.named_columns = [path for paths in self.declaration.columns.paths().values() for path in paths]
        if not self.declaration.data:
            raise key_error("data", 'it is missing. Name the file of problems, as in data = "problems.jsonl"')
        self._parts = [
            InputFile(location, self.named_columns)
            for name in self.declaration.data
            for location in self._locations(name)
        ]

    @property
    def is_held(self) -> bool:
        return False

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data + "".join(part.digest for part in self._parts).encode()).hexdigest()

    def read_entries(self, most: int) -> Iterator[Any]:
        for part in self._parts:
            try:
                yield from part.stream()
            except BadFileError as error:
                raise key_error("data", f"{part.location.path}: {error}") from error
            for note in part.notes:
                self.note(note)

    def require_columns(self) -> None:
        """Raises BadFileError unless every column that the file names is in some row."""
        known = dict.fromkeys(name for row in self.stream() if isinstance(row, dict) for name in row)
        if not known:
            raise key_error("data", "it holds no rows with named columns")
        for role, paths in self.declaration.columns.paths().items():
            if missing := [path for path in paths if path not in known]:
                first = next(row for row in self.stream() if isinstance(row, dict))
                listed = ", ".join(dict.fromkeys([*known, *nested.paths_of(first)]))
                raise key_error(f"columns.{role}", f"no row has `{missing[0]}`. The columns are {listed}")

    def _locations(self, name: str) -> list[Location]:
        if "://" in name or "\0" in name:
            raise key_error("data", f"{name} is no path. Download the data, and name its file")
        path = absolute(Path(name) if name.startswith("~") else self.folder / name)
        if os.path.exists(path):  # noqa: PTH110 - never raises
            return list(walk(path))
        matches = glob.glob(name, root_dir=self.folder)  # noqa: PTH207 - Path.glob refuses absolute patterns
        if not matches:
            raise key_error("data", f"there is no {path}. The path starts from the benchmark file's folder")
        return list(walk(*(self.folder / match for match in sorted(matches))))
