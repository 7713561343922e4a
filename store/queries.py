"""Reading samples."""

from array import array
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, cast

from sqlalchemy import case, false, func
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.problem import TABLES
from graders.model.sample import Sample
from graders.model.status import FAILED, Blame, Empty, Status
from store.bulk import undecoded
from store.database import Session
from store.filter_keys import Condition, among, is_in_view
from store.filters import CELL, Filter
from store.tables import AttemptRow, ProblemRow, ReplyRow, SampleRow, TallyRow

_CELL = tuple(getattr(SampleRow, name) for name in CELL)
FILE_ORDER = (*_CELL, col(SampleRow.position), col(SampleRow.id))
SORTS: dict[str, tuple[Any, ...]] = {
    "file": (),
    "cause": (col(SampleRow.cause) == "", col(SampleRow.cause)),
    "status": (col(SampleRow.status),),
    "language": (col(SampleRow.language),),
    "id": (func.length(SampleRow.key), col(SampleRow.key)),
    "slowest": (
        select(AttemptRow.cpu_seconds).where(AttemptRow.id == SampleRow.attempt_id).scalar_subquery().desc(),
    ),
}
_SAMPLE = undecoded(SampleRow, Sample._fields)


class Judged(NamedTuple):
    """The fields of a sample that a comparison or a gate needs."""

    id: int
    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str
    dataset: str
    problem_id: int | None
    key: str
    has_id: bool
    is_extra: bool
    language: str
    language_source: str
    graded_by: GradedBy | Empty
    overridden: bool
    status: Status
    blame: Blame | Empty
    cause: str
    kind: Kind | Empty
    asked_with: str
    graded_with: str
    tests: str | None
    """The digest of its tests. It is set only for a sample from a user's table, or one without a problem."""


class ExpectedProblem(NamedTuple):
    """A problem that a gate may expect a reply to."""

    id: int
    benchmark: str
    dataset: str
    group: str
    language: str
    in_groups: bool
    """Whether the problem's group matches the filter's `group:` terms."""


def sample_ids(session: Session, selection: Filter, sort: str = "file") -> Sequence[int]:
    ids = select(SampleRow.id).where(selection.condition()).order_by(*SORTS[sort], *FILE_ORDER)
    with session.connection().execute(ids) as result:  # the driver's own rows are far cheaper
        return array("q", map(itemgetter(0), cast(Any, result.cursor)))


def first_ids(session: Session, selection: Filter, least: int) -> Sequence[int]:
    """Returns at least the first `least` ids of `sample_ids`, or all of them if there are fewer.

    It is quick because the tallies show which few groups to read. So the filter may use only columns that the
    tallies have.
    """
    ids: list[int] = []
    columns = [getattr(TallyRow, name) for name in CELL]
    cells = select_columns(*columns).where(selection.facet_condition(TallyRow)).distinct().order_by(*columns)
    matching = (
        select(SampleRow.id)
        .where(Filter().condition(), selection.facet_condition(SampleRow))
        .order_by(*FILE_ORDER)
    )
    for cell in session.connection().execute(cells.limit(least)).all():
        ids += session.exec(matching.filter_by(**cell._asdict()))
        if len(ids) >= least:
            break
    return ids


def asked(session: Session, selection: Filter, benchmarks: Iterable[str]) -> list[ExpectedProblem]:
    """Returns the problems of these benchmarks whose replies a filter would select, whatever their groups.

    A problem that does not fix its language may be answered in any.
    """
    languages = selection.only("lang").problem_condition() | (col(ProblemRow.language) == "")
    columns = [getattr(ProblemRow, name) for name in ExpectedProblem._fields[:-1]]
    rows = select_columns(*columns, selection.own_problem_condition("group")).where(
        among(col(ProblemRow.benchmark), benchmarks),
        (selection.only("id", "level", "platform", "date") & selection.columns).problem_condition(),
        selection.own_problem_condition("flawed"),
        languages,
    )
    return list(map(ExpectedProblem._make, session.connection().execute(rows)))


