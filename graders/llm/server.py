"""Sends requests to an OpenAI-compatible server, at the pace that it allows."""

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

from graders.files import limits
from graders.llm import adaptations, responses
from graders.llm.adaptations import Adaptation
from graders.llm.responses import Response
from graders.llm.settings import KEY_VARIABLE, Generation
from graders.model.finish import Finish
from graders.model.text import one_line

_TRIES, _TRIES_WHEN_LIMITED = 4, 12
_LONGEST_BACK_OFF, _LONGEST_WAIT = 60, 3600
_HOPELESS = re.compile(
    r"(?i)insufficient_quota|\bapi.?key\b|\b(?:unknown|invalid|no such) model|\bpinned to\b"
    r"|\bmodel\b.{0,200}(?:not.found|not exist|not available)|not a valid model"
)
_ABOUT_THE_PROMPT = re.compile(
    r"(?i)(?:input|prompt) was flagged|requires moderation|content_filter|content_policy_violation"
    r"|invalid_prompt|request too large|data_?inspection_?failed|content exists risk"
    r"|content (?:management )?policy|(?:inappropriate|sensitive|prohibited)[ _]content"
)
_NO_SUFFIX = re.compile(r"(?i)suffix.{0,40}not.{0,20}supported|(?:unsupported|unrecognized).{0,40}suffix")
_HARMLESS_PROMPT, _PROBE_TOKENS = "Say OK.", 16


class RequestError(Exception):
    """One request has failed, but others may still succeed."""


class PromptRefusedError(RequestError):
    """The server refuses this prompt, which says nothing about any other."""


class RefusedError(Exception):
    """No request will work until the user has acted."""


