"""The imported files: listing them, renaming their model and deleting them."""

import json
import time
import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import case, delete, func, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from graders.model.errors import UserError
from store import encoding, queue
from store.database import Session
from store.filter_keys import among
from store.filters import Filter, where
from store.tables import (
    AnnotationRow,
    AttemptRow,
    ItemRow,
    ProblemRow,
    ReplyRow,
    SampleRow,
    SourceRow,
    SupplementRow,
    VerdictRow,
)

RECORDED = "(recorded)"
"""Stands in for the path of a file, for the replies that the service has recorded."""


class SourceKind(StrEnum):
    PROBLEMS = "problems"
    REPLIES = "replies"
    SUPPLEMENTS = "supplements"


class ImportedFile(NamedTuple):
    """An imported file."""

    id: int
    path: str
    benchmark: str
    kind: str
    model: str
    variant: str
    digest: str
    renamed_from: str
    uid: str
    origins: Sequence[str]
    plain_name: str
    original_path: str
    imported_at: float

    @property
    def first_path(self) -> str:
        """Its path in the database that imported it, which is this one unless a merge has brought it."""
        return self.original_path or self.path

    @property
    def owner(self) -> dict[str, str]:
        """The columns that all its samples share."""
        return {"benchmark": self.benchmark, "model": self.model, "variant": self.variant}

    @property
    def first_name(self) -> str:
        """The model's name before any renaming."""
        return self.renamed_from or self.model


@dataclass(frozen=True)
class Changes:
    """How many records an import of a file added, changed, left unchanged and removed."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0

    @property
    def is_any(self) -> bool:
        return bool(self.new or self.changed or self.removed)


def save(
    session: Session,
    *,
    path: str,
    benchmark: str,
    kind: SourceKind,
    model: str = "",
    variant: str = "",
    digest: str = "",
    origins: Collection[str] = (),
    plain_name: str = "",
) -> ImportedFile:
    """Records that a file has been imported, for the first time or again."""
    identity: dict[str, Any] = {
        "path": path,
        "benchmark": benchmark,
        "kind": kind,
        "model": model,
        "variant": variant,
    }
    row = session.exec(select(SourceRow).filter_by(**identity)).first() or SourceRow(**identity)
    if not (digest and row.digest == digest):  # a merge asks which database has the later state of a file
        row.imported_at = time.time()
    row.digest, row.origins = digest, sorted(origins)
    row.plain_name = row.plain_name or plain_name
    if not row.uid:
        row.uid = (
            encoding.source_uid(path, plain_name or model, variant, digest)
            if digest
            else uuid.uuid4().hex[:16]
        )
    session.add(row)
    session.flush()
    return _source(row)


def get(session: Session, source_id: int) -> ImportedFile | None:
    return next(iter(matching(session, id=source_id)), None)


def matching(session: Session, **columns: object) -> list[ImportedFile]:
    """Lists the files that have these values, such as a path or a digest, in the order of their import."""
    # This is plain SQL because it runs several times for each file of an import.
    condition = " AND ".join(["true", *(f"{name} = :{name}" for name in columns)])
    query = f"SELECT {', '.join(ImportedFile._fields)} FROM source WHERE {condition} ORDER BY id"
    files = map(ImportedFile._make, session.driver.execute(query, columns))
    return [source._replace(origins=json.loads(str(source.origins))) for source in files]


def has_path(session: Session, path: str) -> bool:
    return session.driver.execute("SELECT 1 FROM source WHERE path = ?", [path]).fetchone() is not None


def first_named(session: Session, path: str, detected: str, plain: str) -> str:
    """Returns the present name of a file's model, if it was imported under one of these names."""
    row = session.driver.execute(
        f"""SELECT model FROM source WHERE path = :path AND kind = '{SourceKind.REPLIES}'
        AND (coalesce(nullif(renamed_from, ''), model) IN (:found, :plain) OR plain_name = :plain)
        ORDER BY id""",
        {"path": path, "found": detected, "plain": plain},
    ).fetchone()
    return row[0] if row else ""


def with_uids(session: Session, uids: Collection[str]) -> list[ImportedFile]:
    return [_source(row) for row in session.exec(select(SourceRow).where(among(col(SourceRow.uid), uids)))]


