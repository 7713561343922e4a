"""The threads that carry out tasks, and the backlog that they take them from."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

Work = Callable[[], Any]


class Ticket(Protocol):
    """Names a piece of work, and comes back with its result."""

    @property
    def run_id(self) -> int: ...


T = TypeVar("T", bound=Ticket)

_BRIEF_SECONDS, _STREAK, _STEP_BACK_SECONDS = 0.0015, 8, 0.05
"""A brief task is shorter than any that runs a job, and longer than most that the cache answers."""


@dataclass(frozen=True)
class Postponed:
    """The result of work that has to wait. The pool carries out `rest` once `until` is done."""

    until: Future[Any]
    rest: Work


class Pool(Generic[T]):
    """A pool of threads with a backlog of work for each run.

    It never waits for the database: its owner keeps the backlogs filled, and collects results at leisure.
    """

    def __init__(self, attention: threading.Event) -> None:
        """Creates a pool that sets `attention` when a backlog runs low."""
        self._lock = threading.Lock()
        self._work = threading.Condition(self._lock)
        self._attention = attention
        self._widths: Mapping[int, int] = {}
        self._backlogs: dict[int, deque[tuple[T, Work]]] = {}
        self._running = Counter[int]()
        self._postponed = Counter[int]()
        self._results: list[tuple[T, Any]] = []
        self._threads: list[threading.Thread] = []
        self._dismissed = False

    def prioritise(self, widths: Mapping[int, int]) -> list[T]:
        """Sets which runs the pool works on, and returns the tickets that it drops from all other runs.

        `widths` lists the runs in order of priority. A run's task starts only while the pool has fewer tasks
        under way than that run's width.
        """
        with self._lock:
            self._widths = widths
            dropped = [
                ticket for run in set(self._backlogs) - set(widths) for ticket, _ in self._backlogs.pop(run)
            ]
            self._work.notify_all()
        while len(self._threads) < max(widths.values(), default=0):
            self._threads.append(threading.Thread(target=self._serve, args=[bool(self._threads)]))
            self._threads[-1].start()
        return dropped

    def add(self, run_id: int, tasks: Iterable[tuple[T, Work]]) -> None:
        with self._lock:
            self._backlogs.setdefault(run_id, deque()).extend(tasks)
            self._work.notify_all()

    def backlog(self, run_id: int) -> int:
        with self._lock:
            return len(self._backlogs.get(run_id, ()))

    def postponed(self, run_id: int) -> int:
        with self._lock:
            return self._postponed[run_id]

    def collect(self) -> tuple[list[tuple[T, Any]], set[int]]:
        """Returns the results since the last call, and the ids of the runs that have a task under way.

        If a task raised an exception, the exception is its result.
        """
        with self._lock:
            results, self._results = self._results, []
            return results, set(+self._running)

    def dismiss(self) -> None:
        """Ends the threads, and waits until they have finished their current tasks."""
        with self._lock:
            self._dismissed = True
            self._work.notify_all()
        for thread in self._threads:
            thread.join()

    def _take(self) -> tuple[T, Work] | None:
        with self._lock:
            while not self._dismissed:
                for run_id, width in self._widths.items():
                    if self._backlogs.get(run_id) and self._running.total() < width:
                        self._running[run_id] += 1
                        if len(self._backlogs[run_id]) == width:
                            self._attention.set()
                        return self._backlogs[run_id].popleft()
                if self._results:
                    self._attention.set()
                self._work.wait()
            return None

    def _resume(self, ticket: T, rest: Work, done: Future[Any]) -> None:
        with self._lock:
            self._postponed[ticket.run_id] -= 1
            self._backlogs.setdefault(ticket.run_id, deque()).appendleft((ticket, rest))
            self._work.notify()

    def _serve(self, is_extra: bool) -> None:
        brief = 0
        while taken := self._take():
            ticket, task = taken
            started = time.monotonic()
            try:
                result = task()
            except Exception as error:
                result = error
            with self._lock:
                self._running[ticket.run_id] -= 1
                if isinstance(result, Postponed):
                    self._postponed[ticket.run_id] += 1
                else:
                    self._results.append((ticket, result))
            if isinstance(result, Postponed):
                result.until.add_done_callback(partial(self._resume, ticket, result.rest))
            # Tasks that the cache answers never leave Python, and one thread does those faster than several.
            # So the extra threads step back after a streak of brief tasks.
            brief = brief + 1 if time.monotonic() - started < _BRIEF_SECONDS else 0
            if is_extra and brief > _STREAK:
                time.sleep(_STEP_BACK_SECONDS)