def samples(session: Session, ids: Iterable[int]) -> dict[int, Sample]:
    return {sample.id: sample for sample in _samples(session, among(col(SampleRow.id), ids))}


def oldest_first(session: Session, selection: Filter) -> list[Sample]:
    return sorted(_samples(session, selection.condition()))


def example(session: Session, selection: Filter) -> Sample | None:
    return next(iter(_samples(session, selection.condition(), limit=1)), None)


def examples(session: Session, selection: Filter, facet: str) -> dict[str, Sample]:
    """Returns the first sample for each value of a column, such as `cause`."""
    firsts = select(func.min(SampleRow.id)).where(selection.condition()).group_by(getattr(SampleRow, facet))
    by_id = samples(session, session.exec(firsts).all())
    return {getattr(sample, facet): sample for sample in by_id.values()}


def _samples(session: Session, condition: Condition, limit: int | None = None) -> list[Sample]:
    rows = select_columns(*_SAMPLE).where(condition).limit(limit)
    return list(map(Sample._make, session.connection().execute(rows)))


def next_failure(session: Session, ids: Sequence[int], start: int, step: int) -> int | None:
    """Returns the index of the nearest failed sample from `start` on, in the direction of `step`."""
    indexes = range(start, len(ids) if step > 0 else -1, step)
    for offset in range(0, len(indexes), 500):
        batch = {ids[index]: index for index in indexes[offset : offset + 500]}
        failed = set(
            session.exec(
                select(SampleRow.id).where(among(col(SampleRow.id), batch), col(SampleRow.status).in_(FAILED))
            )
        )
        if failed:
            return next(index for sample_id, index in batch.items() if sample_id in failed)
    return None


def verdicts(session: Session, selection: Filter, run_ids: Sequence[int] = ()) -> list[Judged]:
    """Returns the verdict on each selected sample.

    If runs are given, the verdicts are the latest that these runs gave, without overrides.
    """
    columns = {name: getattr(SampleRow, name) for name in Judged._fields[:-1]}
    suite = select(ReplyRow.suite).where(ReplyRow.sample_id == SampleRow.id).scalar_subquery()
    of_problem = select(ProblemRow.suite).where(ProblemRow.id == SampleRow.problem_id).scalar_subquery()
    columns["tests"] = case(
        (col(SampleRow.problem_id).is_(None), suite), (col(SampleRow.benchmark) == TABLES, of_problem)
    )
    if run_ids:
        columns |= {
            name: getattr(AttemptRow, name) for name in ("status", "blame", "cause", "kind", "graded_with")
        }
        columns["graded_by"] = case(
            (col(AttemptRow.graded_by) != "", AttemptRow.graded_by), else_=SampleRow.graded_by
        )
        columns["overridden"] = false()
    rows = select_columns(*columns.values()).where(selection.condition())
    if run_ids:
        given = select(func.max(AttemptRow.id)).where(col(AttemptRow.run_id).in_(run_ids), is_in_view())
        latest = given.group_by(col(AttemptRow.sample_id)).correlate(None)
        rows = rows.join(AttemptRow, col(AttemptRow.sample_id) == SampleRow.id)
        rows = rows.where(col(AttemptRow.id).in_(latest))
    once: dict[object, Any] = {}  # most texts repeat, and a copy for each row would treble the memory
    return [
        Judged._make([once.setdefault(value, value) if type(value) is str else value for value in row])
        for row in session.connection().execute(rows.order_by(*FILE_ORDER))
    ]


def toolchains(session: Session, selection: Filter) -> Sequence[tuple[str, str, int]]:
    """Counts the selected verdicts by language and toolchain."""
    keys = (col(AttemptRow.language), col(AttemptRow.toolchain))
    rows = select(*keys, func.count()).join(SampleRow, col(SampleRow.attempt_id) == AttemptRow.id)
    return session.exec(rows.where(selection.condition(), AttemptRow.toolchain != "").group_by(*keys)).all()
