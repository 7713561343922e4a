"""Reads a model's answer from the JSON of a response."""

from dataclasses import dataclass, replace
from typing import Any

from graders.files import limits
from graders.llm.adaptations import Adaptation
from graders.model.finish import Finish
from graders.model.text import storable

_LIMIT_REACHED = "max_tokens or model output limit was reached"


@dataclass(frozen=True)
class Response:
    text: str
    finish_reason: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    model: str = ""
    reasoning: str = ""
    adaptations: tuple[Adaptation, ...] = ()
    """The changes that were made to the request before the server accepted it."""

    @property
    def finish(self) -> Finish:
        return Finish.of(self.finish_reason)


def field_at(value: Any, *path: str) -> Any:
    """Returns the value at a path of keys in nested dicts, or None if there is no such path."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def of_openai(body: Any) -> list[Response]:
    """Returns a response for each choice in an OpenAI body.

    A choice without a text is an empty reply if it says why it ended, and otherwise no reply at all.
    """
    choices = field_at(body, "choices")
    return [
        replace(answer, reasoning=_reasoning(field_at(choice, "message")))
        for choice in (choices if isinstance(choices, list) else ())
        if (answer := _of_choice(body, choice)) and (answer.text or answer.finish_reason)
    ]


def of_anthropic(message: Any) -> list[Response]:
    content = field_at(message, "content")
    if not isinstance(content, list):
        return []
    return [
        replace(_answer(message, content, field_at(message, "stop_reason")), reasoning=_reasoning(message))
    ]


def of_error(body: Any) -> list[Response]:
    """Returns an empty, cut-off reply for the error by which OpenAI says that reasoning took every token."""
    return [Response("", "length")] if _LIMIT_REACHED in complaint(body) else []


def complaint(body: Any) -> str:
    """Extracts the message from an error body, however the server has nested it."""
    while isinstance(body, dict) and (
        inner := body.get("error") or body.get("message") or body.get("detail")
    ):
        body = inner
    return storable(str(body or ""))


def _of_choice(body: Any, choice: Any) -> Response | None:
    content = field_at(choice, "message", "content") or field_at(choice, "text")
    if field_at(choice, "error") or field_at(body, "error"):
        return _answer(body, content, "error")
    if refusal := field_at(choice, "message", "refusal"):
        return _answer(body, content or refusal, "refusal")
    # A router such as OpenRouter passes the provider's own reason on beside the one that it maps it to.
    for name in ("finish_reason", "native_finish_reason"):
        if Finish.of(str(reason := field_at(choice, name))) is not Finish.COMPLETE:
            return _answer(body, content, reason)
    if isinstance(field_at(choice, "message"), dict) or isinstance(field_at(choice, "text"), str):
        return _answer(body, content, field_at(choice, "finish_reason"))
    return None


def _reasoning(message: Any) -> str:
    """Finds the model's thinking, which is a field of the message or some parts of its content."""
    content = field_at(message, "content")
    parts = [field_at(part, "thinking") for part in (content if isinstance(content, list) else ())]
    pieces = (piece for part in parts for piece in (part if isinstance(part, list) else [part]))
    texts = [field_at(message, "reasoning_content") or field_at(message, "reasoning")]
    texts += [field_at(piece, "text") or piece for piece in pieces]
    return storable("\n".join(text for text in texts if isinstance(text, str)))[: limits.TEXT_CHARACTERS]


def _answer(whole: Any, content: Any, finish_reason: Any) -> Response:
    def tokens(*names: str) -> int:
        counts = (field_at(whole, "usage", name) for name in names)
        return next((count for count in counts if isinstance(count, int) and 0 <= count < 1 << 31), 0)

    if isinstance(content, list):
        content = "".join(
            str(field_at(part, "text") or "") for part in content if field_at(part, "type") == "text"
        )
    text, reason, model = (
        storable(str(value or "")) for value in (content, finish_reason, field_at(whole, "model"))
    )
    counts = tokens("prompt_tokens", "input_tokens"), tokens("completion_tokens", "output_tokens")
    return Response(text, reason[:100], *counts, model)
