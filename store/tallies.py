"""Counting samples."""

from collections import namedtuple
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    Select,
    and_,
    case,
    cast,
    exists,
    false,
    func,
    literal,
    or_,
    select,
    union,
)
from sqlalchemy.orm import aliased
from sqlmodel import col

from graders.model import fingerprint
from graders.model.cause import LENIENT
from graders.model.kind import Kind
from graders.model.score import Cell, DatasetPart, Entrant, ScoreCount
from graders.model.status import SUCCEEDED, Status
from store import column_filters
from store.database import Session
from store.filter_keys import Condition, among, is_flawed, is_harness_pass
from store.filters import CELL, Filter
from store.sources import SourceKind
from store.tables import ProblemRow, RepeatTallyRow, SampleRow, SourceRow, TallyRow

Counts = Sequence[Any]
"""Named tuples, each with the columns that were asked for and then `samples`."""
Common = Mapping[str, Sequence[str]]
"""For each benchmark, the ids of the problems that exist in all of its languages."""

ENTRANT = ("benchmark", "variant", "model")
"""The columns of an `Entrant`, which are filter keys too."""

_PLACE = ("group", "fixed_language")
_ENTRANT = tuple(getattr(SampleRow, name) for name in ENTRANT)
_CELL = tuple(getattr(SampleRow, name) for name in CELL)
_PROBLEM = func.coalesce(
    SampleRow.problem_id,
    func.quote(SampleRow.group).concat(func.quote(SampleRow.fixed_language)).concat(SampleRow.key),
)
"""The columns that one model's samples of a problem share.

An unpaired sample's id is unique only within its group and language.
"""
_IS_PASS = cast(col(SampleRow.status) == Status.PASSED, Integer)
_HAS_SUCCEEDED = col(SampleRow.status).in_(SUCCEEDED) & (col(SampleRow.kind) != Kind.BAD_EDIT)
_IS_LENIENT_PASS = _HAS_SUCCEEDED | col(SampleRow.cause_id).in_([cause.id for cause in LENIENT])


def count_by(session: Session, selection: Filter, *facets: str) -> Counts:
    """Counts the selected samples, grouped by the given facets.

    A filter that uses only facets is answered from the tallies, which is quick however many samples there
    are.
    """
    if selection.is_coarse and all(name in TallyRow.model_fields for name in facets):
        columns = [getattr(TallyRow, name) for name in facets]
        rows = select(*columns, func.sum(TallyRow.samples).label("samples")).where(
            selection.facet_condition(TallyRow)
        )
        return _plain(session, rows.group_by(*columns))
    return _count_samples(session, selection, list(map(_column, facets)))


def count(session: Session, selection: Filter) -> int:
    return count_by(session, selection)[0].samples or 0


def values(session: Session, selection: Filter, facet: str) -> list[str]:
    """Returns the values that the selected samples have in one column."""
    return [row[0] for row in count_by(session, selection, facet)]


def distinct(session: Session, selection: Filter, *columns: str) -> list[tuple[Any, ...]]:
    """Returns the combinations of values that the selected samples have in these columns, which may be
    any.
    """
    is_tallied = selection.is_coarse and all(name in TallyRow.model_fields for name in columns)
    table = TallyRow if is_tallied else SampleRow
    condition = selection.facet_condition(TallyRow) if is_tallied else selection.condition()
    rows = select(*(getattr(table, name) for name in columns)).where(condition).distinct()
    return list(map(tuple, session.connection().execute(rows)))


def for_scores(
    session: Session, selection: Filter, common: Common, *, overall: bool = False
) -> list[ScoreCount]:
    """Counts the selected samples, grouped by every column that a score depends on: each cell's score, or the
    overall one.
    """
    rows = _count_with_tries(session, selection, _for_score(session, common), overall=overall)
    return [ScoreCount(Cell(*row[: len(CELL)]), *row[len(CELL) :]) for row in rows]


def for_scores_by(session: Session, selection: Filter, key: str) -> list[tuple[str, ScoreCount]]:
    """Counts as for the overall scores, but apart for each value of a table's own column."""
    part = _column(key)
    rows = _count_with_tries(session, selection, [part, *_for_score(session, {})], overall=True, apart=[part])
    return [(value, ScoreCount(Cell(*row[: len(CELL)]), *row[len(CELL) :])) for value, *row in rows]


