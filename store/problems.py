"""Storing and reading problems."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, func, update
from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from graders.model.imported_row import ImportedRow
from graders.model.problem import Problem, ProblemOutline
from store import bulk, encoding, findings, imported_rows, queue
from store.bulk import undecoded
from store.database import Database, Session
from store.filter_keys import Condition, among
from store.filters import Filter
from store.sources import Changes, ImportedFile, SourceKind
from store.tables import ItemRow, ProblemRow, SampleRow, SourceRow

_ROWS_AT_ONCE = 200
COLUMNS = (
    "id",
    "benchmark",
    "flaw",
    "dataset",
    "group",
    "language",
    "key",
    "level",
    "platform",
    "date",
    "prompt",
    "reference",
    "suite",
    "details",
)
"""The columns that `problem_of` takes, in the order in which it expects them."""


def save(
    session: Session, source: ImportedFile, records: Sequence[Problem], keep: Collection[int] = ()
) -> tuple[Changes, set[int]]:
    """Stores a file's problems, and deletes those that it no longer has, other than those in `keep`.

    Returns the counts of what was done, and the ids of the problems that changed.
    """
    known = {
        (row.dataset, row.group, row.language, row.key): row
        for group, language in {(record.group, record.language) for record in records}
        for row in session.exec(
            select(ProblemRow).filter_by(benchmark=source.benchmark, group=group, language=language)
        )
    }
    changed, kept, fresh = set[int](), set[int](), []
    with session.writing_texts() as texts:
        for record in records:
            columns = encoding.problem_columns(record, texts)
            digest = encoding.problem_digest(record.prompt, columns["suite"])
            unchecked = {"checked": False, "flaw": record.flaw, "digest": digest}
            row = known.get((record.dataset, record.group, record.language, record.key))
            if row is None:
                fresh.append({**columns, "source_id": source.id, "benchmark": source.benchmark, **unchecked})
                continue
            kept.add(row.id)
            row.source_id = source.id
            if any(getattr(row, name) != value for name, value in columns.items()):
                row.sqlmodel_update(columns | unchecked)
                changed.add(row.id)
    gone = set(session.exec(select(ProblemRow.id).where(ProblemRow.source_id == source.id))) - {*kept, *keep}
    queue.release(session, among(col(ItemRow.problem_id), changed))
    findings.forget(session, changed)
    remove(session, gone)
    bulk.insert(session, ProblemRow, fresh)
    _save_rows(session, source, [record for record in records if record.row])
    return Changes(len(fresh), len(changed), len(kept) - len(changed), len(gone)), changed


def _save_rows(session: Session, source: ImportedFile, records: Sequence[Problem]) -> None:
    if records:
        columns = undecoded(ProblemRow, ("id", "dataset", "group", "language", "key"))
        stored = session.connection().execute(select_columns(*columns).filter_by(source_id=source.id))
        ids = {tuple(place): number for number, *place in stored}
        rows = (
            (ids[problem.dataset, problem.group, problem.language, problem.key], problem.row)
            for problem in records
        )
        imported_rows.save(session, "problem", rows)


def remove(session: Session, problem_ids: Collection[int]) -> None:
    """Deletes problems. Their samples stay, and must be paired again."""
    if problem_ids:
        queue.withdraw(session, among(col(ItemRow.problem_id), problem_ids))
        findings.forget(session, problem_ids)
        session.connection().execute(
            update(SampleRow).where(among(col(SampleRow.problem_id), problem_ids)).values(problem_id=None)
        )
        session.connection().execute(delete(ProblemRow).where(among(col(ProblemRow.id), problem_ids)))


def problem_of(row: Sequence[Any], database: Database) -> Problem:
    *plain, suite, details = row
    return Problem(
        **dict(zip(COLUMNS, plain, strict=False)),
        suite=database.suite(suite) if suite else None,
        details={} if details == "{}" else json.loads(details),
    )


def get(session: Session, problem_id: int | None) -> Problem | None:
    return next(iter(_read(session, col(ProblemRow.id) == problem_id)), None)


def first(session: Session, benchmark: str, dataset: str) -> Problem | None:
    """Returns any one problem of a dataset."""
    first_id = select(ProblemRow.id).filter_by(benchmark=benchmark, dataset=dataset).limit(1)
    return get(session, session.exec(first_id).first())


def of_group(
    session: Session, benchmark: str, group: str, language: str, keys: Collection[str] | None = None
) -> list[Problem]:
    chosen = [] if keys is None else [among(col(ProblemRow.key), keys)]
    return _read(session, _in(benchmark, group, language), *chosen)


def of_benchmark(session: Session, benchmark: str) -> list[Problem]:
    return _read(session, col(ProblemRow.benchmark) == benchmark)


def flawed(session: Session, selection: Filter) -> list[Problem]:
    """Returns the selected problems that the dataset check has marked, by language."""
    marked = _read(session, col(ProblemRow.flaw) != "", selection.problem_condition())
    return sorted(marked, key=lambda problem: (problem.language, problem.id))


def outlines(session: Session, selection: Filter, *, only_declared: bool = False) -> list[ProblemOutline]:
    """Returns the selected problems without their texts, by language.

    `only_declared` leaves out those that are known only from a table of replies.
    """
    place = [col(getattr(ProblemRow, name)) for name in ("benchmark", "dataset", "group", "language")]
    position = (func.row_number().over(partition_by=place, order_by=col(ProblemRow.id)) - 1).label("position")
    every = select_columns(col(ProblemRow.id), *place, col(ProblemRow.key), position).subquery()
    files = select(SourceRow.id).filter_by(kind=SourceKind.PROBLEMS)
    is_declared = col(ProblemRow.source_id).in_(files)
    is_askable = is_declared if only_declared else is_declared | (col(ProblemRow.prompt) != "")
    chosen = every.c.id.in_(select(ProblemRow.id).where(selection.problem_condition(), is_askable))
    rows = select_columns(every).where(chosen).order_by(every.c.language, every.c.id)
    return [ProblemOutline(*row) for row in session.connection().execute(rows)]


def declared(session: Session, benchmark: str) -> list[Problem]:
    """Returns the problems that have come in files of problems, and not in the rows of a table of replies."""
    files = select(SourceRow.id).filter_by(benchmark=benchmark, kind=SourceKind.PROBLEMS)
    return _read(session, col(ProblemRow.source_id).in_(files))


def has_any(session: Session, benchmark: str, keys: Collection[str]) -> bool:
    rows = select(ProblemRow.id).filter_by(benchmark=benchmark).where(among(col(ProblemRow.key), keys))
    return session.exec(rows.limit(1)).first() is not None


def prompts_by_key(session: Session, benchmark: str, keys: Collection[str]) -> dict[str, list[str]]:
    """Returns the prompts of the problems that have each of these ids, in any group."""
    rows = select(ProblemRow.key, ProblemRow.prompt).filter_by(benchmark=benchmark)
    by_key: dict[str, list[str]] = {}
    for key, prompt in session.exec(rows.where(among(col(ProblemRow.key), keys))):
        by_key.setdefault(key, []).append(prompt)
    return by_key


def is_declared(session: Session, problem_id: int) -> bool:
    kind = select(SourceRow.kind).join(ProblemRow).where(ProblemRow.id == problem_id)
    return session.exec(kind).first() == SourceKind.PROBLEMS


class StoredVersion(NamedTuple):
    """The fields of a stored problem that tell apart two datasets with the same ids."""

    id: int
    dataset: str
    key: str
    suite: str | None
    digest: str
    path: str
    """The digest of the file that the problem came from."""
    came_with_replies: bool


def _came_with_replies() -> Condition:
    """Builds the condition that the file of a problem, which is joined to it, holds replies too."""
    replies = aliased(SourceRow)
    return exists().where(col(replies.path) == SourceRow.path, col(replies.kind) == SourceKind.REPLIES)


def datasets(session: Session, benchmark: str, group: str, language: str) -> Sequence[tuple[str, str]]:
    """Lists a group's datasets, each with the path of its file.

    The last is the newest that came in a file without replies.
    """
    rows = select(ProblemRow.dataset, SourceRow.path).join(SourceRow).where(_in(benchmark, group, language))
    rows = rows.group_by(col(ProblemRow.dataset), col(SourceRow.id))
    ordered = session.exec(rows.order_by(~_came_with_replies(), col(SourceRow.id))).all()
    paths = dict(ordered)
    return [(name, paths[name]) for name in reversed(dict.fromkeys(name for name, _ in reversed(ordered)))]


def held(
    session: Session, benchmark: str, group: str, language: str, keys: Collection[str]
) -> list[StoredVersion]:
    columns = (*undecoded(ProblemRow, StoredVersion._fields[:-2]), col(SourceRow.path), _came_with_replies())
    rows = select_columns(*columns).select_from(ProblemRow).join(SourceRow)
    rows = rows.where(_in(benchmark, group, language), among(col(ProblemRow.key), keys))
    return list(map(StoredVersion._make, session.connection().execute(rows)))


def _in(benchmark: str, group: str, language: str) -> Condition:
    place = (col(ProblemRow.benchmark) == benchmark) & (col(ProblemRow.group) == group)
    return place & (col(ProblemRow.language) == language)


def used_by_other_files(session: Session, benchmark: str, path: str) -> set[int]:
    """Finds the problems that came from the file at a path, and that replies in other files answer."""
    files = select(SourceRow.id).filter_by(benchmark=benchmark, path=path)
    other_samples = select(SampleRow.id).where(
        SampleRow.problem_id == ProblemRow.id, Filter().condition(), col(SampleRow.source_id).not_in(files)
    )
    return set(
        session.exec(
            select(ProblemRow.id).where(col(ProblemRow.source_id).in_(files), other_samples.exists())
        )
    )


def unchecked(session: Session, selection: Filter) -> tuple[int, int]:
    """Returns the number of selected problems on which the dataset check has not decided, and the number
    selected.
    """
    rows = select(func.total(~col(ProblemRow.checked)), func.count()).where(selection.problem_condition())
    number, total = session.exec(rows.select_from(ProblemRow)).one()
    return int(number), total


def datasets_of(session: Session, source: ImportedFile) -> Sequence[str]:
    return session.exec(select(ProblemRow.dataset).filter_by(source_id=source.id).distinct()).all()


def prompts(session: Session, benchmark: str) -> dict[int, str]:
    return dict(session.exec(select(ProblemRow.id, ProblemRow.prompt).filter_by(benchmark=benchmark)).all())


def groups_of(session: Session, source: ImportedFile) -> set[tuple[str, str]]:
    """Returns the (group, language) pairs of a file's problems."""
    return set(
        session.exec(select(ProblemRow.group, ProblemRow.language).filter_by(source_id=source.id).distinct())
    )


