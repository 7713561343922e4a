"""Reading samples and their counts."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import case, func
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from store.filters import Filter
from store.tables import Attempt, Problem, Reply, Sample, Source

CELL = ("benchmark", "model", "variant", "group", "fixed_language")
_CELL = [col(getattr(Sample, name)) for name in CELL]
_ORDER = (*_CELL, col(Sample.position), col(Sample.id))


@dataclass(frozen=True)
class Case:
    """A sample with all that belongs to it. `attempt` is the one that gave its verdict."""

    sample: Sample
    reply: Reply
    problem: Problem | None
    attempt: Attempt | None


@dataclass(frozen=True, order=True)
class Cell:
    """The smallest unit that has a score."""

    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str

    @property
    def label(self) -> str:
        return f"{self.fixed_language} {self.group}".strip()


@dataclass(frozen=True)
class Tally:
    cell: Cell
    status: str
    cause: str
    """Empty unless it is one that was asked for."""
    paired: bool
    count: int


@dataclass(frozen=True)
class Spread:
    """What a list needs to know of a column to lay it out."""

    varies: bool
    length: int


def spreads(session: Session, selection: Filter) -> dict[str, Spread]:
    names = ("status", "model", "variant", "group", "key", "language")
    columns = [col(getattr(Sample, name)) for name in names]
    measures = [m for c in columns for m in (func.min(c) != func.max(c), func.max(func.length(c)))]
    row = session.connection().execute(select_columns(*measures).where(selection.condition())).one()
    return {name: Spread(bool(row[2 * i]), row[2 * i + 1] or 0) for i, name in enumerate(names)}


def count(session: Session, selection: Filter) -> int:
    return session.exec(select(func.count()).select_from(Sample).where(selection.condition())).one()


def sample_ids(session: Session, selection: Filter) -> Sequence[int]:
    ids = select(Sample.id).where(selection.condition()).order_by(*_ORDER)
    return array("q", session.connection().execute(ids).scalars())


def samples(session: Session, ids: Sequence[int]) -> dict[int, Sample]:
    return {sample.id: sample for sample in session.exec(select(Sample).where(col(Sample.id).in_(list(ids))))}


def cases(session: Session, selection: Filter) -> Iterator[Case]:
    rows = (
        select(Sample, Reply, Problem, Attempt)
        .join(Reply, col(Reply.sample_id) == Sample.id)
        .outerjoin(Problem, col(Problem.id) == Sample.problem_id)
        .outerjoin(Attempt, col(Attempt.id) == Sample.attempt_id)
        .where(selection.condition())
        .order_by(*_ORDER)
    )
    return (Case(*row) for row in session.exec(rows.execution_options(yield_per=500)))


def case_of(session: Session, sample_id: int) -> Case:
    sample = session.get_one(Sample, sample_id)
    return Case(
        sample,
        session.get_one(Reply, sample_id),
        session.get(Problem, sample.problem_id) if sample.problem_id else None,
        session.get(Attempt, sample.attempt_id) if sample.attempt_id else None,
    )


def attempts(session: Session, sample_id: int) -> Sequence[Attempt]:
    """Newest first."""
    return session.exec(select(Attempt).filter_by(sample_id=sample_id).order_by(col(Attempt.id).desc())).all()


def tallies(session: Session, selection: Filter, causes: Sequence[str]) -> list[Tally]:
    cause = case((col(Sample.cause).in_(causes), col(Sample.cause)), else_="")
    keys = (*_CELL, col(Sample.status), cause, col(Sample.problem_id).is_not(None))
    rows = select_columns(*keys, func.count()).where(selection.condition()).group_by(*keys)
    return [
        Tally(Cell(*cell), status, named, paired, number)
        for *cell, status, named, paired, number in session.connection().execute(rows)
    ]


def answered(session: Session) -> dict[Cell, dict[str, int]]:
    """For each cell, how many problems of each dataset have a reply."""
    keys = (*_CELL, col(Problem.dataset))
    rows = select_columns(*keys, func.count(col(Sample.problem_id).distinct())).join_from(Sample, Problem)
    found: dict[Cell, dict[str, int]] = {}
    for *cell, dataset, number in session.connection().execute(
        rows.where(Filter().condition()).group_by(*keys)
    ):
        found.setdefault(Cell(*cell), {})[dataset] = number
    return found


def problem_counts(session: Session) -> dict[tuple[str, str, str, str], int]:
    """By benchmark, dataset, group and language."""
    keys = (col(Problem.benchmark), col(Problem.dataset), col(Problem.group), col(Problem.language))
    rows = session.connection().execute(select_columns(*keys, func.count()).group_by(*keys))
    return {
        (benchmark, dataset, group, language): number for benchmark, dataset, group, language, number in rows
    }


def count_by_language(session: Session, selection: Filter) -> dict[str, int]:
    rows = select(Sample.language, func.count()).where(selection.condition()).group_by(col(Sample.language))
    return dict(session.exec(rows).all())


def revision(session: Session) -> tuple[object, ...]:
    """Changes whenever a verdict or an import does."""
    latest = (func.max(Attempt.id), func.max(Source.imported_at), func.count(col(Source.id)))
    return tuple(session.exec(select(value)).one() for value in latest)
