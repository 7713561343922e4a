"""The part of step 12 that SQL cannot do: sources get their identities, and tables their problems."""

import re
import sqlite3
import uuid
from pathlib import PurePosixPath

from store import encoding


def convert(connection: sqlite3.Connection) -> None:
    _identify_sources(connection)
    connection.create_function("problem_digest", 2, encoding.problem_digest)
    connection.execute("UPDATE problem SET digest = problem_digest(prompt, suite)")
    # The largest table goes first, so that a truncated copy of it is recognised as a part of it.
    tables = connection.execute(
        """SELECT source_id, "group" FROM sample WHERE benchmark = 'custom' AND superseded = 0
        GROUP BY 1, 2 ORDER BY count(DISTINCT "key") DESC, 1"""
    ).fetchall()
    names: set[str] = set()
    for source_id, group in tables:
        dataset = f"{group} ({source_id})" if group in names else group
        if _add_problems(connection, source_id, group, dataset):
            names.add(dataset)
    _mark_extra(connection)


def _identify_sources(connection: sqlite3.Connection) -> None:
    query = "SELECT id, path, kind, coalesce(nullif(renamed_from, ''), model), variant, digest FROM source"
    for number, path, kind, name, variant, digest in connection.execute(query).fetchall():
        uid = encoding.source_uid(path, name, variant, digest) if digest else uuid.uuid4().hex[:16]
        plain = _plain_name(PurePosixPath(path), name) if kind == "replies" and digest else ""
        connection.execute("UPDATE source SET uid = ?, plain_name = ? WHERE id = ?", [uid, plain, number])


def _plain_name(path: PurePosixPath, model: str) -> str:
    """Returns a model's name without the folders that were put before it, if its path gave it."""
    *before, last = model.split("/")
    if not any(last in part for part in path.parts):
        return ""
    is_repeat = re.fullmatch(r"(?i)(?:run|seed|trial|try)[-_]?\d+", last)
    return last if set(before) <= set(path.parts) and not is_repeat else model


def _add_problems(connection: sqlite3.Connection, source_id: int, group: str, dataset: str) -> bool:
    """Pairs one table's samples with problems, and returns whether it added a problem that no other table
    has.
    """
    rows = """FROM sample JOIN reply ON reply.sample_id = sample.id
        WHERE source_id = ? AND "group" = ? AND superseded = 0"""
    # Nothing recorded whether the ids were the rows' numbers. Where each row has a prompt, that says enough.
    (is_numbered,) = connection.execute(
        f"""SELECT min("key" = CAST(position + 1 AS TEXT) AND prompt != '') {rows}""", [source_id, group]
    ).fetchone()
    (plain_name,) = connection.execute("SELECT plain_name FROM source WHERE id = ?", [source_id]).fetchone()
    pairs, has_brought, scope = [], False, "" if group == plain_name else group
    for number, language, key, prompt, suite in connection.execute(
        f'SELECT sample.id, fixed_language, "key", prompt, suite {rows}', [source_id, group]
    ):
        digest = encoding.problem_digest(prompt if prompt or suite else f"\0{scope}", suite)
        key = digest[:12] if is_numbered else key
        known = connection.execute(
            """SELECT id, dataset FROM problem INDEXED BY problem_key WHERE "key" = ? AND suite IS ?
            AND benchmark = 'custom' AND language = ? AND (suite IS NOT NULL OR digest = ?)""",
            [key, suite, language, digest],
        ).fetchone()
        if known is None:
            added = connection.execute(
                """INSERT INTO problem (source_id, benchmark, dataset, "group", language, "key", prompt,
                    suite, digest, level, reference, details, checked, flaw)
                VALUES (?, 'custom', ?, ?, ?, ?, ?, ?, ?, '', '', '{}', 0, '')""",
                [source_id, dataset, group, language, key, prompt, suite, digest],
            )
            known, has_brought = (added.lastrowid, dataset), True
        pairs.append((*known, not is_numbered, number))
    connection.executemany(
        "UPDATE sample SET problem_id = ?, dataset = ?, paired = 1, has_id = ? WHERE id = ?", pairs
    )
    if is_numbered:
        connection.execute(
            'UPDATE sample SET has_id = 0 WHERE source_id = ? AND "group" = ? AND superseded',
            [source_id, group],
        )
    return has_brought


def _mark_extra(connection: sqlite3.Connection) -> None:
    wrong = connection.execute(
        """SELECT id FROM (
            SELECT id, is_extra != (row_number() OVER (
                PARTITION BY model, variant, "group", fixed_language, problem_id ORDER BY n, position
            ) > 1) AS is_wrong FROM sample WHERE benchmark = 'custom' AND superseded = 0
        ) WHERE is_wrong"""
    ).fetchall()
    connection.executemany("UPDATE sample SET is_extra = NOT is_extra WHERE id = ?", wrong)