def _for_score(session: Session, common: Common) -> list[Any]:
    names: tuple[str, ...] = (
        "status",
        "paired",
        "tests_passed",
        "tests_total",
        "graded_by",
        "overridden",
        "suites",
    )
    names += ("cut_off", "asked_with", "graded_with")
    return [
        *_CELL,
        col(SampleRow.level),
        _platform(session),
        _is_common(common).label("common"),
        *(getattr(SampleRow, name) for name in names),
        _IS_LENIENT_PASS.label("lenient"),
        is_harness_pass().label("harness_pass"),
        is_flawed().label("flawed"),
    ]


def for_agreements(session: Session, selection: Filter) -> Counts:
    """Counts the selected samples by their cell, both verdicts, and their problems' numbers of samples."""
    facets = (getattr(SampleRow, name) for name in ("published", "status", "cause", "suites"))
    return _count_with_tries(session, selection, [*_CELL, *facets, is_harness_pass().label("harness_pass")])


def repeats(session: Session, selection: Filter, *facets: str) -> Counts:
    """Counts the problems that have several selected samples with the same entrant and facets.

    A row has the entrant's three columns, the facets, `tries`, `passes` and `problems`. The tallies answer
    for whole cells and whole entrants. A filter or a facet that may split a problem needs the samples.
    """
    names = (*ENTRANT, *facets)
    is_by_cell = facets == _PLACE
    whole_keys = (*ENTRANT, "dataset", *(("group",) if is_by_cell else ()))
    if (is_by_cell or not facets) and not selection.without(*whole_keys):
        columns = [getattr(RepeatTallyRow, name) for name in names]
        columns += [col(RepeatTallyRow.samples).label("tries"), col(RepeatTallyRow.passed).label("passes")]
        tallied = select(*columns, func.sum(RepeatTallyRow.problems).label("problems")).where(
            col(RepeatTallyRow.is_overall) == (not is_by_cell), selection.facet_condition(RepeatTallyRow)
        )
        return _plain(session, tallied.group_by(*columns))
    if not _has_repeats(session, selection):
        return []
    columns = list(map(_column, names))
    problems = (
        select(*columns, func.count().label("tries"), func.sum(_IS_PASS).label("passes"))
        .where(selection.condition())
        .group_by(*columns, _PROBLEM)
        .having(func.count() > 1)
        .subquery()
    )
    return _plain(session, select(*problems.c, func.count().label("problems")).group_by(*problems.c))


def shared_by_cells(session: Session, selection: Filter) -> dict[tuple[Entrant, str], int]:
    """Counts, for each model and dataset, the extra times that a problem occurs in more than one group.

    Only the groups of users' tables can share problems. The filter's terms on other columns than the model's
    are ignored.
    """
    keys = [getattr(RepeatTallyRow, name) for name in (*ENTRANT, "dataset")]
    further_samples = col(RepeatTallyRow.problems) * (col(RepeatTallyRow.samples) - 1)
    shared = func.sum(case((col(RepeatTallyRow.is_overall), further_samples), else_=-further_samples))
    rows = select(*keys, shared).where(_of_entrants(selection)).group_by(*keys).having(shared > 0)
    return {(Entrant(*row[:3]), row[3]): row[4] for row in session.connection().execute(rows)}


def common_keys(session: Session, benchmark: str, languages: int) -> Sequence[str]:
    """Returns the ids of a benchmark's problems that exist in all of its languages.

    If only part of the dataset is imported, samples count too, since a submission carries its questions.
    """
    known = [
        select(col(ProblemRow.key), col(ProblemRow.language)).where(col(ProblemRow.benchmark) == benchmark)
    ]
    imported = select(func.count(col(ProblemRow.language).distinct())).where(
        col(ProblemRow.benchmark) == benchmark
    )
    if session.connection().execute(imported).scalar_one() < languages:
        samples = select(col(SampleRow.key), col(SampleRow.fixed_language))
        known.append(samples.where(col(SampleRow.benchmark) == benchmark, Filter().condition()))
    pairs = union(*(rows.distinct() for rows in known)).subquery()
    keys = select(pairs.c.key).group_by(pairs.c.key).having(func.count() == languages)
    return session.connection().execute(keys).scalars().all()


