"""The outcomes of datasets' own solutions, kept in the user's cache folder for every database."""

import json
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from store import encoding
from store.texts import DAMAGE, TextWriter, compressed, decompressed
from toolchains import folders
from toolchains.blob import Blob
from toolchains.job import Outcome

_KEPT_BYTES = 256 << 20


class ReferenceOutcomes:
    """An OutcomeStore with a file for each key. Any number of threads and processes may share it.

    A file appears whole or not at all. One that cannot be read or written only means that the job runs again.
    """

    def __init__(self, folder: Path | None = None, kept_bytes: int = _KEPT_BYTES) -> None:
        self.folder = folder or folders.cache_folder() / "references"
        self._kept_bytes = kept_bytes
        self._room = 0
        """The bytes that may be written before the folder is measured again."""
        self._lock = threading.Lock()
        with suppress(OSError):
            self.folder.mkdir(0o700, exist_ok=True)

    def load(self, key: str) -> Outcome | None:
        path = self.folder / key
        try:
            with path.open("rb") as file:
                if os.fstat(file.fileno()).st_uid != os.geteuid():  # someone else could choose our verdicts
                    return None
                stored = decompressed(file.read())
            os.utime(path)
        except (OSError, *DAMAGE):
            return None
        return encoding.outcome_of(stored, key, _no_text)

    def save(self, key: str, outcome: Outcome | None) -> None:
        with suppress(OSError):
            if outcome is None:
                (self.folder / key).unlink()
                return
            data = compressed(encoding.outcome_json(outcome, _InlineWriter()))
            if len(data) <= self._kept_bytes // 8:
                self._make_room(len(data))
                descriptor, unfinished = tempfile.mkstemp(dir=self.folder)
                with os.fdopen(descriptor, "wb") as file:
                    file.write(data)
                Path(unfinished).replace(self.folder / key)

    def _make_room(self, size: int) -> None:
        """Now and then removes the files that were used least recently, until an eighth is free."""
        with self._lock:
            if size > self._room:
                self._room = self._kept_bytes // 8
                files = sorted(self._files(), reverse=True)
                total = self._room
                for _, file_size, path in files:
                    if (total := total + file_size) > self._kept_bytes:
                        path.unlink(missing_ok=True)
            self._room -= size

    def _files(self) -> Iterator[tuple[int, int, Path]]:
        """Yields the time of last use, the size and the path of each file."""
        for path in self.folder.iterdir():
            with suppress(FileNotFoundError):  # another process has removed it
                status = path.stat()
                yield status.st_mtime_ns, status.st_size, path


class _InlineWriter(TextWriter):
    """Leaves every text where it stands, since there is no database to refer to."""

    def text(self, value: Blob | str) -> str:
        return value if isinstance(value, str) else value.read()

    def document(self, value: object) -> str:
        return json.dumps(value)


def _no_text(digest: str) -> str:
    raise KeyError(digest)
