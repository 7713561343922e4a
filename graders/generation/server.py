"""Asking an OpenAI-compatible server, at the pace that it allows."""

import asyncio
import os
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from graders.generation import answers
from graders.generation.answers import Answer
from graders.generation.settings import KEY_VARIABLE, Generation
from graders.importing import limits
from graders.text import one_line

_TRIES, _TRIES_WHEN_LIMITED = 4, 12
_LONGEST_BACK_OFF, _LONGEST_WAIT = 60, 3600
_HOPELESS = re.compile(
    r"(?i)insufficient_quota|\bapi.?key\b|\b(?:unknown|invalid|no such) model|\bpinned to\b"
    r"|\bmodel\b.{0,200}(?:not.found|not exist|not available)|not a valid model"
)


class RequestError(Exception):
    """This request failed. Others may not."""


class RefusedError(Exception):
    """No request will work until the user has acted."""


class Server:
    def __init__(self, settings: Generation, key_variable: str = KEY_VARIABLE) -> None:
        self.settings, self._key_variable = settings, key_variable
        self._key = os.environ.get(key_variable, "").strip()
        # Its own retries would have each request back off alone, while the others press on.
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            timeout=settings.request_timeout,
            max_retries=0,
        )
        self._next_turn = 0.0

    async def ask(self, body: dict[str, Any]) -> Answer:
        tries = 0
        while True:
            await self._turn()
            try:
                return self._answer(
                    await self._client.post(self.settings.endpoint, body=body, cast_to=object)
                )
            except (openai.APIError, RequestError, ValueError) as error:
                tries += 1
                await self._recover(error, tries)

    async def _turn(self) -> None:
        while (wait := self._next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next_turn = time.monotonic() + (60 / self.settings.rpm if self.settings.rpm else 0)

    def _answer(self, body: object) -> Answer:
        if not (found := answers.of_openai(body)):
            raise RequestError(f"The server sent no reply: {answers.complaint(body)}")
        if len(found[0].text) > limits.TEXT_CHARACTERS:
            raise RequestError(f"The reply is longer than {limits.TEXT_CHARACTERS:,} characters.")
        return replace(found[0], text=self._without_key(found[0].text))

    async def _recover(self, error: Exception, tries: int) -> None:
        """Returns when it is time to try again, and raises where that is no use."""
        status, wait = 0, min(_LONGEST_BACK_OFF, 2**tries * random.uniform(0.2, 0.3))
        said = (
            str(error) if isinstance(error, RequestError) else f"The server's answer cannot be read: {error}"
        )
        if isinstance(error, openai.APIStatusError):
            status, wait = (
                error.status_code,
                _retry_after(error.response.headers.get("retry-after", ""), wait),
            )
            said = f"The server answered {status}: {answers.complaint(error.body) or error.message}"
        elif isinstance(error, openai.APITimeoutError):
            said = f"The server did not answer within {self.settings.request_timeout:g} s."
        elif isinstance(error, openai.APIConnectionError):
            said = f"{self.settings.base_url} cannot be reached: {error.__cause__ or error}"
        said = one_line(self._without_key(said), 500)
        hopeless = status in (401, 402, 403, 404, 405) or (
            status and _HOPELESS.search(f"{getattr(error, 'code', '')} {said * (status != 429)}")
        )
        if hopeless or wait > _LONGEST_WAIT or tries >= _TRIES_WHEN_LIMITED:
            raise RefusedError(said + f" Is {self._key_variable} set?" * (status == 401 and not self._key))
        if status == 429:
            self._next_turn = max(self._next_turn, time.monotonic() + wait)
        elif 400 <= status < 500 and status not in (408, 409):
            raise RequestError(said)
        elif tries >= _TRIES:
            raise (RefusedError if type(error) is openai.APIConnectionError else RequestError)(said)
        else:
            await asyncio.sleep(wait)

    def _without_key(self, text: str) -> str:
        """Local servers are given placeholders, such as EMPTY, that may well occur in code."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _retry_after(header: str, otherwise: float) -> float:
    with suppress(ValueError):
        return float(header)
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return otherwise
