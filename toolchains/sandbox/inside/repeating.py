"""Runs a job's quick tests in one copy of the warm Python, for as long as they pass.

The copy takes part only if the program is stateless. It is not trusted: we hold each test to its limits, and
compare the output's checksum here. `python_harness/repeating.py` is the other side.
"""

from __future__ import annotations

import os
import select
import socket
import sys
import time

from . import supervisor
from .supervisor import JobFolder, Meter, RunningCommand
from .warm_python import Copy, WarmPythonProcess

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from . import processes
    from .supervisor import Step

_FEWEST_STEPS = 3
_CPU_CLOCK = 2
_SHORT_RUN_SECONDS = 0.002
_READING_SECONDS = 0.5
"""How long the copy may take to read the program."""
_QUICK_SECONDS = 0.05
"""A slower test gains little here, and would lose much by being run twice."""


def suits(steps: list[Step]) -> bool:
    """Returns whether these are enough runs of one command, each with an expected output."""
    arguments = steps[0]["arguments"]
    return (
        bool(arguments)
        and len(steps) >= _FEWEST_STEPS
        and all(
            step["arguments"] == arguments and step["checksum"] is not None and not step["charges_sleep"]
            for step in steps
        )
    )


class Turn(RunningCommand):
    """One run in the copy. It is over once it has closed its streams and answered."""

    def __init__(self, copy: Copy, channel: socket.socket, clock: int) -> None:
        super().__init__(copy.pid)
        self._copy, self._channel, self._clock = copy, channel, clock
        self.used = 0.0
        """The copy's CPU seconds when this run had succeeded."""
        self._has_succeeded = False
        if copy.listener:
            self.listener = copy.listener.duplicate()

    def tree(self) -> processes.Tree:
        return self._copy.tree()

    def status(self, ready: list[int]) -> int | None:
        if self.streams:
            return None
        self.notices = [self._channel.fileno()]
        try:
            self._has_succeeded = bool(self._channel.recv(1))
            self.used = time.clock_gettime(self._clock)
        except BlockingIOError:
            return None
        except OSError:
            self._has_succeeded = False
        return 0 if self._has_succeeded else 1 << 8

    def end(self) -> float:
        if not self._has_succeeded:
            self._copy.end()
        return self.used


class InOneCopy(JobFolder):
    """Runs tests in one copy. From the first that does not pass quickly there, each goes to `usual`."""

    def __init__(self, server: WarmPythonProcess, usual: JobFolder) -> None:
        self._server, self._usual = server, usual
        self._copy: Copy | None = None
        self._is_tried = False
        self._used = 0.0

    def run(self, step: Step, environment: dict[str, str]) -> dict[str, Any]:
        if not self._is_tried:
            self._is_tried = True
            self._start_copy(step)
        if self._copy:
            quick = step | {"cpu_seconds": min(_QUICK_SECONDS, step["cpu_seconds"])}
            result = supervisor.run(quick, environment, self)
            has_succeeded = (result["ending"], result["code"], result["refused"]) == ("exited", 0, "")
            has_passed = has_succeeded and supervisor.checksum(result["stdout"]) == step["checksum"]
            if has_passed and not self._meter.breach():  # or a row of short runs might never be sampled
                del step["stdin"]  # as a run does, since it may be large
                self._used = self._turn.used
                return self._usual.reported(result)
            self.finish()
        return self._usual.run(step, environment)

    def _start_copy(self, step: Step) -> None:
        self._channel, copy_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._channel.setblocking(False)
        with copy_end, open(os.devnull, "r+b", buffering=0) as nothing:
            message = "run", (step["command"], step["arguments"], True)
            self._server.send(message, [nothing.fileno()] * 3 + [copy_end.fileno()])
        self._copy = copy = Copy(self._server)
        self._meter = Meter(step | {"cpu_seconds": min(_READING_SECONDS, step["cpu_seconds"])}, self)
        self._meter.running = copy
        while not self._meter.breach():
            calls = [copy.listener.descriptor] if copy.listener and copy.listener.has_callers else []
            ready = select.select([0, self._channel.fileno(), *calls], [], [], supervisor.POLL_SECONDS)[0]
            if 0 in ready:
                self.finish()
                sys.exit(1)
            if self._channel.fileno() in ready:
                if pid := self._channel.recv(16):
                    self._clock = ~int(pid) << 3 | _CPU_CLOCK  # as clock_getcpuclockid(3) makes it
                    return
                break
            if copy.listener and ready:
                copy.listener.answer()
        self.finish()

    def meter(self, step: Step, stdin: int) -> Meter:
        self._meter.restart(step, self._used)
        return self._meter

    def start(self, step: Step, environment: dict[str, str], streams: list[int]) -> RunningCommand:
        assert self._copy
        try:  # noqa: SIM105
            socket.send_fds(self._channel, [b"."], streams)
        except OSError:  # it has ended, and so will the turn
            pass
        # Most runs are over by then, and so wake us only once, and not for each output and each stream's end.
        select.select([self._channel], [], [], _SHORT_RUN_SECONDS)
        self._turn = Turn(self._copy, self._channel, self._clock)
        return self._turn

    def stored_bytes(self, tree: processes.Tree) -> int:
        return self._usual.stored_bytes(tree)

    def is_overfull(self) -> bool:
        return self._usual.is_overfull()

    def finish(self) -> None:
        if self._copy:
            self._channel.close()
            self._copy.end()
            if self._copy.listener:
                os.close(self._copy.listener.descriptor)
            self._copy = None
