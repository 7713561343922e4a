"""Reading the prompts and tests of all problems, one at a time."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import select
from sqlmodel import col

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
    suite: str | None
    """The digest of its tests."""


def every(session: Session) -> Iterator[ProblemText]:
    columns = (getattr(ProblemRow, name) for name in ProblemText._fields)
    return starmap(ProblemText, session.connection().execute(select(*columns).order_by(col(ProblemRow.id))))


def prompt(session: Session, problem_id: int) -> str:
    return str(session.driver.execute("SELECT prompt FROM problem WHERE id = ?", [problem_id]).fetchone()[0])
