"""A private copy of another database, in today's format."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from store import migrations
from store.database import Database, StoreError
from store.merging.scratch import scratch_folder
from toolchains.errors import reason

_SIGNATURE = b"SQLite format 3\0"
_WAL_HEADER_BYTES = 32
_TRIES = 5


def is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


@contextmanager
def snapshot(path: Path) -> Iterator[Database]:
    """Yields a copy that may be changed, or raises StoreError.

    SQLite never opens the original, since even a reader would make files beside it.
    """
    with ExitStack() as stack:
        try:
            copy = stack.enter_context(scratch_folder()) / "other.db"
            _copy(path.resolve(), copy)
            _check(copy)
        except OSError as error:
            raise StoreError(
                f"it cannot be copied to the temporary folder: {reason(error)}."
                " Set TMPDIR to a folder with room for it"
            ) from error
        except sqlite3.Error as error:
            raise StoreError(f"it is cut short or damaged: {error}") from error
        try:
            database = Database(copy)
        except StoreError as error:
            raise StoreError(str(error).removeprefix(f"{copy}: ")) from error
        with closing(database):
            yield database


def _copy(original: Path, copy: Path) -> None:
    """Copies the file with its journal, and starts again if a writer changed it during the copy."""
    for _ in range(_TRIES):
        before = _state(original)
        shutil.copyfile(original, copy)
        for suffix in ("-wal", "-journal"):
            try:
                shutil.copyfile(f"{original}{suffix}", f"{copy}{suffix}")
            except FileNotFoundError:
                Path(f"{copy}{suffix}").unlink(missing_ok=True)
        if _state(original) == before:
            return
    raise StoreError("it kept changing while it was read. Try again when its run has ended")


def _state(path: Path) -> tuple[int, int, bytes]:
    """Returns the state that must not change during a copy.

    The write-ahead log may grow, but its header changes when it starts over.
    """
    try:
        with Path(f"{path}-wal").open("rb") as log:
            header = log.read(_WAL_HEADER_BYTES)
    except FileNotFoundError:
        header = b""
    status = path.stat()
    return status.st_mtime_ns, status.st_size, header


def _check(copy: Path) -> None:
    with closing(sqlite3.connect(copy)) as connection:
        migrations.make_readable(connection)
        if connection.execute("PRAGMA application_id").fetchone() != (migrations.APPLICATION_ID,):
            raise StoreError("it is another program's SQLite database. Save its table as CSV or Parquet")
        if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StoreError("it is cut short or damaged")
