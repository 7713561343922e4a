"""Defines where an imported file is, and what its name says of its format."""

import io
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum
from pathlib import PurePath, PurePosixPath
from typing import IO

from graders.files.bundles import Bundle
from graders.files.compression import UNPACKERS

ARCHIVE_SUFFIX = re.compile(r"\.(?:zip|tgz|tbz2?|txz|tzst|tar(?:\.(?:gz|bz2|xz|zstd?))?)$", re.IGNORECASE)


class Format(Enum):
    """A kind of file, with the suffixes that it goes by."""

    JSON = (".json", ".jsonl", ".ndjson")
    CSV = (".csv", ".tsv")
    PARQUET = (".parquet", ".pq")
    ARROW = (".arrow", ".feather", ".arrows", ".ipc")
    WORKBOOK = (".xlsx", ".xlsm")
    ARRAY = (".npy",)
    INSPECT = (".eval",)
    OTHER = ()


@dataclass(frozen=True)
class Location:
    """A file on disk or in an archive. The path of a file in an archive starts with the archive's path."""

    path: PurePosixPath
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    named: bool = False
    """Whether the user named this very file, and not a folder around it."""
    size: int = 0
    workplaces: tuple[PurePath, ...] = ()
    """The current folder and the database's, whose names say nothing of this file."""
    bundles: tuple[Bundle, ...] = ()
    """The bundles in it, if it is not a file but the folder of a track's exercises or of a run's results."""

    @property
    def compression(self) -> str:
        """Returns a suffix such as `.gz`, if it has one."""
        suffix = self.path.suffix.lower()
        return suffix if suffix in UNPACKERS else ""

    @property
    def name(self) -> str:
        return self.path.stem if self.compression else self.path.name

    @property
    def stem(self) -> str:
        return stem_of(self.path)

    @property
    def folders(self) -> list[str]:
        """Returns the folders' names from the innermost outwards. An archive counts as a folder."""
        return [ARCHIVE_SUFFIX.sub("", name) for name in reversed(self.path.parts[1:-1])]

    @property
    def format(self) -> Format:
        """Returns the format by the suffix.

        A file that the user names is taken for JSON if it has no known one.
        """
        name = "" if self.bundles else self.name.lower()
        unknown = Format.JSON if self.named else Format.OTHER
        return next((candidate for candidate in Format if name.endswith(candidate.value)), unknown)


def is_readable_name(name: str) -> bool:
    """Says whether a file's name ends like an archive's, or like that of a format that is read."""
    if ARCHIVE_SUFFIX.search(name):
        return True
    return Location(PurePosixPath(name), io.BytesIO).format is not Format.OTHER


def stem_of(path: PurePath) -> str:
    """Returns a file's name without the suffixes of its format and its compression."""
    return PurePosixPath(path.stem).stem if path.suffix.lower() in UNPACKERS else path.stem
