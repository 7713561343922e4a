"""Reading the samples of a benchmark in which a model gets several tries at a problem, such as Aider's."""

from typing import NamedTuple

from sqlalchemy import func, select
from sqlmodel import col

from graders.model.score import Cell
from graders.model.status import FAILED, Status
from graders.model.tries import TryResult
from store.database import Session
from store.filters import CELL, Filter
from store.tables import AttemptRow, SampleRow


class TryPosition(NamedTuple):
    cell: Cell
    key: str
    n: int


def by_place(session: Session, selection: Filter) -> dict[TryPosition, TryResult]:
    is_malformed = (
        select(func.json_extract(AttemptRow.details, "$.is_malformed"))
        .where(col(AttemptRow.id) == SampleRow.attempt_id)
        .scalar_subquery()
    )
    columns = (getattr(SampleRow, name) for name in (*CELL, "key", "n", "status"))
    rows = session.connection().execute(select(*columns, is_malformed).where(selection.condition()))
    return {
        TryPosition(Cell(*cell), key, n): TryResult(
            status == Status.PASSED, status in FAILED, bool(malformed)
        )
        for *cell, key, n, status, malformed in rows
    }
