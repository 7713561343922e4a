"""Runs a task's jobs on this machine, unless the cache has their outcomes."""

import logging
import threading
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from graders.engine.cache import Cache
from graders.engine.gathering import Gathering
from graders.engine.pool import Postponed
from graders.engine.settings import Settings
from graders.model.cause import GRADER_ERROR
from graders.model.errors import UserError
from graders.model.verdict import Jobs
from toolchains import languages
from toolchains.errors import ExpectedError
from toolchains.job import Fault, FaultError, Job, Outcome
from toolchains.machine import Machine, config
from toolchains.machine.background import Pending
from toolchains.machine.locate import locate_ahead
from toolchains.sandbox.launch import Sandbox, StoppedError, Tier, best_tier, probe_ahead

PATIENCE_SECONDS = 5
"""How long a thread waits for a language to be ready, while such preparations take up all the cores."""
_NOTICEABLE_SECONDS, _MOMENT_SECONDS = 1, 0.05


def look_ahead() -> None:
    """Tries the sandbox and finds Python, which most runs need, so that a worker forked later need not.

    Behind a version manager such as pyenv, Python takes 0.1 s to find.
    """
    probe_ahead()
    with suppress(ExpectedError, OSError):  # whoever needs it meets the error again
        locate_ahead(languages.BY_NAME["python"], config.load().get("python", config.Overrides()))


def require_sandbox(settings: Settings) -> None:
    # Loading the config now reports a mistake in it before anything is queued.
    for name, overrides in config.load().items():
        if overrides.libraries and (warning := config.ignored(languages.of_toolchain(name))):
            logging.getLogger(__name__).warning(warning)
    try:
        if not settings.no_sandbox:
            best_tier()
    except FaultError as error:
        raise UserError(
            f"{error}\nModel code is not graded without a sandbox, unless you pass --no-sandbox."
        ) from error


def machine_for(settings: Settings, private: Sequence[Path] = (), budget: int | None = None) -> Machine:
    """Creates the machine that runs jobs under these settings.

    If no sandbox works, it still uses bubblewrap, so that each job reports why that fails.
    """
    try:
        tier = Tier.NONE if settings.no_sandbox else best_tier()
    except FaultError:
        tier = Tier.BUBBLEWRAP
    return Machine(Sandbox(tier, private, budget), config.load(), cold=settings.cold, recalls=True)


def outcome_of(machine: Machine, job: Job) -> Outcome:
    """Runs a job, and turns any exception but StoppedError into a fault, so that one job cannot end a run."""
    try:
        return machine.run(job)
    except StoppedError:
        raise
    except Exception as error:
        logging.exception("a %s job", job.language)
        return Outcome(fault=Fault(GRADER_ERROR.text, f"The grader failed: {error!r}"))


class Runner:
    """Runs tasks' jobs on this machine, through the cache. It is safe to share between threads."""

    def __init__(self, machine: Machine, cache: Cache, width: int = 1) -> None:
        self._machine, self._cache, self._width = machine, cache, width
        self._gathering = Gathering(machine, width)
        self._known_settings: dict[str, str] = {}
        """A copy of the machine's settings, which spares a run of cache hits the machine's locks."""
        self._in_progress: dict[str, Pending[None]] = {}
        self._lock = threading.Lock()

    def stop(self) -> None:
        """Kills the running jobs. Their `drive` calls raise StoppedError."""
        self._machine.sandbox.stop()

    @property
    def unready(self) -> list[str]:
        """The languages that are not ready yet, whose tasks would only be postponed."""
        return list(self._machine.unready(self._patience()))

    @property
    def preparing(self) -> str:
        """What tasks are waiting for, such as "preparing Go"."""
        stages = self._machine.unready(_NOTICEABLE_SECONDS)
        return ", ".join(
            f"{stage} {languages.of_toolchain(name).title}" for name, stage in sorted(stages.items())
        )

    def drive(self, task: Jobs[Any], job: Job | None = None) -> Any:
        """Runs a task's jobs and returns its result, or Postponed if it would have to wait for one.

        When a postponed task is resumed, `job` is the job at which it stopped.
        """
        try:
            with self._gathering.working():
                job = job or next(task)
                while not isinstance(outcome := self._outcome(job), Pending):
                    job = task.send(outcome)
        except StopIteration as end:
            return end.value
        return Postponed(outcome, partial(self.drive, task, job))

    def _outcome(self, job: Job) -> Outcome | Pending[Any]:
        language = languages.of_toolchain(job.toolchain)
        if job.toolchain not in self._known_settings:
            if self._is_late(setting := self._machine.start_setting(language)):
                return setting
            if setting.exception():  # Running the job raises the same error, and reports it.
                return outcome_of(self._machine, job)
            self._known_settings[job.toolchain] = setting.result()
        key = job.key(self._known_settings[job.toolchain])
        if outcome := self._cache.load(job, key):
            return outcome
        if self._is_late(tested := self._machine.start_self_test(language, execution=bool(job.runs))):
            return tested
        if (extra := self._machine.start_extra(language, job)) and self._is_late(extra):
            return extra
        if building := self._machine.builds.under_way(job) or self._gathering.awaited(key, job):
            return building
        if not self._cache.is_read(job):
            return self._run(key, job)
        with self._lock:  # so that identical programs run once
            if key in self._in_progress:
                return self._in_progress[key]
            running = self._in_progress[key] = Pending()
        try:
            return self._cache.load(job, key) or self._run(key, job)
        finally:
            with self._lock:
                del self._in_progress[key]
            running.set_result(None)

    def _run(self, key: str, job: Job) -> Outcome:
        return self._cache.save(job, key, outcome_of(self._machine, job))

    def _patience(self) -> float:
        """Returns how long to wait for a language to be ready.

        While a core is free the wait is brief, so that the threads turn to another language or start
        preparing it.
        """
        return PATIENCE_SECONDS if len(self._machine.unready(0)) >= self._width else _MOMENT_SECONDS

    def _is_late(self, pending: Pending[Any]) -> bool:
        while not pending.done() and pending.seconds < self._patience():
            wait([pending], _MOMENT_SECONDS)
        return not pending.done()
