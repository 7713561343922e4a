"""The schema's history. Step N is the file `NNN_*.sql`; steps are only ever added."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from store.migrations import chains, merged_paths, settings, table_problems, typed_details

APPLICATION_ID = 0x43457631
STEPS = tuple(sorted(Path(__file__).parent.glob("[0-9][0-9][0-9]_*.sql")))

_CONVERSIONS = {
    "006_texts": typed_details.convert,
    "012_problems": table_problems.convert,
    "014_merging": merged_paths.convert,
    "017_settings": settings.convert,
    "021_chains": chains.convert,
}
"""The Python functions that run after a step's SQL."""
_PORTABLE_FORMAT = 5
_UNPORTABLE_TRIGGERS = ("tally_insert", "tally_delete", "tally_update")


def make_readable(connection: sqlite3.Connection) -> None:
    """Lets a connection skip the triggers of formats 1 to 4, which SQLite cannot parse before 3.35.

    Nothing is written. It must come before any statement that reads the schema.
    """
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application == APPLICATION_ID and version < _PORTABLE_FORMAT and sqlite3.sqlite_version_info < (3, 35):
        connection.execute("PRAGMA writable_schema = ON")


def apply(connection: sqlite3.Connection, version: int) -> None:
    """Brings a database of this format up to date, within the caller's transaction."""
    if version < _PORTABLE_FORMAT:
        _drop_unportable_triggers(connection)
    for step in STEPS[version:]:
        for statement in _statements(step):
            connection.execute(statement)
        if conversion := _CONVERSIONS.get(step.stem):
            conversion(connection)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {len(STEPS)}")


def _drop_unportable_triggers(connection: sqlite3.Connection) -> None:
    """Drops them by name, or else from the schema table, since DROP does not find one that was skipped."""
    (were_skipped,) = connection.execute("PRAGMA writable_schema").fetchone()
    for name in _UNPORTABLE_TRIGGERS:
        connection.execute(f"DROP TRIGGER IF EXISTS {name}")
        if were_skipped:
            connection.execute("DELETE FROM sqlite_master WHERE type = 'trigger' AND name = ?", [name])
    connection.execute("PRAGMA writable_schema = OFF")


def _statements(step: Path) -> Iterator[str]:
    """Yields a step's statements one by one, since `executescript` would commit the open transaction."""
    statement = ""
    for line in step.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
