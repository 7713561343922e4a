"""A resident's warm Python, as its supervisors use it. `python_server.py` is the other side."""

from __future__ import annotations

import marshal
import os
import select
import signal
import socket
import sys

from . import processes
from .kernel import memory_file
from .landlock_place import with_home
from .python_server import MARSHAL_VERSION, MESSAGE_BYTES, NAMESPACES
from .refusals import UNREADABLE, Listener
from .supervisor import POLL_SECONDS, JobFolder, Meter, RunningCommand
from .warm import START_LIMITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .supervisor import Step

_ANSWER_SECONDS = 120
_LARGEST_MEMO, _MEMO_BYTES = 1 << 20, 16 << 20


class Memos:
    """The compiled code that copies have left for later ones. Each writes before any code of its job runs."""

    def __init__(self) -> None:
        self._known: dict[str, bytes] = {}
        self._bytes = 0
        self._open: tuple[str, int] | None = None

    def open(self, key: str) -> int:
        """Returns the descriptor of a file that holds the key's memo, or is empty."""
        self._open = key, memory_file("memo")
        os.pwrite(self._open[1], self._known.get(key, b""), 0)
        return self._open[1]

    def close(self) -> None:
        """Closes the open memo, and keeps what a copy has written if the file was empty."""
        if not self._open:
            return
        (key, descriptor), self._open = self._open, None
        if key not in self._known and 0 < (size := os.fstat(descriptor).st_size) < _LARGEST_MEMO:
            if self._bytes > _MEMO_BYTES:
                self._known, self._bytes = {}, 0
            self._known[key] = os.pread(descriptor, size, 0)
            self._bytes += size
        os.close(descriptor)


class WarmPythonProcess:
    """Starts the server, which confines each copy itself. Under Landlock the server is not confined."""

    def __init__(self, request: dict[str, Any], place: JobFolder, jobs_folder: str = "") -> None:
        self.memos, self.policy = Memos(), request["policy"]
        self.received: list[int] = []
        """The descriptors that came with the latest answer."""
        self.socket, server_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # Python chooses its buffering by the kind of each stream, so these are of the same kinds as a job's.
        stdin, (self._log, output) = memory_file("stdin"), os.pipe()
        environment = request["environment"]
        environment = with_home(environment, jobs_folder) if request["policy"] else environment
        with server_end:
            streams = [stdin, output, output, server_end.fileno()]
            step = {"command": request["warm"], "niceness": request["warm_niceness"]}
            self.pid = JobFolder().start(step, environment, streams).pid
        os.close(stdin)
        os.close(output)
        self.send(self.policy and self.policy | {"resident": os.getpid()})
        meter = Meter(START_LIMITS, place)
        while not select.select([0, self.socket.fileno()], [], [], POLL_SECONDS)[0]:
            if limit := meter.breach():
                raise RuntimeError(f"the warm Python passed a limit: {limit}")
        self.receive(expected="ready")

    def send(self, message: Any, descriptors: list[int] | None = None) -> None:
        data = marshal.dumps(message, MARSHAL_VERSION)
        socket.send_fds(self.socket, [data], descriptors) if descriptors else self.socket.send(data)

    def receive(self, expected: str = "") -> Any:
        """Returns the server's next answer.

        Any text but the expected one is an error message, and is raised.
        """
        ready = select.select([0, self.socket.fileno()], [], [], _ANSWER_SECONDS)[0]
        if self.socket.fileno() not in ready:
            sys.exit("the warm Python does not answer")
        try:
            data, self.received, _, _ = socket.recv_fds(self.socket, MESSAGE_BYTES, 1)
            answer = marshal.loads(data)
        except (EOFError, ConnectionError):
            os.set_blocking(self._log, False)
            with open(self._log, "rb") as log:
                answer = f"the warm Python ended: {(log.read() or b'')[-2000:].decode(errors='replace')}"
        if isinstance(answer, str) and answer != expected:
            raise RuntimeError(answer)
        return answer


class Copy(RunningCommand):
    """A run in a copy of the warm Python. Its parent is the server, which reports its end."""

    def __init__(self, server: WarmPythonProcess) -> None:
        # Process 1 signals every process in its namespace, and so needs no id.
        super().__init__(-1 if os.getpid() == 1 else server.receive())
        self._server, self.notices = server, [server.socket.fileno()]
        self._status: int | None = None
        self._seconds = 0.0
        if server.policy:
            self.listener = Listener(server.received[0], server.policy, os.path.dirname(os.getcwd()))

    def tree(self) -> processes.Tree:
        if os.getpid() != 1:
            return processes.descendants(self._server.pid)
        # A parent outside the namespace has the id 0, as ours does.
        return {pid: fields for pid, fields in processes.descendants(0).items() if pid != 1}

    def status(self, ready: list[int]) -> int | None:
        if self._status is None and self.notices[0] in ready:
            self._status, self._seconds = self._server.receive()
        return self._status

    def end(self) -> float:
        if self._status is None:
            processes.signal_all(self.pid, signal.SIGKILL)
            self.status(self.notices)
        processes.kill_everything()
        self._server.memos.close()
        return self._seconds


class InCopies(JobFolder):
    """One job's place, where the warm Python starts the commands that it stands in for."""

    def __init__(self, server: WarmPythonProcess, place: JobFolder) -> None:
        self._server, self._place = server, place
        names = NAMESPACES if os.getpid() == 1 else ()
        namespaces = [os.open(f"/proc/self/ns/{name}", os.O_RDONLY) for name in names]
        server.send(("job", os.getcwd()), namespaces)
        for descriptor in namespaces:
            os.close(descriptor)

    def start(self, step: Step, environment: dict[str, str], streams: list[int]) -> RunningCommand:
        if not step["arguments"]:
            return self._place.start(step, environment, streams)
        memo = [self._server.memos.open(step["memo"])] if step["memo"] else []
        self._server.send(("run", (step["command"], step["arguments"], False)), streams + memo)
        return Copy(self._server)

    def stored_bytes(self, tree: processes.Tree) -> int:
        return self._place.stored_bytes(tree)

    def is_overfull(self) -> bool:
        return self._place.is_overfull()

    def reported(self, result: dict[str, Any]) -> dict[str, Any]:
        if result["refused"] == UNREADABLE:  # Yama lets only an ancestor read it, as in the plain way
            raise RuntimeError("a copy's child cannot be watched")
        return self._place.reported(result)
