"""Drives a run's tasks on one thread, and sends their jobs to the boxes in batches.

Dask decides which box gets a batch, and sends it elsewhere if that box dies.
"""

import asyncio
import logging
import pickle
import threading
import time
from collections import Counter, defaultdict, deque
from dataclasses import replace
from typing import Any

from graders.cluster import box, connection, roster
from graders.cluster.roster import Box
from graders.engine.cache import Cache
from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.model.verdict import Jobs
from toolchains import languages
from toolchains.job import NO_FRAMEWORK, NO_VIRTUALENV, NOT_FOUND, Fault, Job, Outcome

RESUMING = " `codeeval-tui grade` resumes, here or with --cluster."
"""This advice is appended to the reason why a dispatcher has stopped."""

_TURN_SECONDS, _ROSTER_SECONDS = 0.05, 1.0
_ANSWER_SECONDS = _EMPTY_SECONDS = 60
_USUAL_JOBS, _MOST_JOBS = 8, 200
_BATCHES_PER_CORE = 2
_TRIES = 3

TicketedTask = tuple[Any, Jobs[Any]]
"""A task with its ticket, which is whatever the caller wants returned with the task's result."""
JobClass = tuple[str, bool, frozenset[str]]
"""A job's language, whether it runs a program or only compiles it, and the boxes that suit it best."""


