"""Moving commits from SQLite's log, the `-wal` file, into the database file whenever writing pauses.

SQLite does that only when the log is long or its last connection closes. Until then, a copy of the database
file would lack them.
"""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

IDLE_SECONDS = 1.0


class Checkpointer:
    """Watches a database's log from a thread, whichever process writes to it."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._stopped = threading.Event()
        self._lock = threading.RLock()  # the garbage collector may call `stop` on our own thread
        threading.Thread(target=self._watch, name="checkpointer", daemon=True).start()

    def stop(self) -> None:
        """Makes a last checkpoint, since another program, such as a notebook, may keep the database open."""
        self._stopped.set()
        if self._log_state():
            self._checkpoint()

    def _watch(self) -> None:
        previous = moved = None
        while not self._stopped.wait(IDLE_SECONDS):
            state = self._log_state()
            if state and state == previous and state != moved and self._checkpoint():
                moved = state
            previous = state

    def _log_state(self) -> tuple[int, int] | None:
        """Returns the time and size of the log, or None if it is absent or empty."""
        try:
            status = Path(f"{self._database}-wal").stat()
        except OSError:
            return None
        return (status.st_mtime_ns, status.st_size) if status.st_size else None

    def _checkpoint(self) -> bool:
        """Returns whether all of the log was moved. It waits for nobody, and makes nobody wait."""
        address = f"{self._database.as_uri()}?mode=rw"
        try:
            with self._lock, closing(sqlite3.connect(address, uri=True, timeout=0)) as connection:
                is_busy, frames, moved = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        except sqlite3.Error:  # such as a full disk; the log keeps the commits
            return False
        return not is_busy and moved == frames
