"""Fitting similar names into a narrow column, by cutting what they share."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from graders.model.text import one_line
from tui import look

_PIECE = re.compile(r"(?:[0-9][0-9.]*[A-Za-z]?(?![A-Za-z])|[^\W\d_]+|.)[-_/ :]*")


def fit(names: Iterable[str], width: int) -> dict[str, str]:
    """Returns each name as it is shown in a width. A name is cut only if it or one like it is too long.

    For example, `qwen2.5-coder-7b-instruct` beside `qwen2.5-coder-32b-instruct` becomes `…coder-7b…`.
    """
    pieces = {name: _PIECE.findall(one_line(name)) for name in names}
    families: defaultdict[str, list[str]] = defaultdict(list)
    for name, name_pieces in pieces.items():
        families["".join(name_pieces[:1])].append(name)
    shown: dict[str, str] = {}
    # The first word tells one family from another, so it goes only if the names are distinct without it.
    for keep_first in (False, True):
        for family in families.values():
            cut = _cut([pieces[name] for name in family], width, keep_first=keep_first)
            shown |= zip(family, cut, strict=True)
        if len(set(shown.values())) == len(shown):
            break
    return shown


def _cut(family: Sequence[Sequence[str]], width: int, *, keep_first: bool) -> list[str]:
    """Drops shared pieces until every name fits, beginning with those farthest from a difference."""
    longest = max(family, key=len)
    shared = set.intersection(*({_word(piece) for piece in pieces} for pieces in family))
    differing = [place for place, piece in enumerate(longest) if _word(piece) not in shared]
    droppable = [place for place in range(keep_first, len(longest)) if differing and place not in differing]
    droppable.sort(key=lambda place: (min(abs(place - other) for other in differing), place))
    dropped: set[str] = set()
    texts = ["".join(pieces) for pieces in family]
    while droppable and max(map(cell_len, texts)) > width:
        dropped.add(_word(longest[droppable.pop()]))
        texts = [_without(pieces, dropped) for pieces in family]
    starts = [look.shortened(text, width) for text in texts]
    if len(set(starts)) == len(texts):
        return starts
    ends = [_end(text, width) for text in texts]
    repeats = Counter(ends)
    return [
        end if end and repeats[end] == 1 else look.shortened(text, width, keep_end=True)
        for text, end in zip(texts, ends, strict=True)
    ]


def _end(name: str, width: int) -> str:
    """Returns as many of a name's last pieces as fit, or an empty string if not even one does."""
    pieces = _PIECE.findall(name)
    ends = (f"…{''.join(pieces[start:]).lstrip('…')}" for start in range(1, len(pieces)))
    return next((end for end in (name, *ends) if cell_len(end) <= width and end != "…"), "")


def _word(piece: str) -> str:
    return piece.rstrip("-_/ :")


def _without(pieces: Sequence[str], dropped: set[str]) -> str:
    if all(_word(piece) in dropped for piece in pieces):  # the others only add to this name
        return "".join(pieces)
    return re.sub(r"[-_/ :]*…+", "…", "".join("…" if _word(piece) in dropped else piece for piece in pieces))
