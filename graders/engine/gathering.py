"""Holds jobs back until there are enough of them to be built in one batch."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cachetools import LRUCache

from toolchains.job import Job
from toolchains.machine import Machine
from toolchains.machine.background import Pending
from toolchains.machine.batches import MOST_PROGRAMS

_IDLE_SECONDS = 0.1
"""A batch is closed once a thread has had nothing to do for this long."""
_MOST_SECONDS = 5
_REMEMBERED_JOBS = 20_000


@dataclass
class _Batch:
    jobs: list[Job] = field(default_factory=list)
    """The jobs to build. The thread that builds them empties this list."""
    closed: Pending[None] = field(default_factory=Pending)
    built: Pending[None] = field(default_factory=Pending)


class Gathering:
    """Collects one runner's jobs into batches. It is safe to share between threads.

    A batch is built by the first of its tasks to be resumed, so a run uses no more threads than its width.
    """

    def __init__(self, machine: Machine, width: int) -> None:
        self._machine, self._width = machine, width
        self._open: dict[str, _Batch] = {}
        self._by_key = LRUCache[str, _Batch](_REMEMBERED_JOBS)
        self._busy_threads = 0
        self._last_work = time.monotonic()
        self._lock = threading.Lock()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Marks a thread as busy. While all threads are busy, more jobs for a batch may still come."""
        with self._lock:
            self._busy_threads += 1
            self._last_work = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                self._busy_threads -= 1
                self._last_work = time.monotonic()

    def awaited(self, key: str, job: Job) -> Pending[None] | None:
        """Returns what a job must wait for before calling this again, or None once the job may run."""
        if (kind := self._machine.batch_kind(job)) is None:
            return None
        with self._lock:
            batch = self._by_key.get(key) or self._join(kind, key, job)
            is_open = self._open.get(kind) is batch
            if not is_open:
                jobs, batch.jobs = batch.jobs, []
        if is_open:
            if len(batch.jobs) < MOST_PROGRAMS:
                return batch.closed
            self._close(kind, batch)
            return self.awaited(key, job)
        if jobs:
            try:
                self._machine.build_batch(jobs)
            finally:
                batch.built.set_result(None)
        return None if batch.built.done() else batch.built

    def _join(self, kind: str, key: str, job: Job) -> _Batch:
        if kind not in self._open:
            self._open[kind] = _Batch()
            threading.Thread(target=self._close_in_time, args=[kind, self._open[kind]], daemon=True).start()
        batch = self._by_key[key] = self._open[kind]
        batch.jobs.append(job)
        return batch

    def _close_in_time(self, kind: str, batch: _Batch) -> None:
        while not (batch.closed.done() or batch.closed.seconds > _MOST_SECONDS or self._is_idle()):
            time.sleep(_IDLE_SECONDS / 2)
        self._close(kind, batch)

    def _is_idle(self) -> bool:
        return self._busy_threads < self._width and time.monotonic() - self._last_work > _IDLE_SECONDS

    def _close(self, kind: str, batch: _Batch) -> None:
        with self._lock:
            if self._open.get(kind) is not batch:
                return
            del self._open[kind]
        batch.closed.set_result(None)
