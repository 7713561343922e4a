"""Running a task's jobs on this machine, unless the cache has their outcomes."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from graders.errors import UserError
from graders.running.cache import Cache
from graders.running.settings import Settings
from graders.running.tasks import Task
from toolchains import config, languages
from toolchains.job import Fault, FaultError, Job, Outcome
from toolchains.machine import Machine
from toolchains.sandbox.launch import Sandbox, StoppedError, Tier, best_tier


def require_sandbox(settings: Settings) -> None:
    config.load()  # so that a mistake in it is refused now
    try:
        if not settings.no_sandbox:
            best_tier()
    except FaultError as error:
        raise UserError(
            f"{error}\nModel code is not graded without a sandbox, unless you pass --no-sandbox."
        ) from error


def machine_for(settings: Settings, private: Sequence[Path] = ()) -> Machine:
    """With no sandbox that works, each job reports why bubblewrap does not."""
    try:
        tier = Tier.NONE if settings.no_sandbox else best_tier()
    except FaultError:
        tier = Tier.BUBBLEWRAP
    return Machine(Sandbox(tier, private), config.load(), cold=settings.cold)


def outcome_of(machine: Machine, job: Job) -> Outcome:
    """One job must not end a run. Raises only StoppedError."""
    try:
        return machine.run(job)
    except StoppedError:
        raise
    except Exception as error:
        logging.exception("a %s job", job.language)
        return Outcome(fault=Fault("grader error", f"The grader failed: {error!r}"))


class Runner:
    """Safe to share between threads."""

    def __init__(self, machine: Machine, cache: Cache) -> None:
        self._machine, self._cache = machine, cache
        self._in_progress: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def stop(self) -> None:
        """Kills the running jobs. Their `drive` calls raise StoppedError."""
        self._machine.sandbox.stop()

    def drive(self, task: Task) -> Any:
        try:
            job = next(task)
            while True:
                job = task.send(self._outcome(job))
        except StopIteration as end:
            return end.value

    def _outcome(self, job: Job) -> Outcome:
        try:
            key = job.key(self._machine.setting(languages.BY_NAME[job.language]))
        except Exception:  # running the job meets the same trouble, and reports it
            return outcome_of(self._machine, job)
        with self._lock:
            turn = self._in_progress.setdefault(key, threading.Lock())
        with turn:  # so that identical programs run once
            if not (outcome := self._cache.load(key)):
                self._cache.save(key, outcome := outcome_of(self._machine, job))
            return outcome
