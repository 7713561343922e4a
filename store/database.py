"""Opening the database, and its transactions."""

import copy
import os
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import sqlmodel
from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DatabaseError, IntegrityError

from store import encoding, migrations, scorer_views
from store.checkpoints import Checkpointer
from store.texts import TextWriter, decompressed
from toolchains import permissions
from toolchains.errors import ExpectedError

DISK_FULL = "the disk is full. Nothing stored is lost: free some space, and run the command again"

_KEPT_SUITES = 1024
_PAGE_CACHE_KB = 8000  # enough for what the worker writes in one transaction
_OLDEST_SQLITE = (3, 31)
_BUSY_SECONDS = 86_400  # without WAL, readers and a writer wait for each other
_LEAST_FREE_BYTES = 256 << 10
_LOGS = ("-worker.log", "-runs", "-watches")
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "lustre", "gpfs", "beegfs", "ceph", "9p", "fuse", "wekafs")


class StoreError(ExpectedError):
    """The database cannot be used; the message names the file and the cause."""


class Session(sqlmodel.Session):
    """One transaction. Other packages only hand it on to the store's functions."""

    database: "Database"

    @property
    def driver(self) -> sqlite3.Connection:
        connection = self.connection().connection.driver_connection
        assert isinstance(connection, sqlite3.Connection)
        return connection

    @contextmanager
    def writing_texts(self) -> Iterator[TextWriter]:
        """Yields a writer of large texts. The texts given to it are stored when the block ends."""
        yield (writer := TextWriter())
        writer.flush(self.driver)


