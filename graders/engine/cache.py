"""The cache of outcomes, as one run sees it."""

from dataclasses import replace
from typing import Protocol

from graders.engine.settings import Settings
from toolchains.job import Job, Outcome

_LARGEST = 8 << 20
"""In characters of output. Outcomes wait in memory until they are stored."""


class OutcomeStore(Protocol):
    """Where outcomes are kept by key. It must be safe to share between threads."""

    def load(self, key: str) -> Outcome | None:
        """Returns a key's outcome, with `cached` and `cache_key` set."""

    def save(self, key: str, outcome: Outcome | None) -> None:
        """Saves an outcome under a key. Saving None removes the key's outcome."""


class Cache:
    """Caches the outcomes that running the job again would only repeat. Without a store, it does nothing."""

    def __init__(self, store: OutcomeStore | None, settings: Settings) -> None:
        self._store, self._is_read = store, not (settings.no_cache or settings.cold)

    def is_read(self, job: Job) -> bool:
        """A reference solution's outcome holds expected values, which even a rerun keeps."""
        return not job.nonce and (self._is_read or job.is_reference)

    def load(self, job: Job, key: str) -> Outcome | None:
        return self._store.load(key) if self._store and self.is_read(job) else None

    def save(self, job: Job, key: str, outcome: Outcome) -> Outcome:
        """Caches an outcome if it is repeatable, and returns it with its `cache_key` set."""
        if self._store and not job.nonce:
            is_small = sum(len(step.stdout) + len(step.stderr) for step in outcome.steps) < _LARGEST
            self._store.save(key, outcome if outcome.repeatable and (is_small or job.is_reference) else None)
        return replace(outcome, cache_key=key)
