"""Estimates how long a run's remaining items will take, from what each language has cost so far."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from store import queue, runs
from store.database import Database
from store.run import Run

_USUAL_SECONDS = {
    **dict.fromkeys(("bash", "lua", "python"), 0.01),
    **dict.fromkeys(("php", "r", "ruby"), 0.03),
    **dict.fromkeys(("c", "go", "java", "javascript", "julia", "perl"), 0.06),
    **dict.fromkeys(("d", "haskell", "racket", "swift"), 0.2),
    **dict.fromkeys(("cpp", "kotlin"), 0.4),
}
"""The CPU seconds that one program usually takes, from the speed benchmark. Only their ratios matter."""
_OTHER_SECONDS = 0.1
_TRUSTED_FROM = 10
"""The usual cost of a language weighs as much as this many of its measured items."""
_COUNT_SECONDS, _COUNTING_SHARE = 2, 0.02


class Pace:
    """Learns what each language costs, from the falling counts of a run's remaining items."""

    def __init__(self) -> None:
        self._left: Counter[str] = Counter()
        self._since = 0.0
        self._done: Counter[str] = Counter()
        self._spent: defaultdict[str, float] = defaultdict(float)

    def note(self, left: Mapping[str, int], seconds: float) -> None:
        """Records how many items are left of each language, after the run has worked for `seconds`.

        The time since the last call is divided among the items that have finished.
        """
        finished = self._left - Counter(left)
        if self._left and not finished:
            return
        for language, count in finished.items():
            self._spent[language] += (seconds - self._since) * _usual({language: count}) / _usual(finished)
        self._done += finished
        self._left, self._since = Counter(left), seconds

    def item_seconds(self) -> float | None:
        """Returns the mean time that a remaining item will take, or None before any has finished.

        A language that has not been reached is assumed to differ from its usual cost as the others have.
        """
        if not (self._done and self._left):
            return None
        scale = sum(self._spent.values()) / _usual(self._done)

        def cost(language: str) -> float:
            expected = scale * _usual({language: _TRUSTED_FROM})
            return (self._spent[language] + expected) / (self._done[language] + _TRUSTED_FROM)

        return sum(count * cost(language) for language, count in self._left.items()) / self._left.total()


class Forecasts:
    """Keeps the estimate of each active run up to date in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._paces: defaultdict[int, Pace] = defaultdict(Pace)
        self._due = 0.0

    def update(self, active: Sequence[Run]) -> None:
        """Updates the estimates, but only now and then, since counting a large queue takes a while."""
        if (started := time.monotonic()) < self._due:
            return
        with self._database.read() as session:
            for run in active:
                self._paces[run.id].note(queue.left_by_language(session, run.id), run.busy_seconds)
        self._due = started + max(_COUNT_SECONDS, (time.monotonic() - started) / _COUNTING_SHARE)
        with self._database.write() as session:
            for run in active:
                runs.change(session, run.id, item_seconds=self._paces[run.id].item_seconds())


def _usual(counts: Mapping[str, int]) -> float:
    return sum(count * _USUAL_SECONDS.get(language, _OTHER_SECONDS) for language, count in counts.items())