class Database:
    """An SQLite database file, which is created or migrated when it is opened."""

    def __init__(self, path: Path) -> None:
        _require_sqlite()
        self.path = path.expanduser().resolve()
        self.main, self.scorer = self, ""
        self._engine = _engine(self._connect)
        self._views: dict[tuple[str, int], Database] = {}
        self._open_sessions: dict[int, Session] = {}
        """The outermost open session of each thread, by thread id."""
        self._watcher_lock = threading.Lock()
        self.suite = lru_cache(_KEPT_SUITES)(partial(encoding.suite_of, fetch=self.text))
        """Reads the test suite with a given digest. The most recently used suites are cached."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._open()) as connection:
                self._upgrade(connection)
        except (OSError, sqlite3.Error) as error:
            raise self._error(error) from error
        self._stop_checkpoints = weakref.finalize(self, Checkpointer(self.path).stop)

    def through(self, scorer: str, version: int = 0) -> "Database":
        """Returns this database as one scorer sees it: with only that scorer's samples and verdicts.

        Its `main` is the whole database again. Samples themselves can be changed only through that.
        """
        if not scorer:
            return self.main
        if (scorer, version) not in self._views:
            view = self._views[scorer, version] = copy.copy(self.main)
            view.scorer, view._engine = scorer, _engine(partial(self._connect_through, scorer, version))
        return self._views[scorer, version]

    def _connect_through(self, scorer: str, version: int) -> sqlite3.Connection:
        connection = self._connect(scorer)
        for statement in scorer_views.statements(scorer, version):
            connection.execute(statement)
        return connection

    def read(self) -> AbstractContextManager[Session]:
        return self._transaction(writes=False)

    def write(self) -> AbstractContextManager[Session]:
        return self._transaction(writes=True)

    def revision(self) -> int:
        """Returns a number that changes with every commit, whichever process made it."""
        try:
            return int(self._watch("PRAGMA data_version")[0][0])
        except sqlite3.Error as error:
            raise self._error(error) from error

    def look_up(self, sql: str, *parameters: str) -> Any:
        """Reads one value, or None, without opening a session, which would cost twenty times as much.

        A thread that is in a transaction reads through that transaction. Otherwise, without WAL, it could
        wait for its own lock.
        """
        try:
            if session := self._open_sessions.get(threading.get_ident()):
                rows = session.driver.execute(sql, parameters).fetchall()
            else:
                rows = self._watch(sql, *parameters)
        except sqlite3.Error as error:
            raise self._error(error) from error
        return rows[0][0] if rows else None

    def text(self, digest: str) -> str:
        """Reads the large text that has this digest."""
        if (data := self.look_up("SELECT data FROM text WHERE digest = ?", digest)) is None:
            raise StoreError(f"{self.path}: a text that was needed has been deleted.")
        return decompressed(data)

    def shrink(self) -> None:
        """Gives the space of what has been deleted back to the file system."""
        try:
            with closing(self._connect()) as connection:
                connection.execute("VACUUM")
                # Wait only briefly, since a reader can hold up the checkpoint for any length of time.
                connection.execute("PRAGMA busy_timeout = 2000")
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error as error:
            raise self._error(error) from error

    def _watch(self, sql: str, *parameters: str) -> list[Any]:
        with self._watcher_lock:
            return self.main._watcher.execute(sql, parameters).fetchall()

    @cached_property
    def _watcher(self) -> sqlite3.Connection:
        """A connection kept for quick reads and for noticing commits.

        It never writes, since its own commits would not change its `data_version`.
        """
        return self._connect()

    def beside(self, suffix: str) -> Path:
        """Returns the path of a companion file, whose name is the database's plus `suffix`."""
        return self.path.with_name(self.path.name + suffix)

    def side_file(self, path: Path) -> Path:
        """Returns the path of a log or lock, which it first creates with the database's permissions.

        The file is `beside` the database, or in a folder that is.
        """
        with suppress(FileExistsError):
            path.parent.mkdir(0o700)
            permissions.copy_permissions(self.path, path.parent)
        with suppress(FileExistsError):
            os.close(permissions.create_like(self.path, path))
        permissions.restrict_to(self.path, path)
        return path

    @property
    def files(self) -> list[Path]:
        backups = (f".format-{version}.bak" for version in range(1, len(migrations.STEPS)))
        return [self.beside(suffix) for suffix in ("", "-wal", "-shm", "-journal", *backups)]

    def is_disk_full(self) -> bool:
        return self.path.parent.is_dir() and shutil.disk_usage(self.path.parent).free < _LEAST_FREE_BYTES

    def close(self) -> None:
        for database in (self.main, *self._views.values()):
            database._engine.dispose()
        if watcher := vars(self.main).pop("_watcher", None):
            watcher.close()
        self._stop_checkpoints()

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Session]:
        try:
            with Session(self._engine.execution_options(writes=writes), expire_on_commit=False) as session:
                session.database = self
                session.connection()
                with self._as_this_threads(session):
                    yield session
                session.commit()
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise self._error(error.orig or error) from error
        except sqlite3.DatabaseError as error:  # raised when the driver's cursor is read directly
            raise self._error(error) from error

    @contextmanager
    def _as_this_threads(self, session: Session) -> Iterator[None]:
        outer = self._open_sessions.setdefault(thread := threading.get_ident(), session)
        try:
            yield
        finally:
            if outer is session:
                del self._open_sessions[thread]

    def _open(self) -> sqlite3.Connection:
        """Returns a connection that has not read the schema yet."""
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def _connect(self, scorer: str = "") -> sqlite3.Connection:
        connection = self._open()
        connection.create_function("current_scorer", 0, lambda: scorer, deterministic=True)
        connection.execute(f"PRAGMA cache_size = -{_PAGE_CACHE_KB}")
        if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            connection.execute("PRAGMA synchronous = NORMAL")
        # The database may have been made private since these were created, and SQLite ignores its group.
        for path in (*self.files[1:], *map(self.beside, _LOGS)):
            permissions.restrict_to(self.path, path)
        return connection

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        migrations.make_readable(connection)
        if self._version(connection) < len(migrations.STEPS):
            _begin_writing(connection)
            with connection:
                if 0 < (version := self._version(connection)) < len(migrations.STEPS):
                    self._back_up(self.beside(f".format-{version}.bak"))
                migrations.apply(connection, version)
            if version:
                # If the disk has no room for the VACUUM, the only harm is that the file stays large.
                with suppress(sqlite3.OperationalError):
                    connection.execute("VACUUM")
        wanted = journal_mode(self.path, Path("/proc/self/mounts").read_text(errors="replace"))
        if connection.execute("PRAGMA journal_mode").fetchone() != (wanted,):
            try:
                connection.execute(f"PRAGMA journal_mode = {wanted}")
            except sqlite3.OperationalError as error:
                # The switch never waits for another process. Both modes work, and the next opening retries.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise

    def _back_up(self, target: Path) -> None:
        """Copies the database to `target` before a migration.

        The caller holds the write lock, so the copy is exactly what the migration starts from.
        """
        unfinished = target.with_suffix(".partial")
        try:
            unfinished.unlink(missing_ok=True)
            os.close(permissions.create_like(self.path, unfinished))
            # The copy is made page by page, since VACUUM INTO would have to parse the schema.
            with closing(self._open()) as source, closing(sqlite3.connect(unfinished)) as backup:
                backup.execute("PRAGMA journal_mode = OFF")
                source.backup(backup)
            unfinished.replace(target)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(
                f"{self._error(error)}. It needs an upgrade, and no backup could be made."
            ) from error
        finally:
            unfinished.unlink(missing_ok=True)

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
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            reason = DISK_FULL
        elif self.path.is_dir():
            reason = "this is a folder, not a database file"
        elif self.path.parent.is_dir() and not os.access(self.path.parent, os.W_OK):
            reason = "its folder is read-only. Copy it elsewhere, or choose another with --db"
        elif self.is_disk_full() and "not a database" not in reason:
            reason = DISK_FULL
        return StoreError(f"{self.path}: {reason}")


