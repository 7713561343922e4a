"""Telling an expected value that is written out from one that is computed, and changing it."""

import re
from collections import Counter
from collections.abc import Iterator

from graders.syntax.expressions import Expression
from graders.syntax.source import Edit

CONTAINERS = (
    r"(?i:new|std|vec(?:tor)?|(?:array|linked|mutable)?(?:list|seq|array)s?(?:of)?|aslist|of|c|from"
    r"|(?:hash|tree|unordered_)?(?:map|set)(?:of)?|dict(?:ionary)?|hash|(?:make_|value)?(?:tuple|pair)|with"
    r"|string|str|to_?(?:string|owned|vec|float|long|int)|into|some|ok|option(?:al)?|nullable|any|object"
    r"|interface|u?int(?:eger)?\d*+|long|float\d*+|double|bool(?:ean)?|char|rune|byte|[iuf]\d++|usize|json"
    r"|stringify|pytest|approx|create|true|false|null|nil|none|na)"
)
"""Matches the names with which languages write out plain data, such as `vec` and `List.of`."""
_WORD = re.compile(r"(?<![\w.#])[A-Za-z_]\w*+(?!\s*+(?::(?!:)|=(?![=>])))|(?<=\.)[A-Za-z_]\w*+")
_COMPUTES = re.compile(
    r"[*%&|^!$@?]|\.\.|==| [<>]=? |(?i:approx\([^()]{0,100},)|(?:stringify|String)\(new (?:Map|Set)"
)
_NAMES_OR_MAPS = re.compile(r"(?<!:):(?!:)|=|->")
"""Outside all brackets, these signs mark a named argument, a message or a function."""
_SCALAR = re.compile(r"(?<![\w.$])(?:\d[\w.]*+|(?i:true|false)\b)|#[tf]\b")
_QUOTED = re.compile(
    r"(?P<opening>[bLrfu@]?(?P<quote>[\"'`]))(?!(?P=quote){2})(?P<inside>.*)(?P=quote)", re.DOTALL
)
_OPPOSITES = {"true": "false", "True": "False", "TRUE": "FALSE", "#t": "#f"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


def words_in(value: Expression) -> list[str]:
    """Returns the names in a value, except for the keys of its records."""
    return _WORD.findall(value.masked)


def is_plain(value: Expression) -> bool:
    """Returns whether a value is written out with only literals and the language's own containers."""
    if value.is_interpolated or _COMPUTES.search(value.masked.replace("vec!", "").replace('&"', "")):
        return False
    if _NAMES_OR_MAPS.search(value.flat):
        return False
    is_variable = value.masked.isidentifier() and value.masked not in _OPPOSITES
    return not is_variable and all(re.fullmatch(CONTAINERS, word) for word in words_in(value))


def changes_of(value: Expression) -> list[Edit]:
    """Returns an edit for each literal in a value.

    Each makes the whole value differ, even if that is a set.
    """
    edits = sorted(_edits(value))
    texts = Counter(value.source.code[edit.start : edit.end] for edit in edits)
    return [
        edit
        for edit in edits
        if edit.text not in texts or texts[value.source.code[edit.start : edit.end]] == 1
    ]


def is_changed_beyond(value: Expression, tolerance: float) -> bool:
    """Returns whether an edit from `changes_of` surely moves a number by more than the tolerance.

    Such an edit moves a number by at least 1, and by at least a tenth of its size.
    """
    if "/" in value.masked:
        return (
            tolerance <= 1e-3
            and re.fullmatch(r"[(-]*+\d++\.\d*+ ?/ ?\d\d?(?:\.\d*+)?\)*+", value.masked) is not None
        )
    is_approximate = tolerance > 0 or "approx" in value.masked.lower()
    return not is_approximate or (tolerance <= 0.05 and not re.search(r"\d[eE]-", value.masked))


def _edits(value: Expression) -> Iterator[Edit]:
    for start, end in value.literals[:100]:
        if quoted := _QUOTED.fullmatch(value.source.code[start:end]):
            # A digit in front changes the text even if it is read as a number. A character literal must stay
            # one character long.
            inside = quoted["inside"]
            is_character = re.fullmatch(r"\\?.", inside) is not None
            changed = ("8" if inside == "7" else "7") if is_character else f"7{inside}"
            yield Edit(start, end, f"{quoted['opening']}{changed}{quoted['quote']}")
    for quoted in list(_SCALAR.finditer(value.masked))[:100]:
        if changed := _OPPOSITES.get(quoted[0]) or _other_number(quoted[0]):
            yield Edit(value.start + quoted.start(), value.start + quoted.end(), changed)


def _other_number(text: str) -> str:
    """Returns a different number of the same type, by changing the first digit.

    1 becomes 0, since `true` may equal any other number.
    """
    if re.fullmatch(r"0[xXbB][\da-fA-F]++", text):
        return text[:-1] + ("1" if text[-1] == "0" else "0")
    if not text[0].isdigit() or re.match(r"0[\dxXbBoO]", text):
        return ""
    if text[0] == "0":
        return f"1{text[1:]}"
    return f"2{text[1:]}" if re.match(r"1[\d_]", text) else f"{int(text[0]) - 1}{text[1:]}"
