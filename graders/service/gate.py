"""The middleware that checks access, limits the size of bodies, and watches for a client that hangs up."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graders.service import access
from graders.service.limits import ServiceLimits
from graders.service.metrics import ServiceMetrics

_HUNG_UP = 499
_SILENT_SECONDS = 60
_DRAIN_SECONDS = 10


class Capacity:
    """A limited amount of which requests take shares. A request for more than is left is refused with 429."""

    def __init__(self, most: int, refusal: str) -> None:
        self.held, self._most, self._refusal = 0, most, refusal

    def take(self, share: int) -> None:
        if self.held + share > self._most:
            raise HTTPException(429, f"{self._refusal} Try again shortly.", {"Retry-After": "1"})
        self.held += share

    @contextmanager
    def holding(self, share: int) -> Iterator[None]:
        self.take(share)
        try:
            yield
        finally:
            self.held -= share


class Gate:
    """Wraps the application. A request's work is cancelled when its client hangs up or the service stops."""

    def __init__(self, app: ASGIApp, token: str, limits: ServiceLimits, metrics: ServiceMetrics) -> None:
        self._app, self._token, self._limits, self._metrics = app, token, limits, metrics
        self._bodies = Capacity(limits.held_bytes, "The requests in the queue fill its memory.")
        self._working: set[asyncio.Future[None]] = set()

    def stop(self) -> None:
        """Answers every request that is being worked on with 503."""
        for work in self._working:
            work.cancel()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status = time.monotonic(), _HUNG_UP
        is_read = False

        async def noting_end() -> Message:
            nonlocal is_read
            message = await receive()
            is_read = not message.get("more_body")
            return message

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            request = Request(scope, noting_end)
            access.check(request, self._token)
            async with self._body(request) as body:
                await self._answer(scope, body, receive, noting_status)
        except HTTPException as refusal:
            if status == _HUNG_UP:
                await _refuse(refusal, None if is_read else receive, noting_status)
        except ClientDisconnect:
            pass
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.count_request(route, status, time.monotonic() - started)

    @asynccontextmanager
    async def _body(self, request: Request) -> AsyncIterator[bytes]:
        self._check_size(int(request.headers.get("content-length", 0)))
        pieces, size = [], 0
        try:
            try:
                async with asyncio.timeout(_SILENT_SECONDS) as silence:
                    async for piece in request.stream():
                        self._check_size(size + len(piece))
                        self._bodies.take(len(piece))
                        size += len(piece)
                        pieces.append(piece)
                        silence.reschedule(asyncio.get_running_loop().time() + _SILENT_SECONDS)
            except TimeoutError:
                raise HTTPException(408, f"Nothing of the body has come for {_SILENT_SECONDS} s.") from None
            pieces = [b"".join(pieces)]
            yield pieces[0]
        finally:
            self._bodies.held -= size

    def _check_size(self, size: int) -> None:
        if size > self._limits.body_bytes:
            raise HTTPException(413, f"A body may hold at most {self._limits.body_mb} MB.")

    async def _answer(self, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        messages = asyncio.Queue[Message]()
        messages.put_nowait({"type": "http.request", "body": body})
        work = asyncio.ensure_future(self._app(scope, messages.get, send))
        # After the body, the only message that can come is the disconnect.
        hang_up = asyncio.ensure_future(receive())
        self._working.add(work)
        try:
            await asyncio.wait((work, hang_up), return_when=asyncio.FIRST_COMPLETED)
            if work.cancelled():
                raise HTTPException(503, "The service is stopping.")
            if work.done():
                work.result()
        finally:
            self._working.discard(work)
            work.cancel()
            hang_up.cancel()


async def _refuse(refusal: HTTPException, unread: Receive | None, send: Send) -> None:
    """Sends a refusal at once, and then reads and discards the rest of the body.

    Otherwise a client that is still sending would get a connection reset and not the answer.
    """
    content = json.dumps({"detail": refusal.detail})
    response = Response(content, refusal.status_code, refusal.headers, "application/json")
    await send(
        {"type": "http.response.start", "status": refusal.status_code, "headers": response.raw_headers}
    )
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while unread and (await unread()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
