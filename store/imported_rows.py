"""Stores and reads the rows of imported tables, which are kept beside their samples and problems."""

import json
from collections import Counter
from collections.abc import Collection, Iterable
from random import Random
from typing import Literal

from graders.model.imported_row import ImportedRow
from store.database import Session

Owner = Literal["sample", "problem"]

_STORED = {"sample": ImportedRow._fields[:5], "problem": ImportedRow._fields[:3]}
_LOOKED_AT = 2000


def save(session: Session, owner: Owner, rows: Iterable[tuple[int, ImportedRow | None]]) -> None:
    """Stores the row of each of these samples or problems, which are given by their ids."""
    names = _STORED[owner]
    present = [(number, row) for number, row in rows if row]
    if not present:
        return
    with session.writing_texts() as texts:
        for _, row in present:
            for text in row.texts:
                texts.keep(text)
    old, new = ", ".join(names), ", ".join(f"excluded.{name}" for name in names)
    session.flush()
    session.driver.executemany(
        f"""INSERT INTO {owner}_cells ({owner}_id, {old}) VALUES (?{", ?" * len(names)})
        ON CONFLICT ({owner}_id) DO UPDATE SET ({old}) = ({new}) WHERE ({old}) IS NOT ({new})""",
        [(number, *row[: len(names)]) for number, row in present],
    )


def read(session: Session, owner: Owner, ids: Collection[int]) -> dict[int, ImportedRow]:
    """Returns the imported row of each of these samples or problems that has one, by id."""
    sql = f"""SELECT {owner}_id, {", ".join(_STORED[owner])} FROM {owner}_cells
        WHERE {owner}_id IN (SELECT value FROM json_each(?))"""
    return {number: ImportedRow(*row) for number, *row in session.driver.execute(sql, [json.dumps([*ids])])}


def columns(session: Session) -> dict[str, Counter[str]]:
    """Lists the columns that filters see, each with its values in a random choice of rows.

    Every file's first row is among those, so that no small file is missed.
    """
    values: dict[str, Counter[str]] = {}
    for owner in _STORED:
        (last,) = session.driver.execute(f"SELECT coalesce(max(id), 0) FROM {owner}_cells").fetchone()
        chosen = Random(0).sample(range(1, last + 1), min(last, _LOOKED_AT))
        firsts = f"SELECT (SELECT id FROM main.{owner} WHERE source_id = source.id LIMIT 1) FROM source"
        sql = f"""SELECT facets FROM {owner}_cells
            WHERE id IN (SELECT value FROM json_each(?)) OR {owner}_id IN ({firsts})"""
        for (facets,) in session.driver.execute(sql, [json.dumps(chosen)]):
            for name, value in json.loads(facets).items():
                values.setdefault(name, Counter()).update(value if isinstance(value, list) else [value])
    return values


def has_column(session: Session, name: str) -> bool:
    """Whether any stored row has a value in the column that filters know by this name."""
    sql = "SELECT 1 FROM {}_cells WHERE json_type(facets, ?) IS NOT NULL LIMIT 1"
    return any(session.driver.execute(sql.format(owner), [f'$."{name}"']).fetchone() for owner in _STORED)
