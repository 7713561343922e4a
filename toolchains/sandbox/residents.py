"""Keeps resident sandboxes for their next job, within a budget of memory."""

import subprocess
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from toolchains.allowance import allowed_megabytes

Process = subprocess.Popen[bytes]

IDLE_SECONDS = 15


def usual_budget() -> int:
    """Returns the megabytes that residents may use. The other half of the memory is for the programs."""
    return allowed_megabytes() // 2


class ResidentKind(NamedTuple):
    """The kind of a resident. Residents of one kind can take each other's jobs."""

    megabytes: int
    identity: Hashable


class _Idle(NamedTuple):
    kind: ResidentKind
    process: Process
    since: float


class Residents:
    """The residents of one sandbox, busy or idle. It is safe to share between threads."""

    def __init__(self, budget: int, end: Callable[[Process], object]) -> None:
        self._budget, self._end = budget, end
        self._used = 0
        self._idle: list[_Idle] = []
        self._changed = threading.Condition()

    @contextmanager
    def lent(self, kind: ResidentKind, start: Callable[[], Process]) -> Iterator[Process]:
        """Lends an idle resident or a new one, and waits for a busy one if there is no room for that.

        A block that raises must have ended the resident.
        """
        process = self._take(kind)
        try:
            yield (process := process or start())
        except BaseException:
            with self._changed:
                self._used -= kind.megabytes
                self._changed.notify_all()
            raise
        with self._changed:
            self._idle.append(_Idle(kind, process, time.monotonic()))
            self._changed.notify_all()

    def retire(self, idle_for: float) -> None:
        retiring = []
        with self._changed:
            while self._idle and time.monotonic() - self._idle[0].since >= idle_for:
                retiring.append(self._drop_oldest())
        for process in retiring:
            self._end(process)

    def _take(self, kind: ResidentKind) -> Process | None:
        """Returns an idle resident, or None once memory is set aside for a new one."""
        self.retire(idle_for=IDLE_SECONDS)
        retiring = []
        with self._changed:
            while (idle := self._pop(kind)) is None:
                if not self._used or self._used + kind.megabytes <= self._budget:
                    self._used += kind.megabytes
                    break
                if self._idle:
                    retiring.append(self._drop_oldest())
                else:
                    self._changed.wait()
        for process in retiring:
            self._end(process)
        return idle

    def _pop(self, kind: ResidentKind) -> Process | None:
        places = (place for place in reversed(range(len(self._idle))) if self._idle[place].kind == kind)
        return None if (place := next(places, None)) is None else self._idle.pop(place).process

    def _drop_oldest(self) -> Process:
        oldest = self._idle.pop(0)
        self._used -= oldest.kind.megabytes
        self._changed.notify_all()
        return oldest.process
