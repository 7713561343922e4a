"""The process that works through the queue and then ends.

Usage: worker DATABASE [--standby | --share PLACE PROCESSES]
"""

import logging
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from graders.engine.cache import Cache
from graders.engine.pool import Pool
from graders.engine.runner import Runner, machine_for
from graders.engine.settings import Settings
from graders.syntax.processes import start_parser
from graders.workspace.gc_tuning import collect_less_often
from graders.workspace.running import items, process_locks, shares, standby
from graders.workspace.running.pace import Forecasts
from graders.workspace.running.shares import Followers, Share
from store import queue, runs, slow_samples
from store.database import Database, Session
from store.outcomes import Outcomes
from store.references import ReferenceOutcomes
from store.run import Run, RunState
from toolchains.allowance import allowed_cores
from toolchains.errors import ExpectedError
from toolchains.sandbox import priority
from toolchains.sandbox.launch import StoppedError
from toolchains.sandbox.residents import usual_budget

if TYPE_CHECKING:
    from graders.cluster.dispatcher import Dispatcher

NAME = "codeeval-worker"
_TICK_SECONDS = 0.5
_MOST_BACKLOG = 1000
_LOCK_TRIES = 10


class Worker:
    """One process's work on the queue. The leader alone looks after the runs' states and the cluster."""

    def __init__(self, database: Database, share: Share) -> None:
        self._database, self._share = database, share
        self._followers: Followers | None = None
        self._forecasts = Forecasts(database)
        self._cores = allowed_cores()
        self._outcomes = Outcomes(database)
        self._references = ReferenceOutcomes()
        self._attention = threading.Event()
        self._pool = Pool[queue.Lease](self._attention)
        self._settings: dict[int, Settings] = {}
        self._runners: dict[int, Runner] = {}
        self._dispatchers: dict[int, Dispatcher] = {}
        self._ticked = time.monotonic()

    def lead(self) -> None:
        """Works until no run is active."""
        with self._database.write() as session:
            # Any lease left over belongs to an earlier worker, which is dead since we now hold its lock.
            queue.release(session)
        try:
            self._work_while(self._tick)
        finally:
            if self._followers:
                self._followers.dismiss()

    def follow(self) -> None:
        """Works until the leader ends."""

        def tick() -> bool:
            self._tick()
            return not shares.is_dismissed()

        self._work_while(tick)

    def _work_while(self, tick: Callable[[], bool]) -> None:
        try:
            while tick():
                self._attention.wait(_TICK_SECONDS)
                self._attention.clear()
        finally:
            for run_id in list(self._settings):
                self._drop(run_id)
            self._pool.dismiss()

    def _tick(self) -> bool:
        """Stores what has finished and tops up the backlogs. Returns False when nothing is left."""
        results, under_way = self._pool.collect()
        for dispatcher in self._dispatchers.values():
            results += dispatcher.collect()
        for _, result in results:
            if isinstance(result, Exception) and not isinstance(result, StoppedError):
                raise result
        finished = Counter(lease.run_id for lease, _ in results)
        self._outcomes.flush()
        with self._database.write() as session:
            items.store(session, [pair for pair in results if not isinstance(pair[1], StoppedError)])
            queue.give_back(session, (lease for lease, result in results if isinstance(result, StoppedError)))
            if self._share.place:
                active = runs.listed(session, [RunState.ACTIVE])
            else:
                self._account_time(session, {*under_way, *finished, *self._dispatchers})
                self._spread(session, active := self._still_active(session))
            leased = {}
            for run_id, (width, backlog) in self._take_on(session, active).items():
                wanted = min(4 * width + 3 * finished[run_id], _MOST_BACKLOG + 4 * width) - backlog
                if leases := self._claim(session, run_id, wanted, _slow_samples(results, run_id)):
                    leased[run_id] = leases
            claimed = {
                run_id: items.gradings(session, leases, self._settings[run_id])
                for run_id, leases in leased.items()
            }
        for run_id, tasks in claimed.items():
            if runner := self._runners.get(run_id):
                self._pool.add(run_id, ((lease, partial(runner.drive, task)) for lease, task in tasks))
            else:
                self._dispatchers[run_id].add(tasks)
        if not self._share.place:
            self._forecasts.update([run for run in active if not run.asks])
        return bool(active or under_way)

    def _spread(self, session: Session, active: list[Run]) -> None:
        """Starts followers for the first run that is wide and long enough. If one dies, we go on alone."""
        if self._followers is None:
            local = ((run, Settings.of(run.settings)) for run in active if not run.asks)
            sizes = (
                (settings.jobs or self._cores, run.total - run.done)
                for run, settings in local
                if not settings.cluster
            )
            if (processes := max((shares.processes_for(*size) for size in sizes), default=1)) == 1:
                return
            self._followers = Followers(self._database, processes)
        elif self._share.processes > 1 and self._followers.has_lost_one():
            self._followers.let_go()
            processes = 1
        else:
            return
        self._share = Share(0, processes)
        for run_id in list(self._runners):
            self._drop(run_id)
            queue.release_run(session, run_id)
        self._pool.prioritise({})

    def _claim(self, session: Session, run_id: int, count: int, slow: list[int]) -> list[queue.Lease]:
        """Leases a run's next items, starting with the other answers to the problems of the `slow` samples.

        It skips languages that are not ready, so that they hold up no others.
        """
        # A trial's jobs are not in its samples' language, so skipping by language lets them pile up.
        if self._pool.postponed(run_id) > 2 * _MOST_BACKLOG:
            return []
        unready = self._runners[run_id].unready if run_id in self._runners else []
        leases = []
        if slow and self._pool.backlog(run_id) < _MOST_BACKLOG:
            alike = slow_samples.shares_a_problem_with(slow)
            leases += queue.claim(session, run_id, _MOST_BACKLOG, except_languages=unready, only=alike)
        if count > len(leases):
            leases += queue.claim(session, run_id, count - len(leases), except_languages=unready)
        return leases

    def _still_active(self, session: Session) -> list[Run]:
        """Updates the state of the active runs, and returns those that are still active.

        A run whose generation process has died is paused, since only the user has its API key.
        """
        for run_id, dispatcher in self._dispatchers.items():
            if dispatcher.boxes:
                runs.change(session, run_id, boxes=dispatcher.boxes)
            if dispatcher.trouble:
                queue.stop(session, run_id, dispatcher.trouble)
        for run in runs.listed(session, [RunState.ACTIVE]):
            if run.asks and not process_locks.is_generating(self._database, run.id):
                last_line = process_locks.last_words(process_locks.generation_log(self._database, run.id))
                queue.stop(session, run.id, f"Its process ended: {last_line}.")
            if run.id in self._runners:
                runs.change(session, run.id, preparing=self._runners[run.id].preparing)
            runs.finish_if_done(session, run.id)
        return list(runs.listed(session, [RunState.ACTIVE]))

    def _account_time(self, session: Session, run_ids: Iterable[int]) -> None:
        now = time.monotonic()
        for run_id in run_ids:
            runs.increase(session, run_id, busy_seconds=now - self._ticked)
        self._ticked = now

    def _take_on(self, session: Session, active: list[Run]) -> dict[int, tuple[int, int]]:
        """Sets up the active runs, and returns the width and backlog of each.

        It stops the jobs of runs that are no longer active, and of those whose settings have changed.
        """
        # Shortest first, so that a rerun of three samples does not wait behind an hour of grading.
        ordered = sorted(active, key=lambda run: (run.total - run.done, run.id))
        wanted = {run.id: Settings.of(run.settings) for run in ordered if not run.asks}
        if self._share.place:
            wanted = {
                run_id: chosen
                for run_id, chosen in wanted.items()
                if not chosen.cluster and self._width(chosen)
            }
        for run_id, settings in list(self._settings.items()):
            if wanted.get(run_id) != settings:
                if run_id in self._dispatchers:
                    queue.release_run(session, run_id)
                self._drop(run_id)
                wanted.pop(run_id, None)  # It restarts at the next tick, once its backlog has been dropped.
        for run_id in wanted.keys() - self._settings.keys():
            self._begin(run_id, wanted[run_id])
        widths = {run_id: self._width(chosen) for run_id, chosen in wanted.items() if not chosen.cluster}
        queue.give_back(session, self._pool.prioritise(widths))
        local = {run_id: (width, self._pool.backlog(run_id)) for run_id, width in widths.items()}
        return local | {
            run_id: (dispatcher.width, dispatcher.backlog) for run_id, dispatcher in self._dispatchers.items()
        }

    def _width(self, settings: Settings) -> int:
        return self._share.of(settings.jobs or self._cores)

    def _begin(self, run_id: int, settings: Settings) -> None:
        cache = Cache(self._outcomes, settings, references=self._references)
        if settings.cluster:
            from graders.cluster.dispatcher import Dispatcher

            self._dispatchers[run_id] = Dispatcher(settings, cache, self._attention)
        else:
            private = [*self._database.files, self._references.folder]
            machine = machine_for(settings, private, self._share.of(usual_budget()))
            self._runners[run_id] = Runner(machine, cache, self._width(settings))
        self._settings[run_id] = settings

    def _drop(self, run_id: int) -> None:
        del self._settings[run_id]
        (self._runners.pop(run_id, None) or self._dispatchers.pop(run_id)).stop()