def with_group(session: Session, source: ImportedFile, group: str) -> list[ImportedFile]:
    """Lists the files of a file's model that have live samples in a group."""
    ids = select(SampleRow.source_id).filter_by(**source.owner, group=group).where(Filter().condition())
    return [_source(row) for row in session.exec(select(SourceRow).where(col(SourceRow.id).in_(ids)))]


def with_samples_in(session: Session, benchmark: str, cells: Collection[tuple[str, str]]) -> set[int]:
    """Finds the files that have a live sample in one of these pairs of a group and a language."""
    rows = select(SampleRow.source_id, SampleRow.group, SampleRow.fixed_language).distinct()
    selection = where("benchmark", benchmark) & where("group", *{group for group, _ in cells})
    ids = session.exec(rows.where(selection.condition())) if cells else ()
    return {number for number, group, language in ids if (group, language) in cells}


def move(session: Session, old: str, new: str) -> None:
    """Records that a file now has another path."""
    session.connection().execute(update(SourceRow).filter_by(path=old).values(path=new, original_path=""))


def reassign(session: Session, source: ImportedFile, **owner: str) -> None:
    """Gives one file and its samples another model or benchmark, as if it had been imported so."""
    session.connection().execute(update(SourceRow).filter_by(id=source.id).values(owner))
    session.connection().execute(update(SampleRow).filter_by(source_id=source.id).values(owner))


def twin_variants(session: Session, source: ImportedFile) -> Sequence[str]:
    """Lists the model's other variants that have a file with exactly the same content."""
    twins = select(SourceRow.variant).filter_by(
        benchmark=source.benchmark, model=source.model, digest=source.digest
    )
    other_variants = twins.where(SourceRow.variant != source.variant, SourceRow.path != source.path)
    return session.exec(other_variants.distinct()).all()


def every(session: Session) -> list[ImportedFile]:
    return matching(session)


def listed(session: Session) -> list[tuple[ImportedFile, int]]:
    """Lists the imported files, each with the number of samples, problems or supplements that it supplies."""
    queries = {
        SourceKind.REPLIES: select(SampleRow.source_id, func.count())
        .where(Filter().condition())
        .group_by(col(SampleRow.source_id)),
        SourceKind.PROBLEMS: select(ProblemRow.source_id, func.count()).group_by(col(ProblemRow.source_id)),
        SourceKind.SUPPLEMENTS: select(
            SupplementRow.source_id, func.count(col(SupplementRow.key).distinct())
        ).group_by(col(SupplementRow.source_id)),
    }
    counts = {kind: dict(session.exec(rows).all()) for kind, rows in queries.items()}
    return [(source, counts[SourceKind(source.kind)].get(source.id, 0)) for source in every(session)]


def models(session: Session) -> Sequence[str]:
    return session.exec(select(SourceRow.model).where(SourceRow.model != "").distinct()).all()


def given_name(session: Session, path: str, model: str) -> str:
    """Returns the name that the user has given to this file's model, or else `model` itself.

    Importing the file again thus does not undo a renaming.
    """
    return session.exec(select(SourceRow.model).filter_by(path=path, renamed_from=model)).first() or model


def rename_model(session: Session, old: str, new: str) -> None:
    """Renames a model everywhere. Raises UserError if the two names have a sample or a file in common."""
    first_name = case(
        (col(SourceRow.renamed_from) == "", col(SourceRow.model)), else_=col(SourceRow.renamed_from)
    )
    try:
        session.connection().execute(
            update(SourceRow).filter_by(model=old).values(model=new, renamed_from=first_name)
        )
        session.connection().execute(update(SampleRow).filter_by(model=old).values(model=new))
    except IntegrityError as error:
        raise UserError(f"'{new}' already has replies to the same problems. Choose another name.") from error


def remove(session: Session, source: ImportedFile) -> None:
    """Deletes an imported file's record, with its samples and their history.

    Its problems and supplements must have been deleted already.
    """
    samples = select(SampleRow.id).filter_by(source_id=source.id)
    queue.withdraw(session, col(ItemRow.sample_id).in_(samples))
    for table in (VerdictRow, AttemptRow, AnnotationRow, ReplyRow):
        session.connection().execute(delete(table).where(col(table.sample_id).in_(samples)))
    session.connection().execute(delete(SampleRow).filter_by(source_id=source.id))
    session.connection().execute(delete(SourceRow).filter_by(id=source.id))


def _source(row: SourceRow) -> ImportedFile:
    return ImportedFile(*(getattr(row, name) for name in ImportedFile._fields))
