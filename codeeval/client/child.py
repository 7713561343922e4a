"""Starts the process that grades for a `Grader` without an address.

`graders/service/child.py` is the other side.
"""

import json
import os
import select
import socket
import sys
import weakref
from contextlib import suppress
from pathlib import Path

from codeeval.client.endpoint import Endpoint
from codeeval.client.errors import GraderError

# Our packages are taken from beside this one, whatever PYTHONPATH has under their names.
_START = (
    "import os, sys; os.closerange(3, os.sysconf('SC_OPEN_MAX'));"
    " sys.path.insert(0, sys.argv[1]); import graders, store, toolchains; del sys.path[0];"
    " from graders.service.child import main; main()"
)


class PrivateService:
    """A service in a child process. It ends when it is stopped or garbage-collected, or its parent dies."""

    def __init__(self, jobs: int | None, record: str | bool) -> None:
        self._socket, child_end = socket.socketpair()
        with child_end:
            # Unlike a fork, a spawn copies nothing of a caller that may hold a GPU. The new session keeps the
            # caller's Ctrl+C from reaching the child.
            pid = os.posix_spawn(
                sys.executable,
                [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])],
                os.environ,
                file_actions=[(os.POSIX_SPAWN_DUP2, child_end.fileno(), stream) for stream in (0, 1)],
                setsid=True,
            )
        self.stop = weakref.finalize(self, _stop, self._socket, pid, os.getpid())
        token = os.urandom(32).hex()
        self._socket.settimeout(None)
        try:
            self._socket.sendall(
                json.dumps({"jobs": jobs, "record": record, "token": token}).encode() + b"\n"
            )
            with self._socket.makefile("rb") as stream:
                answer = json.loads(stream.readline())
        except (OSError, ValueError):
            answer = {"error": "The grader's process did not start. Its reason is on stderr."}
        if "error" in answer:
            self.stop()
            raise GraderError(answer["error"])
        self.endpoint = Endpoint("unix", answer["address"], token=token)

    @property
    def is_alive(self) -> bool:
        """Whether the child still runs.

        It writes nothing after its address, so its socket becomes readable only when it ends.
        """
        watch = select.poll()
        watch.register(self._socket, select.POLLIN)
        return not watch.poll(0)


def _stop(connection: socket.socket, pid: int, parent: int) -> None:
    with connection, suppress(OSError):
        if os.getpid() == parent:  # A fork of the parent, such as a data loader, must not stop it.
            connection.shutdown(socket.SHUT_WR)
            os.waitpid(pid, 0)
