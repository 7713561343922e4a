"""Usage: worker DATABASE. Drains the queue and ends."""

import logging
import os
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from sqlmodel import Session, col

from graders.errors import EXPECTED
from graders.running import presence
from graders.running.grader import Grader
from graders.running.settings import MAX_JOBS, Settings
from graders.running.tasks import Result, Task, task_of
from store import queue
from store.database import Database
from store.tables import Item, Run, RunState
from toolchains.cores import allowed_cores
from toolchains.sandbox.launch import StoppedError

_TICK_SECONDS = 0.2
_LOCK_TRIES = 10


class Worker:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cores = allowed_cores()
        self._graders: dict[int, Grader] = {}
        self._in_flight: dict[Future[Result], Item] = {}
        self._ticked = time.monotonic()

    def drain(self) -> None:
        with self._database.write() as session:
            queue.release(session)  # whoever held these leases held our lock, and is dead
        with ThreadPoolExecutor(MAX_JOBS) as pool:
            try:
                while self._tick(pool):
                    if self._in_flight:
                        wait(self._in_flight, _TICK_SECONDS, FIRST_COMPLETED)
                    else:
                        time.sleep(_TICK_SECONDS)
            finally:
                for grader in self._graders.values():
                    grader.stop()

    def _tick(self, pool: ThreadPoolExecutor) -> bool:
        """Stores what has finished and starts more. False when nothing is left."""
        with self._database.write() as session:
            self._account_time(session)
            for future in [future for future in self._in_flight if future.done()]:
                item = self._in_flight.pop(future)
                try:
                    future.result()(session)
                except StoppedError:
                    queue.release(session, col(Item.lease) == item.lease)
            active = queue.runs(session, [RunState.ACTIVE])
            self._stop_others({run.id: Settings.of(run.settings) for run in active})
            # Shortest first, so that a rerun of three samples does not wait behind an hour of grading.
            claimed: list[tuple[Item, Task]] = []
            for run in sorted(active, key=lambda run: (run.total - run.done, run.id)):
                if run.id not in self._graders:
                    self._graders[run.id] = Grader(self._database, Settings.of(run.settings))
                room = (
                    (self._graders[run.id].settings.jobs or self._cores) - len(self._in_flight) - len(claimed)
                )
                for item in queue.claim(session, run.id, room) if room > 0 else ():
                    claimed.append((item, task_of(session, item, self._graders[run.id])))
        for item, task in claimed:
            self._in_flight[pool.submit(task)] = item
        return bool(active or self._in_flight)

    def _account_time(self, session: Session) -> None:
        now = time.monotonic()
        for run_id in {item.run_id for item in self._in_flight.values()}:
            session.get_one(Run, run_id).busy_seconds += now - self._ticked
        self._ticked = now

    def _stop_others(self, wanted: dict[int, Settings]) -> None:
        for run_id, grader in list(self._graders.items()):
            if wanted.get(run_id) != grader.settings:
                self._graders.pop(run_id).stop()


def work(database: Database) -> None:
    # Someone who only looks at the lock holds it for an instant, and a run may be queued just as the
    # last worker lets go. So look at the queue again after every turn.
    refusals = 0
    while refusals < _LOCK_TRIES:
        with database.read() as session:
            if not queue.runs(session, [RunState.ACTIVE]):
                return
        with presence.sole_worker(database) as sole:
            if sole:
                Worker(database).drain()
        if not sole:
            refusals += 1
            time.sleep(0.05)


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    os.nice(5)  # so that the app answers a key while every core grades
    try:
        work(Database(Path(sys.argv[1])))
    except EXPECTED as error:
        sys.exit(str(error))
