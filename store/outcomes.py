"""The cache of outcomes, as opaque text by key."""

import threading

from sqlalchemy import delete
from sqlmodel import col

from store import bulk
from store.database import Database
from store.filter_keys import among
from store.tables import CachedOutcome


class Outcomes:
    """Safe to share between threads. What is saved is seen at once, and written by `flush`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unwritten: dict[str, str | None] = {}
        self._lock = threading.Lock()

    def load(self, key: str) -> str | None:
        with self._lock:
            if key in self._unwritten:
                return self._unwritten[key]
            return self._database.look_up("SELECT outcome FROM cached_outcome WHERE key = ?", key)

    def save(self, key: str, outcome: str | None) -> None:
        """None forgets what was there."""
        with self._lock:
            self._unwritten[key] = outcome

    def flush(self) -> None:
        with self._lock:
            written = dict(self._unwritten)
        if not written:
            return
        with self._database.write() as session:
            session.connection().execute(delete(CachedOutcome).where(among(col(CachedOutcome.key), written)))
            rows = [{"key": key, "outcome": outcome} for key, outcome in written.items() if outcome]
            bulk.insert(session, CachedOutcome, rows)
        with self._lock:
            self._unwritten = {
                key: new for key, new in self._unwritten.items() if written.get(key, "") is not new
            }
