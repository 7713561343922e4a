"""Reading samples and their counts."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func
from sqlalchemy import select as select_columns
from sqlmodel import Session, col, select

from store.filters import Filter
from store.tables import Attempt, Problem, Reply, Run, Sample, Source, Supplement
from store.tallies import CELL

_ORDER = (*CELL, col(Sample.position), col(Sample.id))


@dataclass(frozen=True)
class Case:
    """A sample with all that belongs to it. `attempt` is the one that gave its verdict."""

    sample: Sample
    reply: Reply
    problem: Problem | None
    attempt: Attempt | None
    supplements: Sequence[Any] = ()
    """Read only for a single case."""

    @property
    def flaw(self) -> str:
        return self.problem.flaw if self.problem else ""

    @property
    def message(self) -> str:
        warning = self.flaw and f"This verdict says little, because the problem is flawed: {self.flaw}."
        return "\n\n".join(filter(None, (self.attempt.message, warning))) if self.attempt else ""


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
        supplements(session, sample.benchmark, sample.key).get((sample.group, sample.key), ()),
    )


def attempts(session: Session, sample_id: int) -> Sequence[Attempt]:
    """Newest first."""
    return session.exec(select(Attempt).filter_by(sample_id=sample_id).order_by(col(Attempt.id).desc())).all()


def supplements(session: Session, benchmark: str, key: str | None = None) -> dict[tuple[str, str], list[Any]]:
    """By group and id, the latest import last."""
    rows = select(Supplement).filter_by(benchmark=benchmark).where(key is None or Supplement.key == key)
    found: dict[tuple[str, str], list[Any]] = {}
    for supplement in session.exec(rows.order_by(col(Supplement.id))):
        found.setdefault((supplement.group, supplement.key), []).append(supplement.value)
    return found


def flawed_problems(session: Session, selection: Filter) -> Sequence[Problem]:
    rows = select(Problem).where(Problem.flaw != "", selection.problem_condition())
    return session.exec(rows.order_by(col(Problem.language), col(Problem.id))).all()


def count_by_language(session: Session, selection: Filter) -> dict[str, int]:
    rows = select(Sample.language, func.count()).where(selection.condition()).group_by(col(Sample.language))
    return dict(session.exec(rows).all())


def revision(session: Session) -> tuple[object, ...]:
    """Changes whenever a verdict, a problem's mark or an import does."""
    latest = (
        func.max(Attempt.id),
        func.sum(Run.done),
        func.max(Source.imported_at),
        func.count(col(Source.id)),
    )
    return tuple(session.exec(select(value)).one() for value in latest)
