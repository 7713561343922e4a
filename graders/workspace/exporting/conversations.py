"""Turns a sample into a conversation: what the model was told, what it thought, and what it answered."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from graders.files import chats, dialects, documents, literals
from graders.files.entries import CHAT_FIELDS, Entry
from graders.files.imported_rows import unpacked
from graders.model.text import storable
from graders.replies.answer import answer_of, reasoning_of
from store.ordered_cases import CaseWithRows

Message = dict[str, Any]

_SYSTEM_COLUMNS = ("system", "system_prompt", "system_message")
_TOOL_FIELDS = ("tool_calls", "tool_call_id", "name")
_DEEPEST = 3


class Conversation(NamedTuple):
    prompt: list[Message]
    """The turns before the reply. There are none if the question is not known."""
    reasoning: str
    answer: str

    def reply(self, *, with_reasoning: bool) -> Message:
        return _turn("assistant", self.answer, self.reasoning if with_reasoning else "")


def conversation_of(
    sample: CaseWithRows, fetch: Callable[[str], str], *, with_reasoning: bool
) -> Conversation:
    """Builds a sample's conversation.

    The prompt is the one that was sent to the model, or else the chat in the sample's row, or else the chat
    in its problem's row.
    """
    case, reply_row, problem_row = sample
    reply, provenance = case.reply, case.reply.provenance
    fields = (
        _fields(unpacked(reply_row, fetch, prompt=reply.prompt, reply=reply.text).columns)
        if reply_row
        else {}
    )
    question = reply.prompt or _question_in(fields)
    turns, separate_reasoning = _chat_in_row(fields, question, reply.text)
    if not separate_reasoning and reply_row and reply_row.rollouts is None:
        separate_reasoning = chats.reasoning_in(fields)
    reasoning = (
        (provenance.reasoning if provenance else "")
        or storable(separate_reasoning)
        or reasoning_of(reply.text)
    )
    system = _system_in(fields)
    if provenance and provenance.prompt:
        system, turns = provenance.system, [{"role": "user", "content": provenance.prompt}]
    elif not turns and problem_row and case.problem and question in ("", case.problem.prompt):
        shared = _fields(unpacked(problem_row, fetch, prompt=case.problem.prompt).columns)
        system, (turns, _) = system or _system_in(shared), _chat_in_row(shared, case.problem.prompt, None)
    if not turns and (asked := question if question != reply.prompt else case.prompt).strip():
        turns = [{"role": "user", "content": asked}]
    prompt = [_message(turn, with_reasoning=with_reasoning) for turn in turns]
    if system and prompt and prompt[0]["role"] != "system":
        prompt.insert(0, _turn("system", system))
    answer = answer_of(reply.text)
    # Indentation stays, since a reply may continue the prompt's code.
    return Conversation(prompt, reasoning, answer if answer == reply.text else answer.lstrip("\r\n"))


def _fields(written: Mapping[str, Any]) -> Mapping[str, Any]:
    """Returns a row's fields as the import saw them, with a trainer's columns under their usual names."""
    fields = documents.normalised(written)
    return {**fields, **next(dialects.usual_rows(fields))}


def _question_in(fields: Mapping[str, Any]) -> str:
    """Returns the question in a row's prompt or chat. A built-in benchmark's reader does not store it."""
    for name in ("prompt", *CHAT_FIELDS):
        if chats.is_chat(value := Entry(0, dict(fields)).data(name)):
            return storable(chats.question_in(value))
    return storable(value) if isinstance(value := fields.get("prompt"), str) else ""


def _system_in(fields: Mapping[str, Any]) -> str:
    return next((text for name in _SYSTEM_COLUMNS if isinstance(text := fields.get(name), str)), "")


def _chat_in_row(fields: Mapping[str, Any], question: str, reply: str | None) -> tuple[list[Message], str]:
    """Returns the turns of a row's chat that come before a reply, and any reasoning stored beside the reply.

    The chat is the one that ends with the reply, or else the one in which the user has asked the question.
    """
    before: list[Message] = []
    asking: list[Message] = []
    reasoning = ""
    for value in _values_in(fields, _DEEPEST):
        if isinstance(value, dict):
            if not reasoning and reply is not None and chats.answer_in(value) == reply:
                reasoning = chats.reasoning_in(value)
        elif chats.is_chat(value) and (turns := chats.up_to_last_question(value)):
            if chats.is_answered(value) and chats.answer_in(value[-1]) == reply:
                before = before or value[:-1]
            elif question and storable(chats.question_in(value)) == question:
                asking = asking or turns
    if before and chats.role_of(before[0]) == "assistant":
        # This is a completion of several turns, whose prompt is stored separately.
        before = [*(asking or [{"role": "user", "content": question}]), *before]
    return before or asking, reasoning


def _values_in(value: Any, depth: int) -> Iterator[Any]:
    """Yields the lists and objects in a row, including those that a cell holds as text."""
    if isinstance(value, str) and ("role" in value[:200] or "from" in value[:200]):
        value = literals.parsed(value)
    if isinstance(value, dict | list):
        yield value
        for item in (value.values() if isinstance(value, dict) else value) if depth else ():
            yield from _values_in(item, depth - 1)


def _message(turn: Message, *, with_reasoning: bool) -> Message:
    role, text = chats.role_of(turn), chats.text_of(turn)
    reasoning = chats.reasoning_in(turn) if with_reasoning and role == "assistant" else ""
    if role == "assistant" and not with_reasoning and reasoning_of(text):
        text = answer_of(text).lstrip("\r\n")
    return _turn(role, text, reasoning) | {name: turn[name] for name in _TOOL_FIELDS if turn.get(name)}


def _turn(role: str, text: str, reasoning: str = "") -> Message:
    thought = f"<think>\n{reasoning.strip()}\n</think>\n\n" if reasoning.strip() else ""
    return {"role": role, "content": storable(thought + text)}
