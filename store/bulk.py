"""Reading and writing many rows, where SQLAlchemy's work on each value costs more than SQLite's."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from sqlalchemy import JSON, ColumnElement, String, type_coerce
from sqlmodel import SQLModel

from store.database import Session

Rows = Sequence[dict[str, Any]]
"""Rows as mappings from column name to value. All of them must have the same keys.

A string in a JSON column is taken to be encoded already.
"""

MOST_PARAMETERS = 900  # before 3.32, SQLite takes 999 by default


def insert(session: Session, table: type[SQLModel], rows: Rows, **shared: object) -> None:
    """Inserts rows, which all get the `shared` values too. Column defaults are not applied.

    Each statement takes many rows, because SQLite copies every page that it changes once for each statement.
    """
    if not rows:
        return
    names = list(rows[0])
    columns = ", ".join(f'"{name}"' for name in (*shared, *names))
    head = f"INSERT INTO {table.__tablename__} ({columns}) SELECT {'?, ' * len(shared)}*"
    marks = f"({', '.join('?' * len(names))})"
    values, step = _values(table, names, rows), (MOST_PARAMETERS - len(shared)) // len(names)
    session.flush()
    for start in range(0, len(values), step):
        batch = values[start : start + step]
        sql = f"{head} FROM (VALUES {', '.join([marks] * len(batch))})"
        session.connection().exec_driver_sql(sql, (*shared.values(), *chain.from_iterable(batch)))


def update(session: Session, table: type[SQLModel], rows: Rows) -> None:
    """Updates rows, finding each by its `id`."""
    if not rows:
        return
    names = [name for name in rows[0] if name != "id"]
    changes = ", ".join(f'"{name}" = ?' for name in names)
    sql = f"UPDATE {table.__tablename__} SET {changes} WHERE id = ?"
    session.flush()
    session.connection().exec_driver_sql(sql, _values(table, [*names, "id"], rows))


def _values(table: type[SQLModel], names: Sequence[str], rows: Rows) -> list[tuple[Any, ...]]:
    """Returns the values of each row in the order of `names`.

    It encodes JSON in place, which changes the rows.
    """
    for column in SQLModel.metadata.tables[str(table.__tablename__)].columns:
        for row in rows if isinstance(column.type, JSON) and column.name in names else ():
            if not isinstance(value := row[column.name], str | None):
                row[column.name] = "{}" if value == {} else json.dumps(value)
    return list(map(itemgetter(*names), rows))


def undecoded(table: type[SQLModel], names: Iterable[str]) -> list[ColumnElement[Any]]:
    """Returns columns to select, with JSON left as text, so that it is parsed only if it is needed."""
    columns = SQLModel.metadata.tables[str(table.__tablename__)].columns
    return [
        type_coerce(columns[n], String) if isinstance(columns[n].type, JSON) else columns[n] for n in names
    ]
