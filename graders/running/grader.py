"""Grading one case under one run's settings: its jobs go to the cache, or else to the machine."""

import logging
import threading
from collections.abc import Generator
from dataclasses import replace
from typing import TypeVar
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from graders import benchmarks
from graders.errors import EXPECTED
from graders.replies.language import Decider, Resolution
from graders.running.settings import Settings
from graders.text import one_line
from graders.verdict import TRUNCATED, Verdict
from store import imports
from store.database import Database, StoreError
from store.outcomes import Outcomes
from store.queries import Case
from store.records import AttemptRecord
from store.status import FAILED, Status
from store.tables import Problem
from toolchains import config
from toolchains.job import FaultError, Job, Outcome
from toolchains.machine import Machine
from toolchains.sandbox.launch import Sandbox, StoppedError, Tier, best_tier

T = TypeVar("T")

_OUTCOME = TypeAdapter(Outcome)
_STORED_OUTPUT = 64 << 10


def machine_for(database: Database | None, settings: Settings) -> Machine:
    """With no sandbox that works, each job reports why bubblewrap does not."""
    try:
        tier = Tier.NONE if settings.no_sandbox else best_tier()
    except FaultError:
        tier = Tier.BUBBLEWRAP
    return Machine(
        Sandbox(tier, private=database.files if database else ()), config.load(), cold=settings.cold
    )


class Grader:
    """Safe to share between threads."""

    def __init__(self, database: Database, settings: Settings, outcomes: Outcomes) -> None:
        self.settings = settings
        self._outcomes = outcomes
        self._machine = machine_for(database, settings)
        self._in_progress: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def stop(self) -> None:
        """Kills the running jobs. Their `grade` calls raise StoppedError."""
        self._machine.sandbox.stop()

    def grade(self, case: Case, run_id: int, edited: str | None = None) -> AttemptRecord:
        benchmark = benchmarks.BY_NAME[case.sample.benchmark]
        resolution, cached = Resolution(case.sample.language, Decider(case.sample.language_source)), False
        try:
            if self.settings.language:
                resolution = Resolution(self.settings.language, Decider.USER)
            else:
                resolution = benchmark.language(imports.record_of(case.sample, case.reply), case.problem)
            if edited is None:
                grading = benchmark.grade(case, resolution.language, self.settings.timeout)
            else:
                grading = benchmark.try_code(case, resolution.language, edited, self.settings.timeout)
            verdict, cached = self._drive(grading)
        except (StoppedError, StoreError):
            raise
        except Exception as error:  # one sample must not end a run, nor be blamed for our mistake
            logging.exception("sample %d", case.sample.id)
            message = str(error) if isinstance(error, EXPECTED) else f"The grader failed: {error!r}"
            verdict = Verdict(Status.UNGRADED, "grader error", message)
        if case.reply.details.get("cut_off") and verdict.status in FAILED and edited is None:
            message = f"{verdict.message}\n\nThe token limit cut this reply off."
            verdict = replace(verdict, cause=TRUNCATED, message=message)
        attempt = _attempt(case, run_id, resolution, verdict, cached)
        if edited is not None:  # kept even where nothing could be run, so that no edit is lost
            return replace(
                attempt, trial=True, code=attempt.code or edited, details=attempt.details | {"edited": True}
            )
        return replace(attempt, trial=True) if self.settings.language else attempt

    def check(self, problem: Problem) -> str | None:
        """A problem's flaw, as its benchmark's check returns it."""
        check = benchmarks.BY_NAME[problem.benchmark].check
        try:
            return self._drive(check(problem, self.settings.timeout))[0] if check else None
        except (StoppedError, StoreError):
            raise
        except Exception:
            logging.exception("problem %d", problem.id)
            return None

    def _drive(self, grading: Generator[Job, Outcome, T]) -> tuple[T, bool]:
        hits: list[bool] = []
        try:
            job = next(grading)
            while True:
                outcome, hit = self._outcome(job)
                hits.append(hit)
                job = grading.send(outcome)
        except StopIteration as end:
            return end.value, bool(hits) and all(hits)

    def _outcome(self, job: Job) -> tuple[Outcome, bool]:
        key = self._machine.key(job)
        if key is None:
            return self._machine.run(job), False
        with self._lock:
            turn = self._in_progress.setdefault(key, threading.Lock())
        with turn:  # so that identical programs run once
            fresh = self.settings.no_cache or self.settings.cold
            if not fresh and (stored := self._outcomes.load(key)):
                return _OUTCOME.validate_json(stored), True
            outcome = self._machine.run(job)
            self._outcomes.save(key, _OUTCOME.dump_json(outcome).decode() if outcome.repeatable else None)
            return outcome, False


def _attempt(
    case: Case, run_id: int, resolution: Resolution, verdict: Verdict, cached: bool
) -> AttemptRecord:
    outcome, main = verdict.outcome, next(iter(verdict.files), None)
    return AttemptRecord(
        sample_id=case.sample.id,
        run_id=run_id,
        status=verdict.status,
        blame=verdict.blamed,
        cause=one_line(verdict.cause),
        summary=one_line(verdict.summary or verdict.message.partition("\n")[0], 160),
        message=verdict.message,
        tests_passed=verdict.tests[0],
        tests_total=verdict.tests[1],
        language=resolution.language,
        language_source=resolution.decider,
        code=main.text if main else "",
        file_name=main.name if main else "",
        other_files={file.name: file.text for file in verdict.files[1:]},
        steps=[
            vars(step)
            | {"limits": vars(step.limits)}
            | {name: getattr(step, name)[:_STORED_OUTPUT] for name in ("stdin", "stdout", "stderr")}
            for step in outcome.steps
        ],
        details=verdict.details,
        cpu_seconds=sum(step.cpu_seconds for step in outcome.steps),
        memory_mb=max((step.memory_mb for step in outcome.steps), default=0),
        toolchain=outcome.toolchain,
        sandbox=outcome.sandbox,
        host=outcome.host,
        cached=cached,
    )