class Dispatcher:
    """Drives a run's tasks on a thread of its own, and sends their jobs to the cluster.

    The worker's thread calls the public methods. Everything else happens on the dispatcher's thread.
    """

    def __init__(self, settings: Settings, cache: Cache, attention: threading.Event) -> None:
        self.boxes: list[dict[str, Any]] = []
        self.trouble = ""
        """The reason why the dispatcher has stopped, which is empty while it works."""
        self.backlog = 0
        self._settings, self._cache, self._attention = settings, cache, attention
        self._arrivals: deque[TicketedTask] = deque()
        self._results: deque[tuple[Any, Any]] = deque()
        self._stopping = threading.Event()
        self._present: list[Box] = []
        self._seen: dict[str, Box] = {}
        self._waiters: dict[Job, list[TicketedTask]] = {}
        self._ready: defaultdict[JobClass, deque[Job]] = defaultdict(deque)
        self._sent: dict[asyncio.Task[None], set[str]] = {}
        """The batches under way, each with the addresses of the boxes that it may go to."""
        self._sizes: defaultdict[JobClass, int] = defaultdict(lambda: 1)
        self._failures = Counter[Job]()
        self._done = Counter[str]()
        self._history: deque[tuple[float, Counter[str]]] = deque([(time.monotonic(), Counter())], maxlen=10)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def width(self) -> int:
        """The number of jobs that should be under way to keep the boxes busy."""
        return max(1, _USUAL_JOBS * _slots(self._present))

    def add(self, tasks: list[TicketedTask]) -> None:
        self.backlog += len(tasks)
        self._arrivals.extend(tasks)

    def collect(self) -> list[tuple[Any, Any]]:
        results = [self._results.popleft() for _ in range(len(self._results))]
        self.backlog -= len(results)
        return results

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(1)

    def _run(self) -> None:
        try:
            asyncio.run(self._dispatch())
        except UserError as error:
            self.trouble = str(error)
        except (OSError, asyncio.CancelledError):
            self.trouble = f"The scheduler at {self._settings.cluster} is lost."
        except Exception as error:
            logging.exception("the cluster")
            self.trouble = f"The cluster failed: {error!r}"
        self.trouble += RESUMING

    async def _dispatch(self) -> None:
        async with connection.client(self._settings.cluster, self._settings.tls) as client:
            refreshed_at, had_boxes_at = 0.0, time.monotonic()
            while not self._stopping.is_set():
                if time.monotonic() - refreshed_at > _ROSTER_SECONDS:
                    await self._refresh_boxes(client)
                    refreshed_at = time.monotonic()
                if self._present:
                    had_boxes_at = time.monotonic()
                    while self._arrivals:
                        self._advance(self._arrivals.popleft(), None)
                    self._send_ready(client)
                elif time.monotonic() - had_boxes_at > _EMPTY_SECONDS:
                    raise UserError(f"No box has been at {self._settings.cluster} for {_EMPTY_SECONDS} s.")
                if (
                    self._results
                    and len(self._sent) < _slots(self._present)
                    and not any(self._ready.values())
                ):
                    self._attention.set()
                await self._wait()

    async def _wait(self) -> None:
        if not self._sent:
            await asyncio.sleep(_TURN_SECONDS)
            return
        finished, _ = await asyncio.wait(
            self._sent, timeout=_TURN_SECONDS, return_when=asyncio.FIRST_COMPLETED
        )
        for batch in finished:
            del self._sent[batch]
            if not batch.cancelled():
                batch.result()

    async def _refresh_boxes(self, client: Any) -> None:
        if client.status != "running":
            raise ConnectionError
        listed = await asyncio.wait_for(roster.boxes(client), _ANSWER_SECONDS)
        renewed = await asyncio.gather(
            *(_renewed(client, member) for member in listed if member.address not in self._seen)
        )
        self._seen |= {member.address: member for member in renewed if member}
        known = (self._seen[member.address] for member in listed if member.address in self._seen)
        self._present = [member for member in known if member.languages]
        for batch, addresses in self._sent.items():
            # None of the batch's boxes is left, and Dask would wait for one for ever.
            if not any(member.address in addresses for member in self._present):
                batch.cancel()
        self._history.append((time.monotonic(), self._done.copy()))
        self._update_box_rows()

    def _update_box_rows(self) -> None:
        (since, before), here = self._history[0], {member.address for member in self._present}
        self.boxes = [
            member.row
            | {"present": address in here, "jobs": self._done[address]}
            | {
                "jobs_a_second": round(
                    (self._done[address] - before[address]) / (time.monotonic() - since), 1
                )
            }
            for address, member in self._seen.items()
        ]

    def _advance(self, ticketed: TicketedTask, outcome: Outcome | None) -> None:
        """Drives a task until it ends, or until it yields a job that the cache cannot answer."""
        ticket, task = ticketed
        try:
            job = next(task) if outcome is None else task.send(outcome)
            while outcome := self._cached(job):
                job = task.send(outcome)
        except StopIteration as end:
            self._results.append((ticket, end.value))
            return
        waiters = self._waiters.setdefault(job, [])
        waiters.append(ticketed)
        if len(waiters) == 1:  # Identical programs run only once.
            best = frozenset(member.address for member in roster.best_boxes(self._present, job))
            self._ready[job.toolchain, bool(job.runs), best].append(job)

    def _cached(self, job: Job) -> Outcome | None:
        settings = {
            member.languages[job.language].setting for member in roster.best_boxes(self._present, job)
        }
        return next(filter(None, (self._cache.load(job, job.key(setting)) for setting in settings)), None)

    def _deliver(self, job: Job, outcome: Outcome) -> None:
        for number, ticketed in enumerate(self._waiters.pop(job)):
            self._advance(ticketed, replace(outcome, cached=True) if number else outcome)

    def _send_ready(self, client: Any) -> None:
        for kind, jobs in list(self._ready.items()):
            able = roster.best_boxes(self._present, jobs[0]) if jobs else []
            while jobs and not able:
                self._deliver(jobs.popleft(), _no_box_outcome(kind))
            addresses, slots = {member.address for member in able}, _slots(able)
            busy = sum(not addresses.isdisjoint(batch_addresses) for batch_addresses in self._sent.values())
            while jobs and busy < slots:
                size = min(self._sizes[kind], len(jobs) // slots or 1)
                batch = [jobs.popleft() for _ in range(size)]
                self._sent[asyncio.create_task(self._send(client, kind, batch, addresses))] = addresses
                busy += 1

    async def _send(self, client: Any, kind: JobClass, jobs: list[Job], addresses: set[str]) -> None:
        """Runs a batch on a box and delivers the outcomes. Jobs that get no outcome are queued again."""
        outcomes: list[Outcome] = []
        future = client.submit(
            box.run_batch, pickle.dumps(jobs), self._settings.cold, workers=addresses, pure=False
        )
        try:
            address, answer = await future
            outcomes = box.OUTCOMES.validate_json(answer)
        except Exception as error:
            if client.status == "running":
                outcomes = self._count_failure(jobs[0], error)
        else:
            self._done[address] += len(outcomes)
            self._update_box_rows()
            self._sizes[kind] = min(
                _MOST_JOBS, 2 * self._sizes[kind] if len(outcomes) == len(jobs) else len(outcomes)
            )
            setting = self._seen[address].languages[kind[0]].setting
            outcomes = [
                self._cache.save(job, job.key(setting), outcome)
                for job, outcome in zip(jobs, outcomes, strict=False)
            ]
        finally:
            future.release()
            self._ready[kind].extendleft(reversed(jobs[len(outcomes) :]))
        for job, outcome in zip(jobs, outcomes, strict=False):
            self._deliver(job, outcome)

    def _count_failure(self, job: Job, error: Exception) -> list[Outcome]:
        """Counts a failed batch against its first job.

        Returns a fault for the job once it has failed too often, and until then no outcome.
        """
        self._failures[job] += 1
        fault = Fault("box failure", f"The boxes that were given this job failed: {error!r}")
        return [Outcome(fault=fault)] if self._failures[job] >= _TRIES else []


async def _renewed(client: Any, member: Box) -> Box | None:
    """Returns the box with its current settings, which may have changed since it joined.

    Returns None if the box does not answer.
    """
    if not member.languages:
        return member
    try:
        answers = await asyncio.wait_for(client.run(box.renew, workers=[member.address]), _ANSWER_SECONDS)
    except Exception:  # Dask re-raises any exception from the box
        logging.exception("the box %s", member.address)
        return None
    changes = answers[member.address]
    capabilities = {
        name: replace(capability, **changes.get(name, {})) for name, capability in member.languages.items()
    }
    return replace(member, languages=capabilities)


def _slots(boxes: list[Box]) -> int:
    return _BATCHES_PER_CORE * sum(member.cores for member in boxes)


def _no_box_outcome(kind: JobClass) -> Outcome:
    """Returns the outcome of a job that no box of the cluster can run."""
    language, verb = languages.of_toolchain(kind[0]), "execute" if kind[1] else "compile"
    if language.virtualenv:
        fault = Fault(NO_VIRTUALENV, "Tests that run in a virtual environment cannot be graded on a cluster.")
    elif language.framework:
        advice = f"Run `codeeval-tui setup {language.name}` on one, and start it again."
        fault = Fault(NO_FRAMEWORK, f"No box of the cluster has {language.title}. {advice}")
    else:
        fault = Fault(NOT_FOUND, f"Compiler not found: no box of the cluster can {verb} {language.title}.")
    return Outcome(fault=fault)