class ModelServer:
    """A client for one server, which paces requests, retries them and adapts refused parameters."""

    def __init__(self, settings: Generation, key_variable: str = KEY_VARIABLE) -> None:
        self.settings, self._key_variable = settings, key_variable
        self._key = os.environ.get(key_variable, "").strip()
        # The client's own retries are off. With them, each request would back off alone while the others kept
        # the server busy.
        self._client = openai.AsyncOpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",
            timeout=settings.request_timeout,
            max_retries=0,
        )
        self._next_turn = 0.0
        self.adaptations: list[Adaptation] = []
        """The adaptations that the server's complaints have called for so far."""

    async def ask(self, body: dict[str, Any]) -> Response:
        tries = 0
        while True:
            await self._turn()
            used = self._adaptations_for(body)
            try:
                choices = await self._post(adaptations.applied(used, body))
                return replace(self._checked(choices), adaptations=used)
            except (openai.APIError, RequestError, ValueError) as error:
                if not self._adapt(error, body, used):
                    tries += 1
                    await self._recover(error, body, tries)

    async def _turn(self) -> None:
        while (wait := self._next_turn - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._next_turn = time.monotonic() + (60 / self.settings.rpm if self.settings.rpm else 0)

    async def _post(self, body: dict[str, Any]) -> Response:
        try:
            response = await self._client.post(self.settings.endpoint, body=body, cast_to=object)
        except openai.BadRequestError as error:
            if choices := responses.of_error(error.body):
                return choices[0]
            raise
        if not (choices := responses.of_openai(response)):
            raise RequestError(f"The server sent no reply: {responses.complaint(response)}")
        return choices[0]

    def _checked(self, answer: Response) -> Response:
        if answer.finish is Finish.FAILED:
            raise RequestError(f"The server broke off its reply: {answer.finish_reason}.")
        if len(answer.text) > limits.TEXT_CHARACTERS:
            raise RequestError(f"The reply is longer than {limits.TEXT_CHARACTERS:,} characters.")
        return replace(
            answer, text=self._without_key(answer.text), reasoning=self._without_key(answer.reasoning)
        )

    def _adaptations_for(self, body: dict[str, Any]) -> tuple[Adaptation, ...]:
        place = self.settings.base_url, body.get("model")
        return tuple(
            adaptation for adaptation in self.adaptations if (adaptation.base_url, adaptation.model) == place
        )

    def _adapt(self, error: Exception, body: dict[str, Any], used: tuple[Adaptation, ...]) -> bool:
        """Learns from a complaint about a parameter, and returns whether the next try will differ."""
        if not isinstance(error, openai.APIStatusError):
            return False
        provider_said = responses.field_at(error.body, "metadata", "raw")  # as OpenRouter passes it on
        complaint = responses.complaint(provider_said or error.body)
        place, wanted = (self.settings.base_url, body.get("model", "")), None
        if isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
            wanted = adaptations.asked_for(complaint, *place)
        # A judge's schema is only an aid, but one that the user has given must be sent.
        if wanted is None and "response_format" not in self.settings.extra:
            wanted = adaptations.without_schema(complaint, *place)
        if wanted is None or wanted in used or wanted.parameter not in body:
            return False
        if wanted not in self.adaptations:
            self.adaptations.append(wanted)
        return True

    async def _recover(self, error: Exception, body: dict[str, Any], tries: int) -> None:
        """Waits until a failed request may be tried again, or raises if trying again is of no use."""
        status, wait = 0, min(_LONGEST_BACK_OFF, 2**tries * random.uniform(0.2, 0.3))
        message = one_line(self._without_key(self._described(error)), 500)
        if isinstance(error, openai.APIStatusError):
            status = error.status_code
            wait = _retry_after(error.response.headers.get("retry-after", ""), wait)
            await self._raise_if_final(error, body, message)
        elif _ABOUT_THE_PROMPT.search(message):  # an error in a body that came with the status 200
            raise PromptRefusedError(message)
        if wait > _LONGEST_WAIT or tries >= _TRIES_WHEN_LIMITED:
            raise RefusedError(message)
        if status == 429:
            self._next_turn = max(self._next_turn, time.monotonic() + wait)
        elif tries >= _TRIES:
            raise (RefusedError if type(error) is openai.APIConnectionError else RequestError)(message)
        else:
            await asyncio.sleep(wait)

    async def _raise_if_final(self, error: openai.APIStatusError, body: dict[str, Any], message: str) -> None:
        """Raises if sending the same request again would only get the same error."""
        status = error.status_code
        if status < 500 and _ABOUT_THE_PROMPT.search(f"{error.code} {message}"):
            raise PromptRefusedError(message)
        if status < 500 and "suffix" in body and _NO_SUFFIX.search(message):
            raise RefusedError(f"{message} Put the model's own tokens for a gap into the template `infill`.")
        if status == 403:
            raise await self._explain_forbidden(body, message)
        if status == 401 and not self._key:
            raise RefusedError(f"{message} Is {self._key_variable} set?")
        # A rate limit's message may well mention the key or the model.
        words = str(error.code) if status == 429 else f"{error.code} {message}"
        if status in (401, 402, 404, 405) or _HOPELESS.search(words):
            raise RefusedError(message)
        if status < 500 and status not in (408, 409, 429):
            raise RequestError(message)

    async def _explain_forbidden(self, body: dict[str, Any], message: str) -> Exception:
        """Sends a harmless prompt, to tell whether a 403 is about the key or about the request's prompt."""
        turn = {"role": "user", "content": _HARMLESS_PROMPT}
        harmless = {"messages": [turn], "prompt": _HARMLESS_PROMPT, "max_tokens": _PROBE_TOKENS}
        probe = {name: harmless.get(name, value) for name, value in body.items()}
        await self._turn()
        try:
            await self._post(adaptations.applied(self._adaptations_for(body), probe))
        except (openai.PermissionDeniedError, openai.AuthenticationError):
            return RefusedError(message)
        except (openai.APIError, RequestError, ValueError):
            return RequestError(message)
        return PromptRefusedError(message)

    def _described(self, error: Exception) -> str:
        if isinstance(error, RequestError):
            return str(error)
        if isinstance(error, openai.APIStatusError):
            return (
                f"The server answered {error.status_code}: {responses.complaint(error.body) or error.message}"
            )
        if isinstance(error, openai.APITimeoutError):
            return f"The server did not answer within {self.settings.request_timeout:g} s."
        if isinstance(error, openai.APIConnectionError):
            return f"{self.settings.base_url} cannot be reached: {error.__cause__ or error}"
        return f"The server's answer cannot be read: {error}"

    def _without_key(self, text: str) -> str:
        """Hides the API key in a text.

        A short key is left alone: local servers are given placeholders, such as EMPTY, that may occur in
        code.
        """
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _retry_after(header: str, otherwise: float) -> float:
    with suppress(ValueError):
        return float(header)
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return otherwise