def _slow_samples(results: Iterable[tuple[queue.Lease, object]], run_id: int) -> list[int]:
    """Returns the ids of a run's samples that have just exceeded a limit of time or memory."""
    return [
        lease.sample_id
        for lease, result in results
        if lease.run_id == run_id and lease.sample_id
        if isinstance(result, queue.ItemResult) and result.status in slow_samples.SLOW
    ]


def work(database: Database) -> None:
    # A process that merely checks the lock holds it for an instant, and a run may be queued just as the last
    # worker lets go. So the lock is tried several times, and the queue is read again after each turn.
    refusals = 0
    while refusals < _LOCK_TRIES:
        with database.read() as session:
            if not runs.listed(session, [RunState.ACTIVE]):
                return
        with process_locks.sole_worker(database) as sole:
            if sole:
                start_parser()
                Worker(database, Share()).lead()
        if not sole:
            refusals += 1
            time.sleep(0.05)


def main(path: str, flag: str = "", *share: str) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    # A fork keeps its parent's command line, so `ps` and `top` need this name to tell them apart.
    with suppress(OSError):
        Path("/proc/self/comm").write_text(NAME)
    collect_less_often()
    priority.pass_on(os.getpid())
    if flag == standby.FLAG:
        standby.await_call()
    try:
        if flag == shares.FLAG:
            Worker(Database(Path(path)), Share(*map(int, share))).follow()
        else:
            work(Database(Path(path)))
    except ExpectedError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
