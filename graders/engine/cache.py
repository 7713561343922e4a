"""The cache of outcomes, as one run sees it."""

import signal
from dataclasses import replace
from typing import Protocol

from graders.engine.recent import RecentOutcomes
from graders.engine.settings import Settings
from toolchains.job import Ending, Job, Outcome, Step

_LARGEST = 8 << 20
"""The most characters of output that a cached outcome may have. Outcomes wait in memory to be stored."""


class OutcomeStore(Protocol):
    """Where outcomes are kept by key. It must be safe to share between threads."""

    def load(self, key: str) -> Outcome | None:
        """Returns a key's outcome, with `cached` and `cache_key` set."""

    def save(self, key: str, outcome: Outcome | None) -> None:
        """Saves an outcome under a key. Saving None removes the key's outcome."""


class Cache:
    """Caches the outcomes that running the job again would only repeat. Without a store, it does nothing.

    An outcome that exceeds a limit never reaches the store, since it might not on another day. It is
    kept in `breaches`, which by default lasts as long as this cache. `references` is a further store, shared
    with other databases, for the outcomes of datasets' own solutions.
    """

    def __init__(
        self,
        store: OutcomeStore | None,
        settings: Settings,
        *,
        breaches: OutcomeStore | None = None,
        references: OutcomeStore | None = None,
    ) -> None:
        self._store, self._is_read = store, not (settings.no_cache or settings.cold)
        self._breaches = breaches or RecentOutcomes()
        self._references = references if self._is_read else None

    def is_read(self, job: Job) -> bool:
        """Returns whether the cache is consulted for a job.

        A reference solution's outcome holds the expected values, so even a rerun reads it.
        """
        return not job.nonce and (self._is_read or job.is_reference)

    def load(self, job: Job, key: str) -> Outcome | None:
        if not (self._store and self.is_read(job)):
            return None
        outcome = self._store.load(key) or self._breaches.load(key)
        if outcome is None and job.is_reference and self._references:
            outcome = self._references.load(key)
            if outcome:  # It is copied to this database, so that a rerun has the same expected values.
                self._store.save(key, outcome)
        return outcome

    def save(self, job: Job, key: str, outcome: Outcome) -> Outcome:
        """Caches an outcome for as long as it can be trusted, and returns it with its `cache_key` set."""
        if self._store and not job.nonce:
            is_breach = any(map(_has_exceeded_a_limit, outcome.steps))
            is_small = sum(len(step.stdout) + len(step.stderr) for step in outcome.steps) < _LARGEST
            is_lasting = outcome.repeatable and not is_breach and (is_small or job.is_reference)
            self._store.save(key, outcome if is_lasting else None)
            if is_breach and not outcome.fault:
                self._breaches.save(key, outcome)
            has_succeeded = is_lasting and all(step.succeeded for step in outcome.steps)
            if job.is_reference and has_succeeded and self._references:
                self._references.save(key, outcome)
        return replace(outcome, cache_key=key)


def _has_exceeded_a_limit(step: Step) -> bool:
    """Returns whether a step has exceeded a limit.

    A call that takes too long is ended by its own timer, with SIGPROF, and not by the supervisor.
    """
    return step.breached or (step.ending is Ending.SIGNALLED and step.code == signal.SIGPROF)
