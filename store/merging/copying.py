"""Copying rows from the other database, with the sources and the large texts that they refer to."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from typing import Any

from sqlmodel import SQLModel

from store import bulk, sources, sweeping
from store.database import Database, Session
from store.sources import ImportedFile
from store.tables import SourceRow
from store.texts import REFERENCE


@contextmanager
def merging(database: Database, other: Database, *, keep: bool) -> Iterator[Session]:
    """Yields the transaction of a merge. Unless `keep` is true, it is rolled back at the end."""
    # A separate connection is used, so that closing it drops the attached database and the temporary tables.
    with closing(Database(database.path)) as separate, separate.write() as session:
        session.driver.execute("ATTACH ? AS other", [str(other.path)])
        last_source = last_id(session, "source")
        yield session
        session.flush()
        used = " UNION ".join(f"SELECT source_id FROM main.{t}" for t in ("sample", "problem", "supplement"))
        session.driver.execute(f"DELETE FROM main.source WHERE id > ? AND id NOT IN ({used})", [last_source])
        if not keep:
            session.rollback()


class SourceRecords:
    """Records in our database the files that the other database has imported.

    Their paths are put under `origin`, as an archive's files are under the archive's path. So importing a
    local file with the same path never removes what was merged.
    """

    def __init__(self, session: Session, origin: str) -> None:
        self._session, self._origin = session, origin
        self._copies: dict[int, ImportedFile] = {}

    def add(self, theirs: ImportedFile, *, model: str = "", variant: str = "") -> ImportedFile:
        """Records one of their files as a new one."""
        identity: dict[str, Any] = {
            "benchmark": theirs.benchmark,
            "kind": theirs.kind,
            "model": model,
            "variant": variant,
        }
        origins = (f"{self._origin} ({n})" if n > 1 else self._origin for n in count(1))
        paths = (f"{origin}/{theirs.first_path.lstrip('/')}" for origin in origins)
        path = next(path for path in paths if not sources.matching(self._session, path=path, **identity))
        is_by_path = (
            theirs.plain_name and not theirs.renamed_from and f"/{model}".endswith(f"/{theirs.plain_name}")
        )
        row = SourceRow(
            **identity,
            path=path,
            original_path=theirs.first_path,
            renamed_from="" if is_by_path or model == theirs.first_name else theirs.first_name,
            imported_at=_just_before(theirs),
            **{name: getattr(theirs, name) for name in ("digest", "uid", "origins", "plain_name")},
        )
        self._session.add(row)
        self._session.flush()
        return sources.matching(self._session, id=row.id)[0]

    def copy_of(self, theirs: ImportedFile) -> ImportedFile:
        """Returns our record of one of their files of problems or supplements, and adds it if needed."""
        if theirs.id not in self._copies:
            same = (copy for copy in self._earlier(theirs) if copy.digest == theirs.digest)
            self._copies[theirs.id] = next(same, None) or self.add(theirs)
        return self._copies[theirs.id]

    def outdated_copy(self, theirs: ImportedFile) -> ImportedFile | None:
        """Returns our record of an earlier version of their file, if a merge brought one.

        Marks it as current.
        """
        earlier = [copy for copy in self._earlier(theirs) if copy.first_path == theirs.first_path]
        if not earlier or any(copy.digest == theirs.digest for copy in earlier):
            return None
        latest = max(earlier, key=lambda source: source.imported_at)
        if latest.imported_at >= theirs.imported_at:
            return None
        self.bring_up_to_date(latest, theirs)
        return latest

    def bring_up_to_date(self, ours: ImportedFile, theirs: ImportedFile) -> None:
        """Records that we now hold the same version of a file as they do."""
        # A file that we imported ourselves keeps its digest, which must still describe the local file.
        digest = theirs.digest if ours.original_path else ours.digest
        row = {"id": ours.id, "digest": digest, "imported_at": _just_before(theirs)}
        bulk.update(self._session, SourceRow, [row])

    def _earlier(self, theirs: ImportedFile) -> list[ImportedFile]:
        records = sources.matching(
            self._session, uid=theirs.uid, benchmark=theirs.benchmark, kind=theirs.kind
        )
        return [record for record in records if record.original_path]


def _just_before(theirs: ImportedFile) -> float:
    """Returns a time just before their import, so that merging our copy back never replaces their
    original.
    """
    return math.nextafter(theirs.imported_at, 0)


def alike(columns: Sequence[str], ours: str = "ours", theirs: str = "theirs") -> str:
    """Returns the SQL condition that two rows have the same values in these columns."""
    return " AND ".join(f'{ours}."{name}" IS {theirs}."{name}"' for name in columns)


def last_id(session: Session, table: str) -> int:
    return int(session.driver.execute(f"SELECT coalesce(max(rowid), 0) FROM main.{table}").fetchone()[0])


def copy_rows(session: Session, table: str, choice: str, **replaced: str) -> int:
    """Copies some of their rows of a table into ours, and returns how many were copied.

    `choice` is the SQL that follows `FROM table theirs`. `replaced` gives an SQL expression for each column
    whose value is not copied as it is.
    """
    names = SQLModel.metadata.tables[table].columns.keys()
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(replaced.get(name, f'theirs."{name}"') for name in names)
    last = last_id(session, table)
    added = session.driver.execute(
        f"INSERT INTO main.{table} ({columns}) SELECT {values} FROM other.{table} theirs {choice}"
    ).rowcount
    for kind, digest in set(sweeping.references(session.driver, table, after=last)):
        _copy_text(session, kind, digest)
    return added


def _copy_text(session: Session, kind: str, digest: str) -> None:
    sql = "INSERT OR IGNORE INTO main.text SELECT digest, data FROM other.text WHERE digest = ?"
    if session.driver.execute(sql, [digest]).rowcount and kind == "json":
        for inner in REFERENCE.findall(session.database.text(digest)):
            _copy_text(session, *inner)
