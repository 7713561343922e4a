"""Sends the requests that a run has in the queue, several at once, for any run that asks a model."""

import asyncio
import time
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from graders.llm.adaptations import Adaptation
from graders.llm.responses import Response
from graders.llm.server import ModelServer, PromptRefusedError, RefusedError, RequestError
from graders.model.errors import UserError
from graders.model.finish import Finish
from store import generating, queue, runs
from store.database import Database, Session
from store.run import RunState

T = TypeVar("T")

_TICK_SECONDS, _GATHERING_SECONDS = 0.5, 0.05
_FAILURES_IN_A_ROW = 10


class RequestLoop(ABC, Generic[T]):
    """Paces a run's requests, counts their tokens, and pauses the run if it cannot go on.

    A subclass words each request and stores its result. T is what it needs to remember in between.
    """

    def __init__(self, database: Database, run_id: int, server: ModelServer) -> None:
        self._database, self._run_id, self._server = database, run_id, server
        self._under_way: dict[asyncio.Task[Response], tuple[int, T]] = {}
        self._last_item = self._failures = 0
        self._width = 1  # one request at a time, until the server has shown that it answers
        self._ticked = time.monotonic()

    @abstractmethod
    def prepare(self, session: Session, item: int, fields: dict[str, Any]) -> tuple[dict[str, Any], T] | None:
        """Returns the body of an item's request, or None if the item has turned out to need none."""

    @abstractmethod
    def take(self, session: Session, item: int, asked: T, response: Response) -> str:
        """Stores a response, and concludes its item. Returns the reason to stop the run, if there is one."""

    @abstractmethod
    def fail(self, session: Session, item: int, asked: T, reason: str) -> None:
        """Concludes an item whose request has failed."""

    async def ask_all(self) -> None:
        with self._database.read() as session:
            known = runs.get(session, self._run_id).adaptations
        self._server.adaptations = [Adaptation(**fields) for fields in known]
        while self._tick():
            await self._gather_responses()

    async def _gather_responses(self) -> None:
        """Waits for a response, and a little for more, since each tick blocks the other writers."""
        if self._under_way:
            await asyncio.wait(self._under_way, timeout=_GATHERING_SECONDS)
            await asyncio.wait(self._under_way, timeout=_TICK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        else:
            await asyncio.sleep(_GATHERING_SECONDS)

    def _tick(self) -> bool:
        """Stores the responses that have arrived, and sends more requests.

        Returns False once nothing is left or the run has stopped.
        """
        with self._database.write() as session:
            run_id, now, has_more = self._run_id, time.monotonic(), False
            runs.increase(session, run_id, busy_seconds=now - self._ticked)
            runs.change(
                session, run_id, adaptations=[vars(adaptation) for adaptation in self._server.adaptations]
            )
            self._ticked = now
            stops = [self._finish(session, task) for task in list(self._under_way) if task.done()]
            try:
                if reason := next(filter(None, stops), ""):
                    queue.stop(session, run_id, reason)
                elif runs.get(session, run_id).state == RunState.ACTIVE:
                    has_more = self._ask_more(session)
            except UserError as error:
                queue.stop(session, run_id, str(error))
            return runs.get(session, run_id).state == RunState.ACTIVE and (has_more or bool(self._under_way))

    def _finish(self, session: Session, task: asyncio.Task[Response]) -> str:
        """Stores the result of a finished request. Returns the reason to stop the run, if there is one."""
        item, asked = self._under_way.pop(task)
        try:
            response = task.result()
        except RefusedError as error:
            generating.postpone(session, item)  # in case its prompt is the cause after all
            return str(error)
        except PromptRefusedError as error:
            self._width = self._server.settings.concurrency
            self.fail(session, item, asked, str(error))
            return ""
        except RequestError as error:
            self._failures += 1
            self.fail(session, item, asked, str(error))
            is_hopeless = self._failures >= _FAILURES_IN_A_ROW
            return f"{self._failures} requests in a row failed. {error}" if is_hopeless else ""
        self._failures, self._width = 0, self._server.settings.concurrency
        runs.increase(
            session,
            self._run_id,
            prompt_tokens=response.prompt_tokens,
            reply_tokens=response.reply_tokens,
            cut_off=int(response.finish is Finish.CUT_OFF),
        )
        return self.take(session, item, asked, response)

    def _ask_more(self, session: Session) -> bool:
        """Sends requests while there is room. Returns True if it has broken off, to let others write."""
        deadline = time.monotonic() + _TICK_SECONDS
        while items := generating.requests(
            session, self._run_id, self._last_item, self._width - len(self._under_way)
        ):
            for self._last_item, fields in items:
                if prepared := self.prepare(session, self._last_item, fields):
                    body, asked = prepared
                    self._under_way[asyncio.create_task(self._server.ask(body))] = self._last_item, asked
                if time.monotonic() > deadline:
                    return True
        return False