def problem_counts(session: Session, benchmarks: Sequence[str]) -> dict[tuple[str, DatasetPart], int]:
    """Counts the problems in each part of these benchmarks."""
    keys = [getattr(ProblemRow, name) for name in ("benchmark", "group", "language", "dataset")]
    rows = select(*keys, func.count().label("problems")).where(col(ProblemRow.benchmark).in_(benchmarks))
    return {
        (row.benchmark, DatasetPart(row.dataset, row.group, row.language)): row.problems
        for row in _plain(session, rows.group_by(*keys))
    }


def problem_digests(session: Session, selection: Filter) -> dict[tuple[str, DatasetPart], str]:
    """Returns a digest of the prompts and tests of the selected problems, in each part of each benchmark."""
    keys = [getattr(ProblemRow, name) for name in ("benchmark", "group", "language", "dataset")]
    rows = select(*keys, func.group_concat(ProblemRow.digest).label("digests"))
    return {
        (row.benchmark, DatasetPart(row.dataset, row.group, row.language)): fingerprint.digest(
            sorted(row.digests.split(","))
        )
        for row in _plain(session, rows.where(selection.problem_condition()).group_by(*keys))
    }


def declared_datasets(session: Session, benchmark: str) -> set[str]:
    """Returns the datasets of a benchmark that came in files of problems, and not along with replies."""
    files = select(col(SourceRow.id)).filter_by(benchmark=benchmark, kind=SourceKind.PROBLEMS)
    names = select(col(ProblemRow.dataset)).where(col(ProblemRow.source_id).in_(files)).distinct()
    return set(session.connection().execute(names).scalars())


def _column(name: str) -> Any:
    """Returns a column of the samples or, for a name such as `column.source`, of their tables."""
    if column_filters.is_column(name):
        return column_filters.of_sample(name).label(name)
    return getattr(SampleRow, name)


def _of_entrants(selection: Filter) -> Condition:
    return selection.only(*ENTRANT).facet_condition(RepeatTallyRow)


def _has_repeats(session: Session, selection: Filter) -> bool:
    """Whether any entrant that the filter may select has several samples of one problem."""
    repeated = select(col(RepeatTallyRow.problems)).where(_of_entrants(selection)).limit(1)
    return session.connection().execute(repeated).first() is not None


def _count_with_tries(
    session: Session,
    selection: Filter,
    columns: Sequence[Any],
    *,
    overall: bool = False,
    apart: Sequence[Any] = (),
) -> Counts:
    """Counts the selected samples by these columns, and then by `tries` and `passes`.

    Those are how many selected samples a sample's problem has, and how many of them pass: within the
    sample's cell or, with `overall`, in all groups. The columns in `apart` split a problem further.
    """
    tries: ColumnElement[int] = literal(1)
    passes: ColumnElement[int] = _IS_PASS
    if _has_repeats(session, selection):
        problem = [*(_ENTRANT if overall else _CELL), _PROBLEM, *apart]
        tries, passes = func.count().over(partition_by=problem), func.sum(_IS_PASS).over(partition_by=problem)
    samples = select(*columns, tries.label("tries"), passes.label("passes"))
    chosen = samples.where(selection.condition()).subquery()
    return _plain(session, select(*chosen.c, func.count().label("samples")).group_by(*chosen.c))


def _count_samples(session: Session, selection: Filter, columns: Sequence[ColumnElement[Any]]) -> Counts:
    rows = select(*columns, func.count().label("samples")).select_from(SampleRow).where(selection.condition())
    return _plain(session, rows.group_by(*columns))


def _plain(session: Session, query: Select[*tuple[Any, ...]]) -> Counts:
    result = session.connection().execute(query)
    return list(map(_named_tuple(tuple(result.keys()))._make, result))


@cache
def _named_tuple(names: tuple[str, ...]) -> Any:
    return namedtuple("Count", names, rename=True)


def _platform(session: Session) -> ColumnElement[str]:
    """Returns the SQL for the platform of a sample's problem.

    The slow lookup is skipped if no problem has a platform.
    """
    problem = aliased(ProblemRow)
    if not session.connection().execute(select(exists().where(col(problem.platform) != ""))).scalar_one():
        return literal("").label("platform")
    platform = select(col(problem.platform)).where(col(problem.id) == SampleRow.problem_id)
    return func.coalesce(platform.scalar_subquery(), "").label("platform")


def _is_common(common: Common) -> Condition:
    conditions = (
        and_(col(SampleRow.benchmark) == name, among(col(SampleRow.key), keys))
        for name, keys in common.items()
    )
    return or_(false(), *conditions)
