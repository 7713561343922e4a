"""Stops the sandboxed commands of one piece of work, while all others go on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_thread = threading.local()


class Cancellation:
    """Ends what a thread runs within `applied`. That thread gets a StoppedError from the sandbox."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self._stop: Callable[[], None] | None = None
        self._lock = threading.Lock()

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            if self._stop:
                self._stop()

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Makes this the current thread's cancellation."""
        _thread.cancellation = self
        try:
            yield
        finally:
            del _thread.cancellation

    @contextmanager
    def calling(self, stop: Callable[[], None]) -> Iterator[None]:
        """Calls `stop` if the work is cancelled during the block, or was before it."""
        with self._lock:
            self._stop = stop
            if self.is_cancelled:
                stop()
        try:
            yield
        finally:
            with self._lock:
                self._stop = None


def current() -> Cancellation:
    """Returns the current thread's cancellation, or else one that nobody can cancel."""
    return getattr(_thread, "cancellation", None) or Cancellation()
