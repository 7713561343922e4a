"""Scores as coloured cells of one width, with a legend for whatever they abbreviate."""

from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

from rich.text import Text

from graders.model.graded_by import GradedBy
from graders.model.score import Score
from graders.workspace.analysis import wording
from tui import look, names
from tui.widgets.grid import Column

DROP = "▼"
_TIGHT_LABEL, _MIN_LABEL, _MAX_LABEL = 12, 20, 80
_MIN_CELL, _ROOMY_CELL = 7, 18
_HEAT = (
    *("#7a1f1f", "#7f2d1c", "#833c19", "#844c15", "#805c12"),
    *("#746714", "#61691a", "#4a6b22", "#336c2c", "#176d38"),
)
_UNSETTLED = "#c6c6c6 on #303030"
_MIXED = "graded in several ways"
_MEANINGS = {
    DROP: "significant drop",
    "≥": "so far",
    "…": "pending",
    "?": "ungraded",
    look.OVERRIDDEN: "overridden",
    "*": "some problems have no reply",
    "±": "half the 95% interval",
}


class _Fullness(IntEnum):
    """How much a cell says beside its figure. Each adds to the one before."""

    LETTER = 0
    """The first letter of how it was graded, and a sign for each count."""
    MARGIN = 1
    """Half the width of its interval."""
    WAY = 2
    """How it was graded, in a whole word."""
    WORDS = 3
    """A word for each count."""


class ScoreCells(NamedTuple):
    columns: list[Column]
    rows: int
    cells: Callable[[int], list[Text]]
    legend: Text


def layout(
    labels: Sequence[str],
    headings: Sequence[str],
    scores: Sequence[Sequence[Score | None]],
    room: int,
    drops: Collection[tuple[int, int]] = (),
) -> ScoreCells:
    """Lays out rows of scores for a width. `drops` has the (row, column) of each score to be marked.

    When room is short, words shrink to signs and the intervals go. Then the names are cut.
    """
    label = min(_MAX_LABEL, max(look.line(text).cell_len for text in labels))
    for fullness in reversed(_Fullness):
        texts = [
            [_text(score, fullness, (y, x) in drops) if score else "" for x, score in enumerate(row)]
            for y, row in enumerate(scores)
        ]
        widths = [max(_MIN_CELL, max(map(len, column)) + 1) for column in zip(*texts, strict=True)]
        # A row's name is worth more than a whole word in every cell.
        needed = label if fullness >= _Fullness.WAY else min(label, _MIN_LABEL)
        if room - (max(widths) + 1) * len(widths) >= needed:
            widths = [max(widths)] * len(widths)
            break
    left = room - sum(widths) - len(widths)
    # Names are cut hard only if that brings every column into view.
    label = min(label, left if left >= _TIGHT_LABEL else _MIN_LABEL)
    wanted = max(_ROOMY_CELL, *(look.line(text).cell_len + 1 for text in headings))
    spare = max(0, min((left - label) // len(widths), wanted - max(widths)))
    widths = [width + spare for width in widths]
    above, beside = names.fit(headings, min(widths)), names.fit(labels, label)
    indent = " " if max(look.line(text).cell_len for text in above.values()) < min(widths) else ""
    columns = [
        Column(above[text], width, indent=indent) for text, width in zip(headings, widths, strict=True)
    ]

    def cells(y: int) -> list[Text]:
        row = zip(texts[y], scores[y], widths, strict=True)
        return [Text(beside[labels[y]]), *(_cell(*parts) for parts in row)]

    return ScoreCells([Column("", label), *columns], len(labels), cells, _legend(texts, scores, fullness))


def _text(score: Score, fullness: _Fullness, is_drop: bool) -> str:
    parts = []
    if score.decided:
        # Until the rest has its verdicts, the figure can only be too low.
        figure = f"{score.score:.0%}" if wording.has_interval(score) else f"≥{int(score.score * 100)}%"
        parts.append(f"{DROP if is_drop else ''}{figure}".rjust(4) + ("*" if score.coverage else ""))
        if fullness >= _Fullness.MARGIN and wording.has_interval(score):
            low, high = score.interval(score.score)
            parts.append(f"±{(high - low) * 50:<2.0f}")
        parts.append(score.graded_by if fullness >= _Fullness.WAY else score.graded_by[0])
    for sign, count in ((look.OVERRIDDEN, score.overridden), ("?", score.ungraded), ("…", score.pending)):
        if count and fullness is _Fullness.WORDS:
            parts.append(f"{'·' if parts else ''} {count:,} {_MEANINGS[sign]}")
        elif count:
            parts.append(f"{sign}{count if count < 10_000 else f'{count // 1000}k'}")
    return " ".join(parts)


def _cell(text: str, score: Score | None, width: int) -> Text:
    if score is None:
        return Text()
    if not wording.has_interval(score):
        return Text(text.ljust(width), _UNSETTLED)
    heat = _HEAT[0 if DROP in text else min(int(score.score * 10), 9)]
    cell = Text(text.ljust(width), f"#d0d0d0 on {heat}")
    cell.stylize("bold #ffffff", 0, text.index("%") + 1)
    return cell


def _legend(
    texts: Sequence[Sequence[str]], scores: Sequence[Sequence[Score | None]], fullness: _Fullness
) -> Text:
    """Explains the signs and letters that these cells use."""
    used = set("".join(text for row in texts for text in row))
    meanings = {sign: meaning for sign, meaning in _MEANINGS.items() if sign in used}
    ways = sorted({score.graded_by for row in scores for score in row if score and score.decided})
    if fullness < _Fullness.WAY:
        meanings |= {way[0]: _MIXED if way == GradedBy.MIXED else f"graded by {way}" for way in ways}
    elif GradedBy.MIXED in ways:
        meanings[GradedBy.MIXED] = _MIXED
    return Text("   ").join(Text.assemble(sign, (f" {text}", look.QUIET)) for sign, text in meanings.items())
