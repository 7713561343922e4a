"""Does slow work once, on a thread of its own, so that no caller is forced to wait for it."""

import copy
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class Pending(Future[T]):
    """A future that records how long ago it was started."""

    def __init__(self) -> None:
        super().__init__()
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def value(self) -> T:
        """Works like `result`, but raises a copy of an error, lest its traceback grow with every caller."""
        if error := self.exception():
            raise copy.copy(error) from error
        return self.result()


class Background(Generic[K]):
    """Remembers each result, or error, by its key. Safe to share between threads."""

    def __init__(self) -> None:
        self._known: dict[K, Pending[Any]] = {}
        self._lock = threading.Lock()

    def once(self, key: K, compute: Callable[[], T]) -> Pending[T]:
        with self._lock:
            if key not in self._known:
                self._known[key] = Pending()
                threading.Thread(target=_settle, args=[self._known[key], compute], daemon=True).start()
            return self._known[key]

    def forget(self, key: K) -> None:
        """Drops a finished result, so that the next `once` computes it again. Running work is kept."""
        with self._lock:
            if key in self._known and self._known[key].done():
                del self._known[key]

    def forget_errors(self) -> None:
        """Drops the work that has failed, so that the next `once` tries it again."""
        with self._lock:
            self._known = {
                key: pending
                for key, pending in self._known.items()
                if not (pending.done() and pending.exception())
            }

    def unfinished(self) -> dict[K, float]:
        """Returns the keys whose work is still running, each with the seconds since it started."""
        with self._lock:
            return {key: pending.seconds for key, pending in self._known.items() if not pending.done()}


def _settle(pending: Pending[T], compute: Callable[[], T]) -> None:
    try:
        pending.set_result(compute())
    except Exception as error:
        pending.set_exception(error)
