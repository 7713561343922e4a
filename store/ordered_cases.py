"""Reading cases in the orders that exports need, a few megabytes at a time.

Only ids are sorted. A query that sorted whole cases would copy all their texts to a temporary file first.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import case as sql_case
from sqlalchemy import false, func, select
from sqlmodel import col

from graders.model.imported_row import ImportedRow
from graders.model.sample import Case
from graders.model.status import Status
from store import cases, imported_rows
from store.database import Session
from store.filters import Filter
from store.tables import ReplyRow, SampleRow, SourceRow

_BATCH_CHARACTERS = 4 << 20
_BATCH_CASES = 200
_LENGTH = func.length(ReplyRow.text)
_SIZE = _LENGTH + func.length(ReplyRow.prompt) + func.coalesce(func.length(ReplyRow.provenance), 0)


class CaseWithRows(NamedTuple):
    """A case, with the rows of tables that its reply and its problem came from."""

    case: Case
    reply_row: ImportedRow | None
    problem_row: ImportedRow | None


def as_imported(session: Session, selection: Filter) -> Iterator[CaseWithRows]:
    """Yields the selected cases file by file, in the order of each file's rows."""
    return _read(session, selection, [SourceRow.path, SampleRow.position, SampleRow.source_id, SampleRow.n])


def best_first(session: Session, selection: Filter) -> Iterator[CaseWithRows]:
    """Yields the selected cases problem by problem, the passes before the rest.

    Of the passes, those that no published verdict disputes come first, and then the shortest. Of the rest,
    those that ran come first, then those that passed the most tests, and then the shortest.
    """
    status = col(SampleRow.status)
    is_pass = status == Status.PASSED
    cell = (SampleRow.benchmark, SampleRow.group, SampleRow.fixed_language, SampleRow.key)
    problem = [
        SampleRow.problem_id,
        *(sql_case((col(SampleRow.problem_id).is_(None), column)) for column in cell),
    ]
    rank = [
        ~is_pass,
        is_pass & col(SampleRow.published).is_(false()),
        status.in_([Status.NO_CODE, Status.COMPILE_ERROR]),
        sql_case((is_pass, 0), else_=-col(SampleRow.tests_passed)),
        _LENGTH,
    ]
    return _read(session, selection, [*problem, *rank])


def _read(session: Session, selection: Filter, order: Sequence[Any]) -> Iterator[CaseWithRows]:
    rows = (
        select(col(SampleRow.id), _SIZE)
        .join(ReplyRow, col(ReplyRow.sample_id) == SampleRow.id)
        .join(SourceRow, col(SourceRow.id) == SampleRow.source_id)
        .where(selection.condition())
        .order_by(*order, col(SampleRow.id))
    )
    ids, characters = [], 0
    for number, size in session.connection().execute(rows):
        ids.append(number)
        characters += size
        if characters > _BATCH_CHARACTERS or len(ids) == _BATCH_CASES:
            yield from _with_rows(session, ids)
            ids, characters = [], 0
    yield from _with_rows(session, ids)


def _with_rows(session: Session, ids: Sequence[int]) -> Iterator[CaseWithRows]:
    by_id, sample_rows = cases.by_id(session, ids), imported_rows.read(session, "sample", ids)
    shared = imported_rows.read(session, "problem", {case.sample.problem_id or 0 for case in by_id.values()})
    for case in map(by_id.__getitem__, ids):
        yield CaseWithRows(case, sample_rows.get(case.sample.id), shared.get(case.sample.problem_id or 0))
