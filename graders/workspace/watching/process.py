"""Watches as processes, one for each folder and database.

Each holds a lock on a file that says what it watches, which the kernel frees if it dies.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from graders.files.walking import absolute
from graders.model.errors import UserError
from graders.workspace.running import control, process_locks
from graders.workspace.running.standby import detach, without_keys
from graders.workspace.watching.log import WatchLog
from graders.workspace.watching.watcher import Watch, Watcher
from store.database import Database
from toolchains import locks
from toolchains.errors import ExpectedError

_POLL_SECONDS, _WAIT_SECONDS = 1.0, 30


class RunningWatch(NamedTuple):
    folder: Path
    log: Path
    """The file that its messages go to, if it runs detached."""


def _file(database: Database, folder: Path, suffix: str) -> Path:
    return database.beside("-watches") / (hashlib.sha256(os.fsencode(folder)).hexdigest()[:16] + suffix)


def _checked(database: Database, watch: Watch) -> Watch:
    folder = absolute(watch.folder)
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder.")
    if locks.is_locked(_file(database, folder, ".lock")):
        raise UserError(f"{folder} is being watched already. `codeeval-tui watch --stop` ends that.")
    control.require_a_place(watch.settings)
    return replace(watch, folder=folder)


def listed(database: Database) -> list[RunningWatch]:
    files = sorted(database.beside("-watches").glob("*.lock"))
    locked = ((lock, lock.read_bytes()) for lock in files if locks.is_locked(lock))
    return [
        RunningWatch(Path(os.fsdecode(folder)), lock.with_suffix(".log")) for lock, folder in locked if folder
    ]


def run(database: Database, watch: Watch, log: WatchLog) -> None:
    """Watches in this process, until `stop` is called or the database is removed."""
    watch = _checked(database, watch)
    stop_file = _file(database, watch.folder, ".stop")
    with database.side_file(_file(database, watch.folder, ".lock")).open("wb", buffering=0) as lock:
        locks.lock(lock)
        stop_file.unlink(missing_ok=True)
        lock.write(os.fsencode(watch.folder))
        log.say(f"Watching {watch.folder}.")
        log.flush()
        watcher = Watcher(database, watch, log.say)
        while database.path.exists() and not stop_file.exists():
            started = time.monotonic()
            watcher.poll(started)
            log.flush()
            # A huge folder is listed less often, so that watching takes little from grading.
            time.sleep(max(_POLL_SECONDS, min(time.monotonic() - started, 10)))
        log.say("The watch has ended.")
        log.flush()


def start(database: Database, watch: Watch) -> RunningWatch:
    """Starts a watch that outlives the terminal, and returns once it is watching."""
    watch = _checked(database, watch)
    running = RunningWatch(watch.folder, _file(database, watch.folder, ".log"))
    with database.side_file(running.log).open("a") as log:
        process = detach([__name__, database.path], log, without_keys(), subprocess.PIPE)
    assert process.stdin
    with process.stdin:
        process.stdin.write(pickle.dumps(watch))
    while running not in listed(database):
        if process.returncode is not None:
            raise UserError(f"The watch could not start: {process_locks.last_words(running.log)}")
        time.sleep(0.05)
    return running


def stop(database: Database, folder: Path | None = None) -> list[Path]:
    """Ends the watch of a folder, or all, and returns their folders. What is queued is still graded."""
    folders = [
        watch.folder for watch in listed(database) if folder is None or watch.folder == absolute(folder)
    ]
    for watched in folders:
        database.side_file(_file(database, watched, ".stop"))
    deadline = time.monotonic() + _WAIT_SECONDS
    while any(watch.folder in folders for watch in listed(database)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return folders


if __name__ == "__main__":
    try:
        run(Database(Path(sys.argv[1])), pickle.load(sys.stdin.buffer), WatchLog(with_times=True))
    except ExpectedError as error:
        sys.exit(str(error))
