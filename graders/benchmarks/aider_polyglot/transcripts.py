"""Reads the replies in Aider's chat history.

The user's lines start with `#### `, and the tool's messages with `> `. Both end in two spaces. A reply has no
mark, and neither have the later lines of a long message, which may quote the reply's edits.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

_SESSION = re.compile(r"^# aider chat started at .*\n", re.MULTILINE)
_USER = re.compile(r"(?:^####(?: .*)?\n)+", re.MULTILINE)
_REQUEST = re.compile(r"^#### #### *$", re.MULTILINE)
"""The line that the benchmark puts before its own request. It tells a new try from a heading in a reply."""
_PLAN = re.compile(r"\n*(?:#### .* \n)+")
"""An architect's plan. Aider passes it on to the editor model as if the user had written it."""
_TOKEN_REPORT = re.compile(r"^> (?:Tokens: |\d+ prompt tokens).*\n(?:Cost: .*\n)?", re.MULTILINE)
_MESSAGE_START = re.compile(r"(?<=\n\n)> .*  $", re.MULTILINE)
_MESSAGE_END = re.compile(r"\S  \n(?=\n|>|```|####|\Z)")
_REASONING = re.compile(r"\A<(thinking-content-\w+)>.*?</\1>", re.DOTALL)
_EDITED = ("> Applied edit to ", "> The LLM did not conform to the edit format")


@dataclass
class Round:
    """One reply within a try. Aider asks again after a malformed edit or a lint error."""

    text: str
    has_edits: bool = False
    """Whether Aider found any edits in the reply."""


@dataclass
class RecordedTry:
    rounds: list[Round] = field(default_factory=list)
    error: str = ""
    """The tool's last message before any reply. If there is no reply, it says why."""

    @property
    def replies(self) -> list[str]:
        """Returns the last reply, after the earlier ones that had edits. An architect's plan has none."""
        return [turn.text for turn in self.rounds if turn.has_edits or turn is self.rounds[-1]]


def tries_in(history: str) -> list[RecordedTry]:
    """Returns the last session's tries. Aider starts an interrupted exercise again from its stubs."""
    session = _SESSION.split(history.replace("\r\n", "\n"))[-1] + "\n"
    turns = list(_USER.finditer(session))
    turns = [turn for turn in turns if _REQUEST.search(turn[0])] or turns
    ends = [*(turn.start() for turn in turns[1:]), len(session)]
    return [_try_in(session[turn.end() : end]) for turn, end in zip(turns, ends, strict=False)]


def _try_in(text: str) -> RecordedTry:
    recorded, position = RecordedTry(), 0
    reports, ends = _TOKEN_REPORT.finditer(text), [end.end() for end in _MESSAGE_END.finditer(text)]
    while position < len(text) and not text.startswith("```", position):  # there the tests' output begins
        if turn := _PLAN.match(text, position):
            position = turn.end()
        elif text.startswith(">", position):
            end = _end_of_message(text, position, ends)
            if recorded.rounds:
                recorded.rounds[-1].has_edits |= text.startswith(_EDITED, position)
            else:
                recorded.error = text[position:end].removeprefix(">").strip()
            position = end
        else:
            report = next((candidate for candidate in reports if candidate.start() >= position), None)
            message = report or _MESSAGE_START.search(text, position)
            end = message.start() if message else len(text)
            if reply := _REASONING.sub("", text[position:end].strip()).strip():
                recorded.rounds.append(Round(reply))
            position = report.end() if report else end
    return recorded


def _end_of_message(text: str, start: int, ends: Sequence[int]) -> int:
    """Returns the position where the user's message ends.

    A text editor may have stripped the spaces from the ends of the lines. The message is then assumed to be
    one line long.
    """
    line_end = text.index("\n", start) + 1
    later = bisect_left(ends, line_end)
    return line_end if text.endswith("  \n", start, line_end) or later == len(ends) else ends[later]
