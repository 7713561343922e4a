"""One worker per database. It holds a lock on its log file, which the kernel frees if it dies."""

import fcntl
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graders.errors import UserError, reason
from store.database import DISK_FULL, Database


def log_path(database: Database) -> Path:
    return database.beside("-worker.log")


@contextmanager
def sole_worker(database: Database) -> Iterator[bool]:
    """Whether the caller has become the worker."""
    with log_path(database).open("a") as log:
        try:
            fcntl.flock(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


def is_running(database: Database) -> bool:
    try:
        with log_path(database).open() as log:
            fcntl.flock(log, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return False
    return False


def start(database: Database) -> subprocess.Popen[bytes]:
    """In a session of its own, so that it outlives the terminal. A second one ends by itself."""
    try:
        with log_path(database).open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "graders.running.worker", database.path],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
    except OSError as error:
        raise UserError(f"{log_path(database)}: the worker cannot start: {reason(error)}") from error
    threading.Thread(target=process.wait, daemon=True).start()
    return process


class Keeper:
    """Keeps a worker going for as long as someone watches a run."""

    MAX_FRUITLESS_STARTS = 3

    def __init__(self, database: Database) -> None:
        self._database = database
        self._process: subprocess.Popen[bytes] | None = None
        self._starts = 0
        self._progress: object = None

    def ensure(self, progress: object = None) -> None:
        """Raises UserError once workers keep ending while `progress` stays the same."""
        if progress != self._progress:
            self._progress, self._starts = progress, 0
        if (self._process and self._process.returncode is None) or is_running(self._database):
            return
        if self._starts >= self.MAX_FRUITLESS_STARTS:
            if self._database.is_disk_full():  # and so the log may not say
                raise UserError(f"{self._database.path}: {DISK_FULL}")
            log = log_path(self._database)
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"The worker keeps stopping: {last or 'it was killed'} (see {log})")
        self._starts += 1
        self._process = start(self._database)
