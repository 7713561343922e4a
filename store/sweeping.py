"""Removing the cached outcomes and the large texts that nothing needs any more."""

import sqlite3
from collections.abc import Iterator

from store.database import Session
from store.texts import REFERENCE

_WITH_SUITES = ("problem", "reply", "supplement")
_WITH_REFERENCES = {
    "attempt": ("test_code", "other_files", "steps", "tests"),
    "cached_outcome": ("outcome",),
    "sample_cells": ("elsewhere",),
    "problem_cells": ("elsewhere",),
}


def sweep(session: Session) -> None:
    """Deletes the outcomes that no attempt used, and the texts that no row refers to."""
    session.flush()
    connection = session.driver
    connection.execute("DELETE FROM cached_outcome WHERE key NOT IN (SELECT cache_key FROM attempt)")
    referenced = {
        reference
        for table in (*_WITH_SUITES, *_WITH_REFERENCES)
        for reference in references(connection, table)
    }
    unread = [digest for kind, digest in referenced if kind == "json"]
    while unread:
        new = set(REFERENCE.findall(session.database.text(unread.pop()))) - referenced
        referenced |= new
        unread += (digest for kind, digest in new if kind == "json")
    needed = {digest for _, digest in referenced}
    unneeded = [row for row in connection.execute("SELECT digest FROM text") if row[0] not in needed]
    connection.executemany("DELETE FROM text WHERE digest = ?", unneeded)


def references(connection: sqlite3.Connection, table: str, after: int = 0) -> Iterator[tuple[str, str]]:
    """Yields the kind and the digest of each text that a table's rows name, from the row after an id on."""
    rows = f"FROM main.{table} WHERE rowid > {after}"
    if table in _WITH_SUITES:
        yield from connection.execute(f"SELECT DISTINCT 'json', suite {rows} AND suite IS NOT NULL")
    for column in _WITH_REFERENCES.get(table, ()):
        for (stored,) in connection.execute(f"SELECT {column} {rows} AND instr({column}, '\"$')"):
            yield from REFERENCE.findall(stored)
