"""The answer in a reply: what is left without the model's reasoning and its end-of-text token."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from os.path import commonprefix

_THINKING = re.compile(
    r"<(/?)(?:seed:)?think(?:ing)?>|\[(/?)THINK\]|◁(/?)think▷|<\|(?:begin|(end))_of_thought\|>"
)
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final ?(?:<\|constrain\|>\w*+)?<\|message\|>")
_REASONING_CHANNEL = re.compile(r"\s*+(?:<\|start\|>assistant)?<\|channel\|>analysis")
_BARE_CHANNELS = re.compile(r"analysis(?:(?![ \t]*+[=(.,:\[]).*?)assistantfinal", re.DOTALL)
"""Matches the reasoning channel as it looks when a server strips the special tokens from a reply."""
_CHANNEL_MARK = re.compile(r"<\|(?:start|channel|constrain)\|>\w*+ ?|<\|(?:message|end)\|>")
_END_OF_TEXT = re.compile(
    r"<\|(?:endoftext|end_of_text|im_end|eot_id|eom_id|end|EOT|return|end_of_turn|file_sep|fim_pad"
    r"|end_of_solution)\|>|<｜end▁of▁sentence｜>|<end_of_turn>|(?:</s>|<eos>)(?=\s{0,99}+(?:\Z|</?s>|<eos>|<pad>))"
)
_FENCE_LINE = re.compile(r"(?m)^ *+```++(\w?)")
_CONTEXT_CHARACTERS = 200
_MOST_TOKENS = 50


def answer_of(reply: str) -> str:
    return _up_to_end_token(_without_reasoning(reply))


def reasoning_of(reply: str) -> str:
    """Returns the model's reasoning in a reply, without the tags around it."""
    answer = _without_reasoning(reply)
    if len(answer) == len(reply):
        return ""
    # Prose may stand before the thinking, and is then part of the answer.
    before = len(commonprefix([reply, answer])) if not reply.endswith(answer) else 0  # noqa: RUF071
    thinking = reply[before : len(reply) - len(answer) + before]
    if _BARE_CHANNELS.match(reply):
        return thinking.removeprefix("analysis").removesuffix("assistantfinal").strip()
    return _CHANNEL_MARK.sub("", _THINKING.sub("", thinking)).strip()


def dropped(reply: str) -> str:
    """Returns a sentence on what `answer_of` leaves out of a reply, or "" if it leaves out nothing."""
    text = _without_reasoning(reply)
    end = len(_up_to_end_token(text))
    token = _END_OF_TEXT.match(text, end)
    parts = ["the model's reasoning"] if len(text) < len(reply) else []
    if token:
        parts.append(
            f"the token {token[0]}" + (" with what follows it" if text[token.end() :].strip() else "")
        )
    return f"Left out of the reply: {', and '.join(parts)}." if parts else ""


def _without_reasoning(text: str) -> str:
    if "<|channel|>" in text:
        if final := [
            marker for marker in _FINAL_CHANNEL.finditer(text) if not _is_quoted(text, marker.start())
        ]:
            return text[final[-1].end() :]
        if _REASONING_CHANNEL.match(text):
            return ""
    if bare := _BARE_CHANNELS.match(text):
        return text[bare.end() :]
    return _without_thinking(text)


def _without_thinking(text: str) -> str:
    """Removes the passages between thinking tags such as `<think>` and `</think>`.

    A closing tag may stand alone, because some chat templates put the opening tag in the prompt.
    """
    kept: list[str] = []
    position, thinking = 0, False
    fences = list(_FENCE_LINE.finditer(text))
    for tag in _THINKING.finditer(text):
        closes = any(tag.groups())
        if thinking:
            if closes:
                position, thinking = tag.end(), False
        elif _is_fenced(fences, position, tag.start()):
            continue
        elif closes and position == 0 and not _is_mention(text, tag):
            position = tag.end()
        elif not closes and _opens_thinking(text, tag, position):
            kept.append(text[position : tag.start()])
            thinking = True
    return "".join(kept) + ("" if thinking else text[position:])


def _opens_thinking(text: str, tag: re.Match[str], start: int) -> bool:
    """Returns whether an opening tag really starts a passage of thinking, and is not just mentioned.

    It does if it starts its line, or ends the line after a full sentence.
    """
    before = text[max(start, tag.start() - _CONTEXT_CHARACTERS) : tag.start()].rpartition("\n")[2].strip()
    return not before or (before.endswith((".", "!", "。")) and text.startswith("\n", tag.end()))


def _is_fenced(fences: Sequence[re.Match[str]], start: int, position: int) -> bool:
    """Returns whether a position is in a code block that opened after `start` and is closed later."""
    first, following = (bisect_left(fences, place, key=re.Match.start) for place in (start, position))
    return (following - first) % 2 == 1 and following < len(fences) and not fences[following][1]


def _is_mention(text: str, tag: re.Match[str]) -> bool:
    """Returns whether a tag stands in the middle of a sentence, or in a line of code."""
    after = text[tag.end() : tag.end() + _CONTEXT_CHARACTERS].partition("\n")[0].replace("```", "")
    is_in_sentence = text[tag.start() - 1 : tag.start()] == " " and re.match(r" [a-z]|[.,]", after)
    return bool(is_in_sentence or re.search(r"""["`/]|'(?![a-z])""", after))


def _up_to_end_token(text: str) -> str:
    tokens = islice(_END_OF_TEXT.finditer(text), _MOST_TOKENS)
    return text[: next((token.start() for token in tokens if _ends_reply(text, token)), None)]


def _ends_reply(text: str, token: re.Match[str]) -> bool:
    """Returns whether an end-of-text token really ends the reply.

    Code or prose may mention such a token and then go on.
    """
    rest = text[token.end() : token.end() + 200]
    if not rest.strip() and len(rest) < 200:
        return not _is_quoted(text, token.start())
    is_in_long_string = any(text.count(quotes, 0, token.start()) % 2 for quotes in ('"""', "'''"))
    return not (is_in_long_string or _is_quoted(text, token.start()) or rest.startswith((" ", ".", ",")))


def _is_quoted(text: str, position: int) -> bool:
    """Returns whether a position is inside quotes, as far as its own line shows."""
    before = text[max(0, position - _CONTEXT_CHARACTERS) : position].rpartition("\n")[2].replace("```", "")
    after = text[position : position + 200].partition("\n")[0]
    return any(before.count(quote) % 2 and quote in after for quote in "\"'`")
