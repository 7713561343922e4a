"""Keeps what a compiler has built, for later jobs that run the same program on other input."""

import threading
from collections.abc import Callable
from dataclasses import replace

from cachetools import LRUCache

from toolchains.job import Job, Outcome, Step
from toolchains.machine import fingerprint, symptoms
from toolchains.machine.background import Pending
from toolchains.sandbox.requests import WHOLE_FOLDER, SandboxRequest

RunRequest = Callable[[SandboxRequest], list[Step]]

_KEPT_BYTES = 128 << 20
_LEAST_BYTES = 64 << 10
"""The least size that a build counts as, so that small ones are limited in number too."""


class Builds:
    """The latest builds of one machine. It is safe to share between threads.

    A build is the job's folder as the compiler left it, before any code of the program has run.
    """

    def __init__(self) -> None:
        self._kept = LRUCache[str, Step](_KEPT_BYTES, getsizeof=_size)
        self._under_way: dict[str, Pending[None]] = {}
        self._lock = threading.Lock()

    def run(self, job: Job, request: SandboxRequest, run: RunRequest) -> list[Step]:
        """Runs a job's request, without its first command if the job shares a build that is at hand."""
        if not job.shares_build or job.project:
            return run(request)
        compiled = self._built(job, request, run)
        if not compiled.succeeded:
            return [replace(compiled, fetched=())]
        if compiled.fetched is None:
            return run(request)
        rest = replace(request, commands=request.commands[1:], files=(), attachments=compiled.fetched)
        return [replace(compiled, fetched=()), *run(rest)]

    def under_way(self, job: Job) -> Pending[None] | None:
        """Returns the build that this job would wait for, if another thread is making it."""
        return self._under_way.get(_program(job)) if job.shares_build else None

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()

    def _built(self, job: Job, request: SandboxRequest, run: RunRequest) -> Step:
        program = _program(job)
        key = fingerprint.digest((program, request.commands[0].argv))
        our_build = Pending[None]()
        while True:
            with self._lock:
                if kept := self._kept.get(key):
                    return replace(kept, cpu_seconds=0)
                building = self._under_way.setdefault(program, our_build)
            if building is our_build:
                break
            building.result()
        try:
            (compiled,) = run(replace(request, commands=request.commands[:1], fetch=WHOLE_FOLDER))
            if compiled.succeeded or not symptoms.of(job, Outcome(compiled)):
                with self._lock:
                    self._kept[key] = compiled
            return compiled
        finally:
            with self._lock:
                del self._under_way[program]
            our_build.set_result(None)


def _program(job: Job) -> str:
    return fingerprint.digest(replace(job, runs=(), fetch=(), nonce="", seed=0))


def _size(step: Step) -> int:
    return _LEAST_BYTES + sum(len(file.content) for file in step.fetched or ())
