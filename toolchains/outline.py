"""Finds the top-level declarations of code in the languages with braces, in linear time."""

import re
from dataclasses import dataclass

_COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*
      | /\*.*?(?:\*/|\Z)
      | \"\"\".*?(?:\"\"\"|\Z)
      | "(?>(?:\\.|[^"\\\n])*)"?
      | '(?:\\.[^'\n]{0,5}|[^'\\\n])'
    """,
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True)
class TopLevelItem:
    start: int
    end: int
    head: str
    """Its text up to the body, without comments, literals or anything in parentheses."""


def blank(text: str) -> str:
    """Replaces every character but the newlines with a space."""
    return re.sub(r"[^\n]", " ", text)


def mask(code: str) -> str:
    """Replaces comments and literals with spaces, so that every offset stays the same."""
    return _COMMENT_OR_LITERAL.sub(lambda match: blank(match[0]), code)


def starts_in_code(pattern: re.Pattern[str], code: str) -> bool:
    """Returns whether a match starts outside the comments and literals."""
    masked = mask(code)
    return any(not masked[match.start()].isspace() for match in pattern.finditer(code))


def declarations(code: str) -> list[TopLevelItem]:
    masked = mask(code)
    items: list[TopLevelItem] = []
    head: list[str] = []
    start = position = depth = 0
    for mark in re.finditer(r"[{}();]", masked):
        if depth == 0:
            head.append(masked[position : mark.start()])
            head.append("()" if mark[0] == "(" else "")
        position = mark.end()
        depth = max(0, depth + (mark[0] in "{(") - (mark[0] in "})"))
        if depth == 0 and mark[0] in "};":
            items.append(TopLevelItem(start, position, " ".join("".join(head).split())))
            start, head = position, []
    if rest := " ".join(masked[start:].split()):
        items.append(TopLevelItem(start, len(code), rest))
    return items
