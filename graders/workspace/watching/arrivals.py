"""Telling which files of a folder are ready to be read.

It polls their sizes and times, because the kernel sends no event for what another machine writes over NFS.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

from graders.files.folders import Listed, listing
from graders.files.locations import Format, Location, is_readable_name
from graders.files.slices import slice_of
from graders.files.walking import Copies, locations_in
from toolchains.errors import reason

SETTLED = 2.0
"""The seconds for which a file must stay the same before it is read."""
ABANDONED = 30.0
"""The seconds after which a file that still looks half-written is read anyway."""
_TEMPORARY = re.compile(r"(?<![a-z])(?:tmp|partial|incomplete)(?![a-z])", re.IGNORECASE)
_TAIL = 32 << 20


@dataclass
class _State:
    version: tuple[int, int, int]
    """Its size, time and inode."""
    since: float
    """When it was first seen at this version."""
    waiting_since: float | None
    """When it first differed from what has been read. None if nothing is left to read."""
    read_size: int = 0


@dataclass
class Arrived:
    """The result of one poll of the folder."""

    ready: dict[Path, list[Location]] = field(default_factory=dict)
    """The files that have something new, each with the locations in it that are to be read."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """The files that are skipped, each with the reason.

    A file that exists only for a moment is not listed.
    """


class Arrivals:
    """Keeps track of a folder's files.

    Times are seconds on the caller's own clock, since a file server's may differ.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._states: dict[Path, _State] = {}
        self._skipped_since: dict[Path, float] = {}

    def look(self, now: float) -> Arrived:
        arrived, skipped, copies = Arrived(), {}, Copies()
        for listed in listing([self._folder]):
            path = listed.path
            if why := self._why_skipped(listed):
                skipped[path] = why
                continue
            try:
                if locations := self._new_in(path, now, copies):
                    arrived.ready[path] = locations
                elif not self._states[path].version[0]:
                    skipped[path] = "it is empty so far"
            except OSError as error:
                skipped[path] = f"it cannot be read: {reason(error)}"
        self._skipped_since = {path: self._skipped_since.get(path, now) for path in skipped}
        arrived.skipped = {
            path: why for path, why in skipped.items() if now - self._skipped_since[path] >= SETTLED
        }
        return arrived

    def _why_skipped(self, listed: Listed) -> str:
        if listed.skipped:
            return f"it cannot be read: {listed.skipped}" if listed.is_error else listed.skipped
        if listed.path == self._folder:
            return "the folder is gone"
        if not is_readable_name(listed.path.name):
            return "the name does not end like that of a known format"
        if word := _TEMPORARY.search(str(listed.path).removeprefix(str(self._folder))):
            return f"`{word[0]}` in the path marks it as unfinished. Rename it, or name it to `import`"
        return ""

    def is_abandoned(self, path: Path, now: float) -> bool:
        return now - self._states[path].since >= ABANDONED

    def read_again(self, path: Path, when: float) -> None:
        """Marks a file to be read again at that time, or earlier if it changes."""
        self._states[path].waiting_since = when

    def _new_in(self, path: Path, now: float, copies: Copies) -> list[Location]:
        """Returns the locations in a file if it is time to read it, and otherwise an empty list."""
        with path.open("rb") as file:  # opening it makes NFS ask the server, and not its cache
            status = os.fstat(file.fileno())
            size, version = status.st_size, (status.st_size, status.st_mtime_ns, status.st_ino)
            state = self._states.setdefault(path, _State(version, now, now))
            if state.version != version:
                state.version, state.since = version, now
                state.waiting_since = min(now, now if state.waiting_since is None else state.waiting_since)
            if state.waiting_since is None or state.waiting_since > now or not size:
                return []
            has_lines = path.suffix.lower() in (".jsonl", ".ndjson")
            is_overdue = has_lines and size >= state.read_size and now - state.waiting_since >= ABANDONED
            is_abandoned = self.is_abandoned(path, now)
            if now - state.since < SETTLED and not is_overdue:
                return []
            # A file that has shrunk is being written anew, and its start alone would drop the other samples.
            if not is_abandoned and (size < state.read_size or _lacks_its_end(path, file, size)):
                return []
            whole = _whole_lines(file, size) if has_lines and not is_abandoned else size
        state.waiting_since, state.read_size = None if whole == size else state.since + ABANDONED, whole
        locations = locations_in(path, copies) if whole else []
        return (
            [replace(location, open=partial(_start, path, whole)) for location in locations]
            if has_lines
            else locations
        )


def _lacks_its_end(path: Path, file: IO[bytes], size: int) -> bool:
    """Whether a CSV file lacks its last line break, which is the only sign that it stops within its last
    cell.
    """
    return path.suffix.lower() in Format.CSV.value and os.pread(file.fileno(), 1, size - 1) not in b"\r\n\0"


def _whole_lines(file: IO[bytes], size: int) -> int:
    """Returns the size of a JSON Lines file without its last line, if that is still being written."""
    if os.pread(file.fileno(), 1, size - 1) == b"\n":
        return size
    last = os.pread(file.fileno(), min(size, _TAIL), max(0, size - _TAIL)).rpartition(b"\n")[2]
    try:
        json.loads(last)
    except (ValueError, RecursionError):
        return size - len(last)
    return size


@contextmanager
def _start(path: Path, size: int) -> Iterator[IO[bytes]]:
    """Opens the first bytes of a file, which stay the same while it grows."""
    with path.open("rb") as file:
        yield slice_of(file.fileno(), 0, size)
