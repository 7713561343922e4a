"""Sends any number of samples to a service, in requests of a size that it accepts."""

import json
import logging
import random
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from http import HTTPStatus
from typing import Any

from codeeval.client.encoding import encode
from codeeval.client.endpoint import Endpoint
from codeeval.client.errors import GraderError, UnavailableError
from codeeval.client.result import Result

_MOST_SAMPLES, _MOST_BYTES = 256, 16 << 20
"""The most samples, and the most bytes, that one request holds."""
_REQUESTS_AT_ONCE = 4
_PATIENCE_SECONDS = 3600
"""How long to wait for room in a full queue."""


class Batch:
    """The samples of one call. Each of `width` threads calls `work`, and any thread may `abort` them."""

    def __init__(
        self, endpoint: Callable[[], Endpoint], samples: Sequence[bytes], settings: Mapping[str, Any]
    ) -> None:
        self._endpoint, self._samples = endpoint, samples
        self._opening = encode({**settings, "samples": []}).removesuffix(b"]}")
        self._waiting = deque(_parts(samples))
        self.width = min(_REQUESTS_AT_ONCE, len(self._waiting))
        self._results: dict[int, Result] = {}
        self._sockets: set[socket.socket] = set()
        self._aborted = threading.Event()

    @property
    def results(self) -> list[Result]:
        return [self._results[number] for number in range(len(self._samples))]

    def work(self) -> None:
        while not self._aborted.is_set():
            try:
                part = self._waiting.popleft()
            except IndexError:
                return
            self._grade(part)

    def abort(self) -> None:
        """Hangs up, so that the service stops what it is running for us."""
        self._aborted.set()
        for open_socket in self._sockets.copy():
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def _grade(self, part: range) -> None:
        endpoint = self._endpoint()
        body = self._opening + b",".join(self._samples[part.start : part.stop]) + b"]}"
        status, answer = self._post_when_there_is_room(endpoint, body)
        if status == HTTPStatus.OK and len(answer.get("verdicts", ())) == len(part):
            self._results.update(zip(part, map(Result.of, answer["verdicts"]), strict=True))
            if failure := answer.get("record_error"):
                logging.getLogger("codeeval").warning("Verdicts were not recorded: %s", failure)
        elif status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE and len(part) > 1:
            self._waiting.extendleft((part[len(part) // 2 :], part[: len(part) // 2]))
        elif status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            message = _error_message(answer)
            self._results[part[0]] = Result(
                "ungraded", "machine", "ungraded", "sample too large", "", message
            )
        else:
            is_temporary = (
                status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
            )
            kind = UnavailableError if is_temporary else GraderError
            raise kind(f"{endpoint} answers {status}: {_error_message(answer)}")

    def _post_when_there_is_room(self, endpoint: Endpoint, body: bytes) -> tuple[int, dict[str, Any]]:
        deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.05
        while True:
            status, answer = self._post(endpoint, body)
            if status != HTTPStatus.TOO_MANY_REQUESTS or time.monotonic() > deadline:
                return status, answer
            self._aborted.wait(pause * random.uniform(0.5, 1.5))
            pause = min(2 * pause, 2)

    def _post(self, endpoint: Endpoint, body: bytes) -> tuple[int, dict[str, Any]]:
        # This is imported here, since it takes as long as all our other imports.
        from http.client import HTTPException

        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {endpoint.token}".strip()}
        try:
            with closing(endpoint.connect()) as connection:
                self._sockets.add(open_socket := connection.sock)
                try:
                    if self._aborted.is_set():
                        raise ConnectionAbortedError
                    connection.request("POST", f"{endpoint.prefix}/v1/grade", body, headers)
                    response = connection.getresponse()
                    return response.status, _parsed(response.read())
                finally:
                    self._sockets.discard(open_socket)
        except (OSError, HTTPException) as error:
            raise UnavailableError(f"{endpoint} does not answer: {error}") from error


def _parts(samples: Sequence[bytes]) -> Iterator[range]:
    start = size = 0
    for number, sample in enumerate(samples):
        if number > start and (number - start == _MOST_SAMPLES or size + len(sample) > _MOST_BYTES):
            yield range(start, number)
            start, size = number, 0
        size += len(sample)
    if samples:
        yield range(start, len(samples))


def _parsed(content: bytes) -> dict[str, Any]:
    """Parses a response. One that is not a JSON object, such as a proxy's, is returned as its `detail`."""
    with suppress(ValueError):
        if isinstance(answer := json.loads(content), dict):
            return answer
    return {"detail": content[:200].decode(errors="replace")}


def _error_message(answer: Mapping[str, Any]) -> str:
    detail = answer.get("detail", "no verdicts")
    if isinstance(detail, list):
        return "; ".join(f"{'.'.join(map(str, mistake['loc'][1:]))}: {mistake['msg']}" for mistake in detail)
    return str(detail)