def _engine(connect: Callable[[], sqlite3.Connection]) -> Engine:
    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    event.listen(engine, "begin", _begin)
    return engine


def _require_sqlite() -> None:
    advice = "Use another Python, such as conda-forge's."
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest = ".".join(map(str, _OLDEST_SQLITE))
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and {oldest} or later is needed. {advice}"
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        try:
            connection.execute("SELECT json_type('1'), value FROM json_each('[]')")
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"This Python's SQLite was built without JSON1, which is needed. {advice}"
            ) from error


def journal_mode(path: Path, mounts: str) -> str:
    """Chooses the journal mode for a database: WAL, unless it is on a network file system.

    WAL needs memory shared between processes, which network file systems do not provide.
    """
    entries = [line.split()[1:3] for line in mounts.splitlines()]
    holders = [(point, kind) for point, kind in entries if path.is_relative_to(point.replace("\\040", " "))]
    _, kind = max(reversed(holders), key=lambda holder: len(holder[0]), default=("", ""))
    return "delete" if kind.startswith(_NETWORK_FILE_SYSTEMS) else "wal"


def stop_when(session: Session, abandoned: Callable[[], bool] | None) -> None:
    """Makes the session's queries fail as soon as `abandoned` returns true. None removes the check."""
    session.driver.set_progress_handler(abandoned, 200_000)


def _begin(connection: Connection) -> None:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    _begin_writing(driver) if connection.get_execution_options()["writes"] else driver.execute("BEGIN")


def _begin_writing(connection: sqlite3.Connection) -> None:
    """Begins a write transaction, waiting for as long as another writer takes.

    It waits in short turns, so that Ctrl+C is noticed. The lock is taken at the start because a read
    transaction that turned into a write would fail at once, whatever the busy timeout.
    """
    connection.execute("PRAGMA busy_timeout = 200")
    try:
        while not connection.in_transaction:
            try:
                connection.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
    finally:
        connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
