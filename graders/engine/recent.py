"""A cache of outcomes in memory."""

import math
import threading
from dataclasses import replace

from cachetools import TTLCache

from toolchains.job import Outcome

_KEPT_BYTES = 16 << 20
_STEP_BYTES = 2048


class RecentOutcomes:
    """An OutcomeStore in memory, which drops the least recently used and those older than `seconds`."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._kept: TTLCache[str, Outcome] = TTLCache(_KEPT_BYTES, seconds, getsizeof=_size)
        self._lock = threading.Lock()

    def load(self, key: str) -> Outcome | None:
        with self._lock:
            outcome = self._kept.get(key)
        return outcome and replace(outcome, cached=True, cache_key=key)

    def save(self, key: str, outcome: Outcome | None) -> None:
        with self._lock:
            if outcome and _size(outcome) < _KEPT_BYTES // 8:
                self._kept[key] = outcome
            else:
                self._kept.pop(key, None)


def _size(outcome: Outcome) -> int:
    texts = sum(len(text) for step in outcome.steps for text in (step.stdout, step.stderr, *step.reports))
    files = sum(len(file.content) for step in outcome.steps for file in step.fetched or ())
    return _STEP_BYTES * (1 + len(outcome.steps)) + texts + files
