"""The executors, which run a task's jobs on this machine or on the boxes of a cluster."""

import asyncio
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Protocol, TypeVar

from graders.cluster import roster
from graders.cluster.dispatcher import RESUMING, Dispatcher
from graders.engine.cache import Cache
from graders.engine.pool import Postponed, Work
from graders.engine.recent import RecentOutcomes
from graders.engine.runner import Runner
from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.model.verdict import Jobs
from toolchains.allowance import allowed_cores
from toolchains.job import FaultError
from toolchains.machine import Machine, config
from toolchains.sandbox.cancelling import Cancellation
from toolchains.sandbox.launch import Sandbox, best_tier
from toolchains.sandbox.residents import IDLE_SECONDS

T = TypeVar("T")

_POLL_SECONDS = 0.01
_RETRY_SECONDS = 60
_BREACH_SECONDS = 60
"""How long identical programs share a timeout. It covers a batch of rollouts."""


class Executor(Protocol):
    """Drives tasks for one event loop."""

    @property
    def width(self) -> int:
        """The number of tasks that it takes to keep the executor busy."""

    @property
    def place(self) -> str:
        """The sandbox's tier, or "cluster"."""

    async def drive(self, task: Jobs[T]) -> T:
        """Runs a task's jobs and returns its result. Raises FaultError if no job can be run for now."""

    def close(self) -> None: ...


def executor_for(settings: Settings, private: Sequence[Path] = ()) -> Executor:
    """Creates the executor that the settings ask for. No job can read the paths in `private`.

    Raises UserError if there is no sandbox, or no cluster at the address.
    """
    return ClusterExecutor(settings) if settings.cluster else LocalExecutor(settings, private)


def _cache(settings: Settings) -> Cache:
    return Cache(RecentOutcomes(), settings, breaches=RecentOutcomes(_BREACH_SECONDS))


class LocalExecutor:
    """Runs jobs on a thread for each core. Cancelling `drive` kills the task's running job."""

    def __init__(self, settings: Settings, private: Sequence[Path] = ()) -> None:
        try:
            self._sandbox = Sandbox(best_tier(), private)
        except FaultError as error:
            raise UserError(f"{error}\nModel code is not run without a sandbox.") from error
        self.place = self._sandbox.tier.value
        self.width = settings.jobs or allowed_cores()
        self._machine = Machine(self._sandbox, config.load(), recalls=True)
        self._retry_at = 0.0
        self._runner = Runner(self._machine, _cache(settings), self.width)
        self._threads = ThreadPoolExecutor(self.width)
        self._resting: asyncio.TimerHandle | None = None

    async def drive(self, task: Jobs[T]) -> T:
        loop, cancellation = asyncio.get_running_loop(), Cancellation()
        if loop.time() > self._retry_at:  # Otherwise a temporary fault would last as long as the service.
            self._machine.forget_faults()
            self._retry_at = loop.time() + _RETRY_SECONDS
        work: Work = partial(self._runner.drive, task)
        try:
            while True:
                result: T | Postponed = await loop.run_in_executor(self._threads, _do, work, cancellation)
                if not isinstance(result, Postponed):
                    return result
                await _finished(result.until)
                work = result.rest
        finally:
            cancellation.cancel()
            self._rest_later(loop)

    def close(self) -> None:
        self._runner.stop()
        self._threads.shutdown(cancel_futures=True)

    def _rest_later(self, loop: asyncio.AbstractEventLoop) -> None:
        """Gives the memory of the warm compilers back once no task has ended for a while."""
        if self._resting:
            self._resting.cancel()
        self._resting = loop.call_later(IDLE_SECONDS, loop.run_in_executor, None, self._sandbox.rest)


def _do(work: Work, cancellation: Cancellation) -> Any:
    with cancellation.applied():
        return work()


async def _finished(future: Future[Any]) -> None:
    """Waits for a future that is shared with other tasks, without cancelling it or raising its error."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()
    future.add_done_callback(lambda _: loop.is_closed() or loop.call_soon_threadsafe(done.set))
    await done.wait()


class ClusterExecutor:
    """Sends jobs to a cluster, and connects again after it was lost.

    Cancelling `drive` drops the task's later jobs. One that has been handed over runs to its limit.
    """

    place = "cluster"

    def __init__(self, settings: Settings) -> None:
        roster.fetch_boxes(settings.cluster, settings.tls)
        cache = _cache(settings)
        self._connect = partial(Dispatcher, settings, cache, threading.Event())
        self._dispatcher = self._connect()
        self._waiting: set[asyncio.Future[Any]] = set()
        self._collecting: asyncio.Task[None] | None = None

    @property
    def width(self) -> int:
        return self._dispatcher.width

    async def drive(self, task: Jobs[T]) -> T:
        if self._dispatcher.trouble and not self._waiting:
            self._dispatcher = self._connect()
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.add(result)
        self._dispatcher.add([(result, _while_wanted(task, result))])
        if self._collecting is None or self._collecting.done():
            self._collecting = asyncio.create_task(self._collect())
        return await result

    def close(self) -> None:
        self._dispatcher.stop()

    async def _collect(self) -> None:
        while self._waiting:
            await asyncio.sleep(_POLL_SECONDS)
            for result, value in self._dispatcher.collect():
                self._waiting.discard(result)
                if not result.done():
                    result.set_result(value)
            while self._waiting and (trouble := self._dispatcher.trouble):
                if not (result := self._waiting.pop()).done():
                    result.set_exception(FaultError("cluster failure", trouble.removesuffix(RESUMING)))


def _while_wanted(task: Jobs[T], result: asyncio.Future[T]) -> Jobs[T | None]:
    """Wraps a task so that it ends early once nobody waits for its result."""
    try:
        job = next(task)
        while not result.cancelled():
            job = task.send((yield job))
    except StopIteration as end:
        value: T = end.value
        return value
    return None
