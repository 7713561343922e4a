"""The schema's history. Step N is the file `NNN_*.sql`; steps are only ever added."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

APPLICATION_ID = 0x43457631
STEPS = tuple(sorted(Path(__file__).parent.glob("[0-9][0-9][0-9]_*.sql")))


def statements(step: Path) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction around them."""
    statement = ""
    for line in step.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
