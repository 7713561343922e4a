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
    # Connections of its own take the attachment and the temporary tables with them when they close.
    with closing(Database(database.path)) as own, own.write() as session:
        session.driver.execute("ATTACH ? AS other", [str(other.path)])
        last_source = last_id(session, "source")
        yield session
        session.flush()
        used = " UNION ".join(f"SELECT source_id FROM main.{t}" for t in ("sample", "problem", "supplement"))
        session.driver.execute(f"DELETE FROM main.source WHERE id > ? AND id NOT IN ({used})", [last_source])
        if not keep:
            session.rollback()


class SourceRecords:
    """Our records of their files.

    They lie under `origin`, as an archive's files do under its path. Importing a file of this machine that
    has the same path thus never removes what was merged.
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
        """Returns the record that holds what we take from a file of problems or supplements."""
        if theirs.id not in self._copies:
            same = (own for own in self._earlier(theirs) if own.digest == theirs.digest)
            self._copies[theirs.id] = next(same, None) or self.add(theirs)
        return self._copies[theirs.id]

    def outdated_copy(self, theirs: ImportedFile) -> ImportedFile | None:
        """Returns what a merge has brought of a file that has changed since, and marks it as current."""
        earlier = [own for own in self._earlier(theirs) if own.first_path == theirs.first_path]
        if not earlier or any(own.digest == theirs.digest for own in earlier):
            return None
        own = max(earlier, key=lambda source: source.imported_at)
        if own.imported_at >= theirs.imported_at:
            return None
        self.bring_up_to_date(own, theirs)
        return own

    def bring_up_to_date(self, ours: ImportedFile, theirs: ImportedFile) -> None:
        """Records that our samples or problems of a file are now those of their state of it."""
        # The digest of a file of this machine goes on saying what that file held.
        digest = theirs.digest if ours.original_path else ours.digest
        row = {"id": ours.id, "digest": digest, "imported_at": _just_before(theirs)}
        bulk.update(self._session, SourceRow, [row])

    def _earlier(self, theirs: ImportedFile) -> list[ImportedFile]:
        found = sources.matching(self._session, uid=theirs.uid, benchmark=theirs.benchmark, kind=theirs.kind)
        return [own for own in found if own.original_path]


def _just_before(theirs: ImportedFile) -> float:
    """Dates a copy, so that it never prevails over the database that it came from."""
    return math.nextafter(theirs.imported_at, 0)


def alike(columns: Sequence[str], ours: str = "ours", theirs: str = "theirs") -> str:
    """Returns the condition that two rows agree in these columns."""
    return " AND ".join(f'{ours}."{name}" IS {theirs}."{name}"' for name in columns)


def last_id(session: Session, table: str) -> int:
    return int(session.driver.execute(f"SELECT coalesce(max(rowid), 0) FROM main.{table}").fetchone()[0])


def copy_rows(session: Session, table: str, choice: str, **replaced: str) -> int:
    """Adds their rows of a table to ours, and returns how many they are.

    `choice` is what follows `FROM table theirs`. `replaced` has the SQL for the columns that are not copied.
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
