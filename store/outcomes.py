"""The cache of outcomes, as opaque text by key."""

from store.database import Database
from store.tables import CachedOutcome


def load(database: Database, key: str) -> str | None:
    with database.read() as session:
        row = session.get(CachedOutcome, key)
        return row.outcome if row else None


def save(database: Database, key: str, outcome: str | None) -> None:
    """None forgets what was there."""
    with database.write() as session:
        if outcome is not None:
            session.merge(CachedOutcome(key=key, outcome=outcome))
        elif row := session.get(CachedOutcome, key):
            session.delete(row)
