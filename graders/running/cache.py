"""The cache of outcomes, as one run sees it."""

from dataclasses import replace

from pydantic import TypeAdapter

from graders.running.settings import Settings
from store.outcomes import Outcomes
from toolchains.job import Outcome

_OUTCOME = TypeAdapter(Outcome)


class Cache:
    def __init__(self, outcomes: Outcomes, settings: Settings) -> None:
        self._outcomes, self._is_read = outcomes, not (settings.no_cache or settings.cold)

    def load(self, key: str) -> Outcome | None:
        stored = self._is_read and self._outcomes.load(key)
        return replace(_OUTCOME.validate_json(stored), cached=True) if stored else None

    def save(self, key: str, outcome: Outcome) -> None:
        self._outcomes.save(key, _OUTCOME.dump_json(outcome).decode() if outcome.repeatable else None)
