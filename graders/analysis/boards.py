"""Scores arranged for reading: a board has a row per group and a column per model."""

from dataclasses import dataclass, field

from graders import variants
from graders.analysis.scores import Entrant, Score, Scores
from store.filters import Filter, where

OVERALL = "overall"


@dataclass(frozen=True)
class Entry:
    score: Score
    selection: Filter
    """The samples behind the score."""


@dataclass
class Board:
    title: str
    columns: dict[Entrant, str] = field(default_factory=dict)
    rows: dict[str, dict[Entrant, Entry]] = field(default_factory=lambda: {OVERALL: {}})


def boards(scores: Scores) -> list[Board]:
    """One per benchmark and variant, except that the rounds of self-repair stand side by side."""
    found: dict[str, Board] = {}
    order = (variants.SINGLE_LEVEL, "", variants.MULTI_LEVEL)
    for entrant in sorted(
        scores.overall,
        key=lambda e: (
            e.benchmark,
            (*order, e.variant).index(e.variant),
            e.model.lower(),
            len(e.variant),
            e.variant,
        ),
    ):
        is_round = variants.is_round(entrant.variant)
        title = f"{entrant.benchmark} {'self_repair' if is_round else entrant.variant}".strip()
        board = found.setdefault(title, Board(title))
        board.columns[entrant] = f"{entrant.variant} {entrant.model}" if is_round else entrant.model
        board.rows[OVERALL][entrant] = Entry(scores.overall[entrant], entrant.selection)
        for cell, score in scores.of(entrant).items():
            selection = entrant.selection & where("group", cell.group)
            if cell.fixed_language:
                selection &= where("lang", cell.fixed_language)
            board.rows.setdefault(cell.label, {})[entrant] = Entry(score, selection)
    for board in found.values():
        board.rows = dict(sorted(board.rows.items(), key=lambda row: (row[0] != OVERALL, row[0])))
    return list(found.values())
