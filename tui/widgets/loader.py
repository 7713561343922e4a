"""Querying off the main thread, so that no key waits for the database."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import TypeVar

from textual.widget import Widget

from store.database import Session, stop_when
from toolchains.errors import ExpectedError
from tui.shell import Shell

T = TypeVar("T")

_REST = 4


class Loader:
    """Runs a widget's queries off the main thread, one at a time. A new query stops the one before it.

    With `holds_keys`, the keys after one that starts a query wait for its result, since they will act on it.
    With `follows_scorer`, the queries see the verdicts of the scorer that the user has chosen.
    """

    def __init__(self, owner: Widget, *, holds_keys: bool = False, follows_scorer: bool = True) -> None:
        self._follows_scorer = follows_scorer
        self._owner, self.holds_keys = owner, holds_keys
        self._abandoned = threading.Event()
        self._busy = False
        self._rested_at = 0.0

    @property
    def is_rested(self) -> bool:
        """Whether enough time has passed since the last query for an automatic reload to start.

        Automatic reloads are spaced out so that they leave the cores to the grading.
        """
        return not self._busy and time.monotonic() >= self._rested_at

    def abandon(self) -> bool:
        """Stops the current query, and returns whether one was under way."""
        was_busy, self._busy = self._busy, False
        self._abandoned.set()
        return was_busy

    def load(
        self,
        query: Callable[[Session], T],
        show: Callable[[T], object],
        fail: Callable[[Exception], object] | None = None,
    ) -> None:
        app = self._owner.app
        assert isinstance(app, Shell)
        self._abandoned.set()
        self._abandoned = abandoned = threading.Event()
        self._busy, started = True, time.monotonic()
        holding = app.keyboard.held() if self.holds_keys else nullcontext()
        database = app.scored if self._follows_scorer else app.database

        def read() -> T:
            with database.read() as session:
                stop_when(session, abandoned.is_set)
                try:
                    return query(session)
                finally:
                    stop_when(session, None)

        async def loading() -> None:
            try:
                with holding:
                    result = await asyncio.to_thread(read)
            except ExpectedError as error:
                if self._finish(abandoned, started):
                    (fail or app.complain)(error)
            else:
                if self._finish(abandoned, started):
                    show(result)
            finally:
                abandoned.set()

        self._owner.run_worker(loading())

    def _finish(self, abandoned: threading.Event, started: float) -> bool:
        if not abandoned.is_set():
            self._busy, self._rested_at = False, time.monotonic() + _REST * (time.monotonic() - started)
        # When the app quits, its widgets are removed before the query ends.
        return not abandoned.is_set() and self._owner.app.is_running
