"""A worker that is started before there is work, so that its imports are done when the work comes.

A command forks it where that is safe, so that the modules which both need are loaded once. The commands load
this before the store, so it imports little.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, NoReturn

from graders.llm.settings import KEY_VARIABLES

WORKER, FLAG = "graders.workspace.running.worker", "--standby"
_SHARED = ("graders.workspace.running.control", "store.queue")
"""The modules that every grading command loads. A worker needs nearly all that they import."""
_USUAL = ("graders.benchmarks.registry", "graders.benchmarks.grading", "graders.judges.suites")
"""The modules that most gradings need, which a worker loads while it waits."""
_LOOKING_SECONDS = 1


def without_keys() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in KEY_VARIABLES}


def detach(
    arguments: list[str | Path],
    log: IO[str] | int,
    environment: Mapping[str, str],
    stdin: int = subprocess.DEVNULL,
) -> subprocess.Popen[bytes]:
    """Starts a Python module in a session of its own, so that it outlives the terminal."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],
        bufsize=0,
        stdin=stdin,
        stdout=log,
        stderr=log,
        env=environment,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()
    return process


class Fork:
    """A worker that is a copy of this process. It offers as much of Popen as we use."""

    def __init__(self, pid: int, stdin: int) -> None:
        self.pid, self.stdin = pid, os.fdopen(stdin, "wb", buffering=0)
        self.returncode: int | None = None
        threading.Thread(target=self._wait, daemon=True).start()

    def _wait(self) -> None:
        try:
            self.returncode = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except ChildProcessError:  # we were started with SIGCHLD ignored
            self.returncode = 0

    def kill(self) -> None:
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


Process = subprocess.Popen[bytes] | Fork


def _fork(database: Path) -> Fork | None:
    try:
        reading, writing = os.pipe()
        pid = os.fork()
    except OSError:
        return None
    if not pid:
        _become_worker(database, reading)
    os.close(reading)
    return Fork(pid, writing)


def _become_worker(database: Path, stdin: int) -> NoReturn:
    """Detaches a fork from the terminal and all open files, as `detach` would, and runs the worker."""
    os.setsid()
    os.dup2(stdin, 0)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (1, 2):
        os.dup2(nowhere, stream)
    os.closerange(3, max(int(entry.name) for entry in Path("/proc/self/fd").iterdir()) + 1)
    sys.exit(import_module(WORKER).main(str(database), FLAG))


def _load_shared_modules() -> None:
    """Loads the modules that the command and the worker share, and meanwhile looks at the machine."""
    from graders.engine.runner import look_ahead

    looking = threading.Thread(target=look_ahead, daemon=True)
    looking.start()
    for name in _SHARED:
        import_module(name)
    looking.join(_LOOKING_SECONDS)


def _is_safe_to_fork() -> bool:
    """Returns whether this process may be forked.

    A fork must inherit no thread's lock, no SQLite connection and no API key, which /proc would still show.
    """
    has_keys = any(name in os.environ for name in KEY_VARIABLES)
    return not has_keys and threading.active_count() == 1 and "sqlite3" not in sys.modules


class Standby:
    """A worker that waits to be called. Until then it touches no file, and it ends when its caller does."""

    def __init__(self, database: Path) -> None:
        self._database = database.expanduser().resolve()
        self._process: Process | None = None

    def prepare(self, *, may_fork: bool = False) -> None:
        """Starts the waiting worker.

        A fork leaves the caller's stack by SystemExit, so with `may_fork` that stack must have nothing to
        undo.
        """
        if may_fork and _is_safe_to_fork():
            _load_shared_modules()
            self._process = _fork(self._database) if threading.active_count() == 1 else None
        if self._process is None:
            with suppress(OSError):  # The usual start of a worker then reports the error.
                self._process = detach(
                    [WORKER, self._database, FLAG], subprocess.DEVNULL, without_keys(), subprocess.PIPE
                )

    def call(self, log: Path) -> Process | None:
        """Tells the waiting worker to start, and to write to this log. Returns None if none is waiting."""
        process, self._process = self._process, None
        if process and process.stdin:
            with suppress(OSError), process.stdin:
                process.stdin.write(os.fsencode(log))
                return process
        return None

    def dismiss(self) -> None:
        if self._process and self._process.stdin:
            self._process.kill()
            self._process.stdin.close()


def await_call() -> None:
    """Blocks a waiting worker until it is called to work, and ends the process if it never is."""
    for name in _USUAL:
        import_module(name)
    if not (log := sys.stdin.buffer.read()):
        sys.exit()
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    for stream in (1, 2):
        os.dup2(descriptor, stream)
    os.close(descriptor)
