"""Starts and talks to a resident's warm process.

The process first says "ready". It is then sent a line of arguments, separated by SEPARATOR, and answers with
a line. A compiler's has its exit status and its output in Base64. A fork server's has the id of the process
that it has started in the job's namespaces.
"""

from __future__ import annotations

import binascii
import os
import select
import sys

from . import processes, supervisor
from .kernel import IDLE, drop_capabilities, in_child, memory_file, wait_for
from .supervisor import JobFolder, Meter, RunningCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .supervisor import Step

SEPARATOR = "\x1f"
START_LIMITS = {"cpu_seconds": 120, "memory_mb": 4096, "threads": 512}
FORK_SECONDS = 60


class WarmProcess:
    def __init__(self, request: dict[str, Any], place: JobFolder) -> None:
        (stdin, self._requests), (self._answers, stdout) = os.pipe(), os.pipe()
        self._log, self._place = memory_file("log"), place

        def start() -> None:
            niceness = request["warm_niceness"]
            if request["role"] == "compiler":
                drop_capabilities()  # a fork server does that itself, before any sample's code runs
                niceness = None if niceness == IDLE else niceness  # it runs no sample's code
            step = {"command": request["warm"], "niceness": niceness}
            place.start(step, request["environment"], [stdin, stdout, self._log])

        wait_for(in_child(start))
        os.close(stdin)
        os.close(stdout)
        if (greeting := self._answer(Meter(START_LIMITS, place).breach)) != b"ready":
            raise RuntimeError(f"the warm process said {greeting[:200]!r}")

    def compile(self, step: Step) -> dict[str, Any]:
        before = processes.live_seconds(processes.descendants())
        meter = Meter(step, self._place, before)
        status, _, output = self._ask(step["arguments"], meter.breach).partition(b" ")
        return {
            "ending": "exited",
            "code": int(status),
            "stdout": binascii.a2b_base64(output)[: step["output_bytes"]],
            "stderr": b"",
            "cpu_seconds": max(0, processes.live_seconds(processes.descendants()) - before),
            "memory_mb": meter.memory.peak / 2**20,
            "refused": "",
        }

    def fork(self, step: Step, outer_pid: str, streams: list[int]) -> int:
        polls = iter(range(int(FORK_SECONDS / supervisor.POLL_SECONDS)))
        words = [outer_pid, *map(str, streams), *step["arguments"]]
        return int(self._ask(words, lambda: "time" if next(polls, None) is None else None))

    def _ask(self, words: list[str], breach: Callable[[], str | None]) -> bytes:
        os.write(self._requests, SEPARATOR.join(words).encode() + b"\n")
        return self._answer(breach)

    def _answer(self, breach: Callable[[], str | None]) -> bytes:
        answer = bytearray()
        while not answer.endswith(b"\n"):
            ready = select.select([0, self._answers], [], [], supervisor.POLL_SECONDS)[0]
            if 0 in ready:
                sys.exit(1)
            if ready and not (chunk := os.read(self._answers, 1 << 16)):
                raise RuntimeError(
                    f"the warm process ended: {os.pread(self._log, 2000, 0).decode(errors='replace')}"
                )
            if ready:
                answer += chunk
            if limit := breach():
                raise RuntimeError(f"the warm process passed a limit: {limit}")
        return bytes(answer.rstrip())


class Forked(JobFolder):
    """Has a fork server start the commands that it stands in for."""

    def __init__(self, server: WarmProcess, outer_pid: str) -> None:
        self._server, self._outer_pid = server, outer_pid

    def start(self, step: Step, environment: dict[str, str], streams: list[int]) -> RunningCommand:
        if step["arguments"]:
            return RunningCommand(self._server.fork(step, self._outer_pid, streams))
        return super().start(step, environment, streams)