def groups(session: Session, benchmark: str) -> list[tuple[str, str]]:
    """Returns every pair of a dataset and a group that has problems."""
    rows = select(ProblemRow.dataset, ProblemRow.group).where(ProblemRow.benchmark == benchmark).distinct()
    return [(dataset, group) for dataset, group in session.exec(rows)]


def platforms(session: Session) -> list[str]:
    return sorted(session.exec(select(ProblemRow.platform).where(ProblemRow.platform != "").distinct()))


def _read(session: Session, *conditions: Condition) -> list[Problem]:
    session.flush()
    rows = session.connection().execute(select_columns(*undecoded(ProblemRow, COLUMNS)).where(*conditions))
    return [problem_of(row, session.database) for row in rows.all()]


def with_rows(session: Session, selection: Filter) -> Iterator[tuple[str, str, ImportedRow]]:
    """Yields the prompt, the flaw and the imported row of each selected problem that has such a row."""
    chosen = select(ProblemRow.id, ProblemRow.prompt, ProblemRow.flaw).where(selection.problem_condition())
    for batch in session.connection().execute(chosen.order_by(col(ProblemRow.id))).partitions(_ROWS_AT_ONCE):
        rows = imported_rows.read(session, "problem", [number for number, _, _ in batch])
        yield from ((prompt, flaw, rows[number]) for number, prompt, flaw in batch if number in rows)
