"""Reads the prompts and tests of all problems, one at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import select
from sqlmodel import col

from graders.model.suite import Suite
from store import encoding
from store.database import Session
from store.tables import ProblemRow


class ProblemText(NamedTuple):
    id: int
    source_id: int
    benchmark: str
    dataset: str
    group: str
    language: str
    key: str
    prompt: str
    suite: Suite | None


def every(session: Session) -> Iterator[ProblemText]:
    columns = (getattr(ProblemRow, name) for name in ProblemText._fields)
    for row in session.connection().execute(select(*columns).order_by(col(ProblemRow.id))):
        # Each suite is read once, so a cache would only fill up.
        suite = row.suite and encoding.suite_of(row.suite, session.database.text)
        yield ProblemText._make((*row[:-1], suite))


def prompt(session: Session, problem_id: int) -> str:
    return str(session.driver.execute("SELECT prompt FROM problem WHERE id = ?", [problem_id]).fetchone()[0])
