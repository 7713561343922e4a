"""Counting samples."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Integer, Row, and_, cast, false, func, or_, select, union
from sqlmodel import Session, col

from store.filter_keys import Condition, among, is_flawed
from store.filters import CELL, Filter
from store.status import Status
from store.tables import Problem, Sample, Tally

AnyRow = Row[*tuple[Any, ...]]
Counts = Sequence[AnyRow]
"""Each row has the columns that were asked for, and then `samples`."""
Common = Mapping[str, Sequence[str]]
"""Each benchmark's ids that are in all of its languages."""

_CELL = tuple(getattr(Sample, name) for name in CELL)


def count_by(session: Session, selection: Filter, *facets: str) -> Counts:
    """Quick whatever the number of samples, unless the filter needs more than their facets."""
    if selection.is_coarse:
        columns = [getattr(Tally, name) for name in facets]
        rows = select(*columns, func.sum(Tally.samples).label("samples")).where(
            selection.facet_condition(Tally)
        )
        return session.connection().execute(rows.group_by(*columns)).all()
    return _count_samples(session, selection, [getattr(Sample, name) for name in facets])


def count(session: Session, selection: Filter) -> int:
    return count_by(session, selection)[0].samples or 0


def for_scores(session: Session, selection: Filter, common: Common, lenient: Condition) -> Counts:
    """By cell, and by all else that a score depends on."""
    facets = ("level", "status", "paired", "further", "tests_passed", "tests_total")
    derived = (_is_common(common).label("common"), lenient.label("lenient"), is_flawed().label("flawed"))
    return _count_samples(session, selection, [*_CELL, *(getattr(Sample, name) for name in facets), *derived])


def repeats(session: Session, selection: Filter, common: Common, lenient: Condition) -> Counts:
    """Of the problems with several samples: how many have each number of tries, passes and lenient passes."""
    problems = (
        select(
            *_CELL,
            col(Sample.level),
            _is_common(common).label("common"),
            func.count().label("tries"),
            func.sum(cast(col(Sample.status) == Status.PASSED, Integer)).label("passed"),
            func.sum(cast(lenient, Integer)).label("lenient"),
        )
        .where(selection.condition())
        .group_by(*_CELL, col(Sample.key))
        .having(func.count() > 1)
        .subquery()
    )
    rows = select(*problems.c, func.count().label("problems")).group_by(*problems.c)
    return session.connection().execute(rows).all()


def common_keys(session: Session, benchmark: str, languages: int) -> Sequence[str]:
    """A submission carries its questions, so its samples stand in for a dataset that is not all there."""
    known = [select(col(Problem.key), col(Problem.language)).where(col(Problem.benchmark) == benchmark)]
    imported = select(func.count(col(Problem.language).distinct())).where(col(Problem.benchmark) == benchmark)
    if session.connection().execute(imported).scalar_one() < languages:
        samples = select(col(Sample.key), col(Sample.fixed_language))
        known.append(samples.where(col(Sample.benchmark) == benchmark, Filter().condition()))
    pairs = union(*(rows.distinct() for rows in known)).subquery()
    keys = select(pairs.c.key).group_by(pairs.c.key).having(func.count() == languages)
    return session.connection().execute(keys).scalars().all()


def problem_counts(session: Session, benchmarks: Sequence[str]) -> dict[tuple[str, ...], int]:
    """By benchmark, group, language and dataset."""
    keys = (col(Problem.benchmark), col(Problem.group), col(Problem.language), col(Problem.dataset))
    rows = select(*keys, func.count()).where(col(Problem.benchmark).in_(benchmarks)).group_by(*keys)
    return {tuple(row[:-1]): row[-1] for row in session.connection().execute(rows)}


def _count_samples(session: Session, selection: Filter, columns: Sequence[ColumnElement[Any]]) -> Counts:
    rows = select(*columns, func.count().label("samples")).select_from(Sample).where(selection.condition())
    return session.connection().execute(rows.group_by(*columns)).all()


def _is_common(common: Common) -> Condition:
    each = (
        and_(col(Sample.benchmark) == name, among(col(Sample.key), keys)) for name, keys in common.items()
    )
    return or_(false(), *each)
