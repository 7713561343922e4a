"""Reads chat messages, as OpenAI's API and ShareGPT write them."""

from collections.abc import Mapping
from typing import Any

from graders.model.text import storable

_MODEL = ("assistant", "gpt", "model", "ai", "bot")
_USER = ("user", "human")
_SYSTEM = ("system", "developer")
_REASONING = ("reasoning_content", "reasoning", "thinking")


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_speaker, value))


def is_answered(value: Any) -> bool:
    return is_chat(value) and _speaker(value[-1]) in _MODEL


def answer_in(value: dict[str, Any]) -> str | None:
    """Returns the text of a model's message or of a Responses API object, and None for anything else."""
    if _is_response(value):
        return storable(replies_in(value))
    return storable(text_of(value)) if _speaker(value) in _MODEL else None


def role_of(message: dict[str, Any]) -> str:
    """Returns the speaker of a message, by OpenAI's names for the roles."""
    speaker = _speaker(message)
    return "assistant" if speaker in _MODEL else "user" if speaker in _USER else speaker


def reasoning_in(value: Mapping[str, Any]) -> str:
    """Returns the thinking that a message, a response or a row has apart from its answer."""
    parts = value.get("output") if _is_response(value) else value.get("content")
    thoughts = [value]
    for part in parts if isinstance(parts, list) else ():
        if isinstance(part, dict) and part.get("type") in ("reasoning", "thinking"):
            inner = part.get("content") or part.get("summary")
            pieces = [item for item in inner if isinstance(item, dict)] if isinstance(inner, list) else [part]
            thoughts += ({"reasoning": piece.get("text"), **piece} for piece in pieces)
    texts = (next((thought[name] for name in _REASONING if thought.get(name)), None) for thought in thoughts)
    return "\n\n".join(text for text in texts if isinstance(text, str))


def up_to_last_question(chat: list[Any]) -> list[Any]:
    """Returns a chat without the model's turns at its end."""
    ends = (number for number, message in enumerate(chat, 1) if _speaker(message) not in _MODEL)
    return chat[: max(ends, default=0)]


def replies_in(value: Any) -> Any:
    """Replaces a chat, or each chat in a list, by the model's last turn. Anything else stays as it is."""
    if _is_response(value):
        messages = (item for item in value["output"] if _speaker(item) in _MODEL)
        return "".join(map(text_of, list(messages)[-1:]))
    if choices := _choices(value):
        return [_text_of_choice(choice) for choice in choices]
    if isinstance(value, list) and value and all(map(_is_response, value)):
        return list(map(replies_in, value))
    if _speaker(value):
        value = [value]
    if isinstance(value, list) and value and all(map(is_chat, value)):
        return list(map(replies_in, value))
    if not is_chat(value):
        return value
    if _speaker(value[-1]) not in _MODEL:
        raise ValueError("does not end with a turn of the assistant")
    if all(_speaker(message) in _MODEL for message in value):
        return list(map(text_of, value))
    return text_of(value[-1])


def _is_response(value: Any) -> bool:
    """Says whether a value is an object of OpenAI's Responses API.

    Such an object keeps its reasoning in an item apart from its messages.
    """
    return isinstance(value, dict) and isinstance(value.get("output"), list) and not _speaker(value)


def _choices(value: Any) -> list[dict[str, Any]]:
    """Returns the choices in an answer of the Chat Completions or Completions API, and none for any other."""
    choices = value.get("choices") if isinstance(value, dict) else None
    if not (isinstance(choices, list) and all(isinstance(choice, dict) for choice in choices)):
        return []
    are_replies = all(_speaker(choice.get("message")) or "text" in choice for choice in choices)
    return choices if are_replies else []


def _text_of_choice(choice: dict[str, Any]) -> str:
    return text_of(choice["message"] if _speaker(choice.get("message")) else {"content": choice["text"]})


def endings_of(value: Any) -> list[str]:
    """Returns the `finish_reason` of each reply in a server's answer, or in a list of answers."""
    if choices := _choices(value):
        return [str(choice.get("finish_reason") or "") for choice in choices]
    if isinstance(value, list) and all(map(_is_response, value)):
        return [ending for response in value for ending in endings_of(response)]
    if not _is_response(value):
        return []
    details = value.get("incomplete_details")
    reason = str(details.get("reason") or "") if isinstance(details, dict) else ""
    return ["length" if reason == "max_output_tokens" else reason]


def up_to_last_answer(value: Any) -> Any:
    """Returns a chat without the turns, such as a tool's, that follow the model's last.

    A value that is not a chat is returned as it is.
    """
    if not is_chat(value):
        return value
    ends = (number for number, message in enumerate(value, 1) if _speaker(message) in _MODEL)
    return value[: max(ends, default=0)]


def prefill_in(prompt: Any) -> str:
    """Returns the start of the model's turn, if a chat ends with one for the model to continue."""
    return text_of(prompt[-1]) if is_answered(prompt) else ""


def question_in(value: Any) -> str:
    """Returns what the user has said in a chat."""
    turns = value if is_chat(value) else []
    return "\n\n".join(text_of(message) for message in turns if _speaker(message) in _USER)


def system_message_in(chat: list[Any]) -> str:
    """Returns the instructions that a chat gives the model apart from the user's turns."""
    return "\n\n".join(text_of(message) for message in chat if _speaker(message) in _SYSTEM)


def text_of(message: dict[str, Any]) -> str:
    """Returns a message's text. Parts of other kinds, such as reasoning or pictures, are left out."""
    content = message.get("content") or message.get("value") or ""
    parts = content if isinstance(content, list) else [content]
    return "".join(
        str(part.get("text") or "") if isinstance(part, dict) else str(part)
        for part in parts
        if not isinstance(part, dict) or part.get("type") in ("text", "output_text", "input_text", None)
    )


def _speaker(message: Any) -> str:
    return str(message.get("role") or message.get("from") or "").lower() if isinstance(message, dict) else ""
