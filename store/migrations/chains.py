"""Gives each multi-level problem of MultiCodeIF the labels of the levels before it, as importing does."""

import json
import sqlite3


def convert(connection: sqlite3.Connection) -> None:
    query = """SELECT id, source_id, level, reference, details FROM problem
        WHERE benchmark = 'multicodeif' AND level != '' ORDER BY source_id, id"""
    chain: list[str] = []
    last_source = None
    for number, source, level, reference, details in connection.execute(query).fetchall():
        if source != last_source or level != str(len(chain)):
            chain, last_source = [], source
        if chain:
            stored = json.dumps(json.loads(details) | {"earlier": chain})
            connection.execute("UPDATE problem SET details = ? WHERE id = ?", [stored, number])
        if level == str(len(chain)):
            chain.append(reference)
