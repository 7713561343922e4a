"""Starts the detached processes, and tells whether they are running.

There is one worker per database, and one generation process per run that asks a model. Each holds a lock on
its log file, which the kernel frees if it dies.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from graders.model.errors import UserError
from graders.workspace.running.standby import WORKER, Process, Standby, detach, without_keys
from store.database import DISK_FULL, Database
from store.run import Run, RunKind
from toolchains import locks
from toolchains.errors import ExpectedError, reason

_GENERATION_MODULES: dict[str, str] = {
    RunKind.GENERATE: "graders.workspace.generating.process",
    RunKind.BUILD: "graders.workspace.building.builder",
    RunKind.JUDGE: "graders.workspace.judging.process",
}


def log_path(database: Database) -> Path:
    return database.beside("-worker.log")


@contextmanager
def sole_worker(database: Database) -> Iterator[bool]:
    """Tries to take the worker's lock, and yields whether the caller has become the worker."""
    with database.side_file(log_path(database)).open("a") as log:
        yield locks.try_lock(log)


def is_running(database: Database) -> bool:
    return locks.is_locked(log_path(database))


def start(database: Database, standby: Standby | None = None) -> Process:
    """Starts a detached worker, without the API keys.

    If one is running already, the new one ends by itself.
    """
    with _opened(database, log_path(database)) as log:
        called = standby.call(log_path(database)) if standby else None
        return called or detach([WORKER, database.path], log, without_keys())


def generation_log(database: Database, run_id: int) -> Path:
    return database.beside("-runs") / f"{run_id}.log"


def is_generating(database: Database, run_id: int) -> bool:
    return locks.is_locked(generation_log(database, run_id))


@contextmanager
def starting_generation(database: Database, run: Run) -> Iterator[None]:
    """Wraps the block that makes a run active, and starts the run's generation process after it.

    It first waits until the run's previous process has ended.
    """
    with _opened(database, generation_log(database, run.id)) as log:
        locks.lock(log)
        yield
        detach([_GENERATION_MODULES[run.kind], database.path, str(run.id)], log, os.environ)


def run_generation(work: Callable[[Database, int], None]) -> None:
    """Serves as the main function of a generation process: it starts a worker, and calls `work`."""
    try:
        database = Database(Path(sys.argv[1]))
        start(database)
        try:
            work(database, int(sys.argv[2]))
        finally:
            start(database)  # in case the first worker has died
    except ExpectedError as error:
        sys.exit(str(error))


def last_words(log: Path) -> str:
    """Returns the last line of a dead process's log, for use in a message."""
    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2] if log.exists() else ""
    return f"{last_line or 'it was killed'} (see {log})"


@contextmanager
def _opened(database: Database, path: Path) -> Iterator[IO[str]]:
    try:
        with database.side_file(path).open("a") as log:
            yield log
    except OSError as error:
        raise UserError(f"{path}: the run cannot start: {reason(error)}") from error


class Keeper:
    """Keeps a worker going for as long as someone watches a run."""

    MAX_FRUITLESS_STARTS = 3

    def __init__(self, database: Database, standby: Standby | None = None) -> None:
        self._database, self._standby = database, standby
        self._process: Process | None = None
        self._starts = 0
        self._progress: object = None

    def ensure(self, progress: object = None) -> None:
        """Starts a worker if none is running.

        Raises UserError once workers keep ending while `progress` stays the same.
        """
        if progress != self._progress:
            self._progress, self._starts = progress, 0
        if (self._process and self._process.returncode is None) or is_running(self._database):
            return
        if self._starts >= self.MAX_FRUITLESS_STARTS:
            if self._database.is_disk_full():  # with a full disk, the log may not give the reason
                raise UserError(f"{self._database.path}: {DISK_FULL}")
            raise UserError(f"The worker keeps stopping: {last_words(log_path(self._database))}")
        self._starts += 1
        self._process = start(self._database, self._standby)
