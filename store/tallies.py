"""Counting samples for scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Integer, and_, cast, false, func, or_, select, union
from sqlmodel import Session, col

from store.filters import Filter, among, is_flawed
from store.status import Status
from store.tables import Problem, Sample

CELL = tuple(
    col(getattr(Sample, name)) for name in ("benchmark", "model", "variant", "group", "fixed_language")
)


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
class Counting:
    selection: Filter
    common: Mapping[str, Sequence[str]]
    """Each benchmark's ids that are in all of its languages."""
    lenient: Filter
    lenient_cause: str

    @property
    def is_common(self) -> ColumnElement[bool]:
        each = (
            and_(col(Sample.benchmark) == name, among(col(Sample.key), keys))
            for name, keys in self.common.items()
        )
        return or_(false(), *each)

    @property
    def is_lenient(self) -> ColumnElement[bool]:
        return or_(self.lenient.condition(), col(Sample.cause) == self.lenient_cause)


@dataclass(frozen=True)
class Tally:
    """How many samples are alike in all of these."""

    cell: Cell
    level: str
    common: bool
    status: str
    lenient: bool
    paired: bool
    flawed: bool
    tests_passed: int
    tests_total: int
    count: int


@dataclass(frozen=True)
class Repeat:
    """How many problems with several samples are alike in all of these."""

    cell: Cell
    level: str
    common: bool
    samples: int
    passed: int
    lenient: int
    count: int


def by_verdict(session: Session, counting: Counting) -> list[Tally]:
    keys = (
        *(*CELL, col(Sample.level), counting.is_common, col(Sample.status), counting.is_lenient),
        *(
            col(Sample.problem_id).is_not(None),
            is_flawed(),
            col(Sample.tests_passed),
            col(Sample.tests_total),
        ),
    )
    rows = select(*keys, func.count()).where(counting.selection.condition()).group_by(*keys)
    return [Tally(*_with_cell(row)) for row in session.connection().execute(rows)]


def repeats(session: Session, counting: Counting) -> list[Repeat]:
    sums = (
        func.sum(cast(is_so, Integer)) for is_so in (col(Sample.status) == Status.PASSED, counting.is_lenient)
    )
    values = (*CELL, col(Sample.level), counting.is_common, func.count(), *sums)
    problems = (
        select(*(value.label(f"c{number}") for number, value in enumerate(values)))
        .where(counting.selection.condition())
        .group_by(*CELL, col(Sample.key))
        .having(func.count() > 1)
        .subquery()
    )
    rows = select(*problems.c, func.count()).group_by(*problems.c)
    return [Repeat(*_with_cell(row)) for row in session.connection().execute(rows)]


def common_keys(session: Session, benchmark: str, languages: int) -> Sequence[str]:
    """A submission carries its questions, so its samples count as well as a dataset's problems."""
    known = union(
        select(col(Problem.key), col(Problem.language)).where(col(Problem.benchmark) == benchmark),
        select(col(Sample.key), col(Sample.fixed_language)).where(
            col(Sample.benchmark) == benchmark, Filter().condition()
        ),
    ).subquery()
    keys = select(known.c.key).group_by(known.c.key).having(func.count() == languages)
    return session.connection().execute(keys).scalars().all()


def answered(session: Session) -> dict[Cell, dict[str, int]]:
    """For each cell, how many problems of each dataset have a reply."""
    keys = (*CELL, col(Problem.dataset))
    rows = select(*keys, func.count(col(Sample.problem_id).distinct())).join_from(Sample, Problem)
    found: dict[Cell, dict[str, int]] = {}
    for *cell, dataset, number in session.connection().execute(
        rows.where(Filter().condition()).group_by(*keys)
    ):
        found.setdefault(Cell(*cell), {})[dataset] = number
    return found


def problem_counts(session: Session) -> dict[tuple[str, str, str, str], int]:
    """By benchmark, dataset, group and language."""
    keys = (col(Problem.benchmark), col(Problem.dataset), col(Problem.group), col(Problem.language))
    rows = session.connection().execute(select(*keys, func.count()).group_by(*keys))
    return {
        (benchmark, dataset, group, language): number for benchmark, dataset, group, language, number in rows
    }


def _with_cell(row: Sequence[Any]) -> tuple[Any, ...]:
    return Cell(*row[: len(CELL)]), *row[len(CELL) :]
