"""Opening the database, and its transactions."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path

from sqlalchemy import Connection, QueuePool, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError
from sqlmodel import Session

from store import migrations

_BUSY_SECONDS = 120
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "lustre", "gpfs", "beegfs", "ceph", "9p", "fuse", "wekafs")


class StoreError(Exception):
    """The database cannot be used; the message names the file and the cause."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool, max_overflow=-1)
        event.listen(self._engine, "begin", _begin)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as connection:
                self._upgrade(connection)
        except (OSError, sqlite3.Error) as error:
            raise self._error(error) from error

    def read(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Session]:
        # A reader that turns into a writer would fail at once, whatever the busy timeout.
        return self._transaction("BEGIN IMMEDIATE")

    def revision(self) -> int:
        """Changes with every commit, whichever process made it."""
        return int(self.look_up("PRAGMA data_version") or 0)

    def look_up(self, sql: str, *parameters: str) -> str | None:
        """One value, without a session: that costs twenty times as much."""
        try:
            rows = self._watcher.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._error(error) from error
        return str(rows[0][0]) if rows else None

    @cached_property
    def _watcher(self) -> sqlite3.Connection:
        """It never writes, since its own commits would not change its `data_version`."""
        return self._connect()

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    @property
    def files(self) -> list[Path]:
        return [self.beside(suffix) for suffix in ("", "-wal", "-shm", "-journal")]

    def close(self) -> None:
        self._engine.dispose()
        if watcher := vars(self).pop("_watcher", None):
            watcher.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        try:
            with Session(self._engine.execution_options(begin=begin), expire_on_commit=False) as session:
                session.connection()
                yield session
                session.commit()
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise self._error(error.orig or error) from error
        except sqlite3.DatabaseError as error:  # from reading the driver's own cursor
            raise self._error(error) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA foreign_keys = ON")
        if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            connection.execute("PRAGMA synchronous = NORMAL")
        return connection

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        if self._version(connection) < len(migrations.STEPS):
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                for step in migrations.STEPS[self._version(connection) :]:
                    for statement in migrations.statements(step):
                        connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {migrations.APPLICATION_ID}")
                connection.execute(f"PRAGMA user_version = {len(migrations.STEPS)}")
        wanted = journal_mode(self.path, Path("/proc/self/mounts").read_text(errors="replace"))
        if connection.execute("PRAGMA journal_mode").fetchone() != (wanted,):
            try:
                connection.execute(f"PRAGMA journal_mode = {wanted}")
            except sqlite3.OperationalError as error:
                # The switch never waits for another process. Both modes work, and the next opening retries.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise

    def _version(self, connection: sqlite3.Connection) -> int:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != migrations.APPLICATION_ID and (application or version or tables):
            raise StoreError(f"{self.path}: this is another program's database. Choose another with --db.")
        if version > len(migrations.STEPS):
            raise StoreError(f"{self.path}: a newer codeeval-tui wrote this database. Upgrade to open it.")
        return int(version)

    def _error(self, error: BaseException) -> StoreError:
        reason = getattr(error, "strerror", None) or str(error)
        if self.path.is_dir():
            reason = "this is a folder, not a database file"
        elif self.path.parent.is_dir() and not os.access(self.path.parent, os.W_OK):
            reason += " (its folder is read-only)"
        return StoreError(f"{self.path}: {reason}")


def journal_mode(path: Path, mounts: str) -> str:
    """WAL needs memory shared between processes, which network file systems do not provide."""
    entries = [line.split()[1:3] for line in mounts.splitlines()]
    holders = [(point, kind) for point, kind in entries if path.is_relative_to(point.replace("\\040", " "))]
    _, kind = max(reversed(holders), key=lambda holder: len(holder[0]), default=("", ""))
    return "delete" if kind.startswith(_NETWORK_FILE_SYSTEMS) else "wal"


def stop_when(session: Session, abandoned: Callable[[], bool] | None) -> None:
    """Makes the session's queries fail once nobody waits for them. None undoes it."""
    connection = session.connection().connection.driver_connection
    assert connection
    connection.set_progress_handler(abandoned, 200_000)


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options()["begin"])
