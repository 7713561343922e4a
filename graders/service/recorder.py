"""Writes the verdicts of many requests to the database."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue

from graders.standalone.rows import GradedRow
from graders.workspace import recording
from store.database import Database
from toolchains.errors import ExpectedError


class Recorder:
    """Stores verdicts on one thread. All that arrive during one transaction go into the next."""

    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        self.files = self._database.files
        self._thread = ThreadPoolExecutor(1)
        self._waiting = SimpleQueue[tuple[str, list[recording.Graded], Future[str]]]()

    async def record(self, model: str, step: int | None, rows: Sequence[GradedRow]) -> str:
        """Waits until the graded rows are stored. Returns the reason if that fails, and otherwise ""."""
        if not (graded := [(row.reply, row.attempt) for row in rows if row.reply]):
            return ""
        failure = Future[str]()
        failure.set_running_or_notify_cancel()  # so that they are stored even if the client hangs up
        self._waiting.put((recording.model_name(model, step), graded, failure))
        self._thread.submit(self._write)
        return await asyncio.wrap_future(failure)

    def close(self) -> None:
        self._thread.shutdown()
        self._database.close()

    def _write(self) -> None:
        taken = [self._waiting.get() for _ in range(self._waiting.qsize())]
        by_model = defaultdict[str, list[recording.Graded]](list)
        for model, graded, _ in taken:
            by_model[model] += graded
        reason = ""
        try:
            if taken:
                recording.record(self._database, by_model)
        except Exception as error:  # the callers still need their verdicts
            reason = str(error) if isinstance(error, ExpectedError) else repr(error)
            logging.error("Verdicts were not recorded: %s", reason)
        for _, _, failure in taken:
            failure.set_result(reason)
