"""Reading samples together with their reply, problem, attempt and annotation."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import accumulate
from operator import itemgetter
from typing import Any

from sqlalchemy import Select, bindparam
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from graders.model.details import StoredDetails
from graders.model.sample import Annotation, Case, Sample
from store import attempts, problems, replies
from store.bulk import undecoded
from store.database import Session, StoreError
from store.filter_keys import Condition, among_json, override_reason
from store.filters import Filter
from store.queries import FILE_ORDER
from store.tables import AnnotationRow, AttemptRow, ProblemRow, ReplyRow, SampleRow

_KEPT_PROBLEMS = 1024
_PARTS = (
    undecoded(SampleRow, Sample._fields),
    undecoded(ReplyRow, replies.COLUMNS),
    undecoded(ProblemRow, problems.COLUMNS),
    undecoded(AttemptRow, attempts.COLUMNS),
    undecoded(AnnotationRow, Annotation._fields),
    [override_reason()],
)
_ENDS = list(accumulate(map(len, _PARTS)))
_split = itemgetter(*map(slice, [0, *_ENDS], _ENDS))


def selected(session: Session, selection: Filter) -> Iterator[Case]:
    """Yields the selected cases, ordered by model, variant and group, and then as in their files.

    Each is read from the database only when the iterator reaches it.
    """
    return _read(session, _query(selection.condition()))


def by_id(session: Session, ids: Iterable[int]) -> dict[int, Case]:
    """Returns the cases of these samples by sample id, including samples that have been superseded."""
    return {case.sample.id: case for case in _read(session, _query_by_id(), ids=json.dumps(list(ids)))}


def get(session: Session, sample_id: int) -> Case:
    if cases := by_id(session, [sample_id]):
        return cases[sample_id]
    raise StoreError(f"Sample {sample_id} has been deleted.")


def details_of_replies(session: Session, selection: Filter) -> dict[int, StoredDetails]:
    """Returns the details of the selected replies by sample id, without reading their texts."""
    rows = select(ReplyRow.sample_id, ReplyRow.details).join(SampleRow).where(selection.condition())
    return dict(session.exec(rows).all())


@cache
def _query_by_id() -> Select[Any]:
    """Building this query takes several times as long as reading one case with it."""
    return _query(among_json(col(SampleRow.id), bindparam("ids")))


def _query(condition: Condition) -> Select[Any]:
    return (
        select_columns(*(column for part in _PARTS for column in part))
        .select_from(SampleRow)
        .join(ReplyRow, col(ReplyRow.sample_id) == SampleRow.id)
        .outerjoin(ProblemRow, col(ProblemRow.id) == SampleRow.problem_id)
        .outerjoin(AttemptRow, col(AttemptRow.id) == SampleRow.attempt_id)
        .outerjoin(AnnotationRow, col(AnnotationRow.sample_id) == SampleRow.id)
        .where(condition)
        .order_by(*FILE_ORDER)
    )


def _read(session: Session, query: Select[Any], **parameters: str) -> Iterator[Case]:
    database = session.database
    session.flush()
    problem_of = lru_cache(_KEPT_PROBLEMS)(partial(problems.problem_of, database=database))
    for row in session.connection().execute(query, parameters):
        sample_values, reply, problem, attempt, (tags, note), (reason,) = _split(tuple(row))
        sample = Sample._make(sample_values)
        yield Case(
            sample,
            replies.reply_of(sample, reply, database),
            None if problem[0] is None else problem_of(problem),
            None if attempt[0] is None else attempts.attempt_of(attempt, database.text),
            Annotation() if tags is None else Annotation(json.loads(tags), note),
            reason,
        )
