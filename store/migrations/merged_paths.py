"""The part of step 14 that SQL cannot do: the files that have been merged get their original paths."""

import re
import sqlite3

_UNDER_A_DATABASE = re.compile(r"(?i).*\.(?:db|sqlite3?|bak)(/.+)|.+(/\((?:recorded|generated)\))")


def convert(connection: sqlite3.Connection) -> None:
    for number, path in connection.execute("SELECT id, path FROM source").fetchall():
        if match := _UNDER_A_DATABASE.fullmatch(path):
            original = re.sub(r"^/(?=\(\w+\)$)", "", match[1] or match[2])
            connection.execute("UPDATE source SET original_path = ? WHERE id = ?", [original, number])
