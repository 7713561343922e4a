"""Runs the service as the child process of a `codeeval.Grader`.

`codeeval/client/child.py` is the other side.

It reads its settings as a line of JSON, and answers with a line that has its address or an error. It ends
with its stdin.
"""

import json
import os
import socket
import sys
import threading
from pathlib import Path

from graders.engine.settings import Settings
from graders.files import limits
from graders.service.limits import ServiceLimits
from graders.service.server import HttpServer, opened
from toolchains import folders
from toolchains.errors import ExpectedError

_LIMITS = ServiceLimits(body_mb=limits.FILE_BYTES >> 20)


def main() -> None:
    given = json.loads(sys.stdin.readline())
    try:
        with (
            socket.socket(socket.AF_UNIX) as listener,
            opened(
                Settings(jobs=given["jobs"]), _database(given["record"]), given["token"], _LIMITS
            ) as server,
        ):
            listener.bind("")  # The kernel picks an abstract name, so there is no file.
            listener.listen()
            _answer(address=listener.getsockname().decode())
            threading.Thread(target=_stop_with_parent, args=[server], daemon=True).start()
            server.run([listener])
    except ExpectedError as error:
        _answer(error=str(error))


def _database(record: str | bool) -> Path | None:
    if record is True:
        return Path(os.environ.get("CODEEVAL_DB") or folders.data_folder() / "codeeval.db")
    return Path(record) if record else None


def _answer(**content: str) -> None:
    print(json.dumps(content), flush=True)


def _stop_with_parent(server: HttpServer) -> None:
    os.read(sys.stdin.fileno(), 1)
    server.should_exit = True
