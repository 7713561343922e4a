"""Turns the literals in code or in a test into words that are the same in every language.

`[1, 2.0]`, `vec![1, 2]`, `"1 2\\n"` and `{1L, 2L}` are all the words `1` and `2`. Signs are left out, since a
minus may as well be an operator.
"""

import re
from bisect import bisect_left
from typing import NamedTuple

from graders.syntax.outline import Span
from graders.syntax.source import Source

Words = tuple[str, ...]

ESCAPED_SPACE = re.compile(r"\\[nrt]")
_DIGITS = r"[0-9][0-9_]*+(?:\.[0-9]++)?"
_NUMBER = re.compile(rf"[-+]?({_DIGITS})")
_SCALAR = re.compile(
    rf"(?<![\w.$])(?:(?P<digits>{_DIGITS})\w*+|(?P<constant>(?i:true|false|null|none|nil))\b)"
    r"|(?P<subscript>(?<=[\w\]])\[[0-9]++\])"
)
_WORD = re.compile(r"""[^\s,\[\](){}"'\\]++""")
_QUOTED = re.compile(r"""[\w@$#]{0,3}(?P<quote>"{3}|'{3}|["'`])(?P<inside>.*)(?P=quote)#*+""", re.DOTALL)


class Literal(NamedTuple):
    start: int
    end: int
    words: Words


def literals_in(source: Source, start: int, end: int) -> list[Literal]:
    """Lists the numbers, booleans, nulls and strings in a span of code.

    An index such as `a[0]` is skipped.
    """
    literals = [
        Literal(*match.span(), (_normalised(match["digits"] or match["constant"]),))
        for match in _SCALAR.finditer(source.masked, start, end)
        if not match["subscript"]
    ]
    first, last = (bisect_left(source.literals, Span(place, 0)) for place in (start, end))
    for span in source.literals[first:last]:
        quoted = _QUOTED.fullmatch(text := source.text(span))
        if words := words_of_text(ESCAPED_SPACE.sub(" ", quoted["inside"] if quoted else text)):
            literals.append(Literal(*span, words))
    return sorted(literals)


def words_of_text(text: str) -> Words:
    """Splits a text at spaces, commas, brackets and quotes. A text of only brackets stays one word."""
    return tuple(map(_normalised, _WORD.findall(text) or text.split()))


def words_of_value(value: object) -> Words:
    """Returns the words of a value that has been read from JSON. Keys with a `$` only name a type."""
    if isinstance(value, dict):
        value = [item if key.startswith("$") else [key, item] for key, item in value.items()]
    if isinstance(value, list):
        return tuple(word for item in value for word in words_of_value(item))
    return words_of_text(str(value))


def _normalised(word: str) -> str:
    if number := _NUMBER.fullmatch(word):
        digits = number[1].replace("_", "")
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    lower = word.lower()
    return "null" if lower in ("none", "nil") else lower
