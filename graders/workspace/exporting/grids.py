"""Builds the grids of groups by models that the scores screen shows, for use in tables and figures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graders.model.score import Cell, Entrant, Score, Scores
from graders.workspace.analysis import boards, wording
from graders.workspace.analysis.boards import WHOLE, Board, Heading, Pivot
from graders.workspace.analysis.file_groups import file_cells
from graders.workspace.exporting.selected import Selected


class ScoreColumn(NamedTuple):
    label: str
    entrant: Entrant
    overall: Score

    @property
    def ks(self) -> list[int]:
        return self.overall.usual_ks()


class ScoreRow(NamedTuple):
    label: str
    scores: Sequence[Score | None]
    """The score in each column, which is None where the model has no sample."""


@dataclass(frozen=True)
class ScoreGrid:
    """One benchmark's scores. The overall row comes first, unless there is only one group."""

    title: str
    columns: Sequence[ScoreColumn]
    rows: Sequence[ScoreRow]

    def remarks(self) -> Iterator[str]:
        """Yields the notes that go with the figures: how they were graded, and what they lack."""
        depths = {column.label: wording.depth(column.overall) for column in self.columns}
        is_uniform = len(set(depths.values())) == 1
        if is_uniform:
            yield f"{next(iter(depths.values())).capitalize()}."
        for label, _, score in self.columns:
            notes = [*([] if is_uniform else [depths[label]]), *caveats(score)]
            if notes:
                yield f"{label}: {', '.join(notes)}."
        if any(mark(score) for row in self.rows for score in row.scores):
            yield f"{INCOMPLETE}Pending and ungraded samples count as not passed."


INCOMPLETE = "†"
NOTHING = "–"


def caveats(score: Score) -> list[str]:
    counts = {
        "pending": score.pending,
        "ungraded": score.ungraded,
        "overridden": score.overridden,
        "on public tests only": score.public_only,
    }
    phrases = [f"{number:,} {name}" for name, number in counts.items() if number]
    return [*phrases, f"covers {score.coverage}"] if score.coverage else phrases


def pass_at(score: Score | None, k: int) -> float | None:
    """Returns pass@k, or None if it is unknown. With nothing decided, 0 would read as a failure."""
    return score.pass_at(k) if score and score.decided else None


def mark(score: Score | None) -> str:
    """Returns the sign for a figure that pending or ungraded samples may have lowered."""
    return INCOMPLETE if score and 0 < score.decided < score.total else ""


def grids(source: Selected) -> list[ScoreGrid]:
    first = boards.board(source.session, source.filter, Pivot())
    every = (
        boards.board(source.session, source.filter, Pivot(), sheet.title)
        for sheet in (first.sheets if first else ())
    )
    return [_grid(board, source.scores) for board in every if board]


def _grid(board: Board, scores: Scores) -> ScoreGrid:
    benchmark = board.sheet.entrants[0].benchmark
    columns = []
    for heading in board.columns:
        terms = dict(heading.terms)
        entrant = Entrant(benchmark, terms["variant"], terms["model"])
        columns.append(ScoreColumn(heading.label, entrant, scores.overall[entrant]))

    only_groups = {(cell.model, cell.fixed_language): cell.group for cell in file_cells(scores.cells)}

    def score_of(heading: Heading, entrant: Entrant) -> Score | None:
        terms = dict(heading.terms)
        language = terms.get("lang", "")
        group = terms.get("group", only_groups.get((entrant.model, language), ""))
        return scores.cells.get(Cell(benchmark, entrant.model, entrant.variant, group, language))

    rows = [
        ScoreRow(heading.label, [score_of(heading, column.entrant) for column in columns])
        for heading in board.rows
        if heading != WHOLE
    ]
    overall = [] if board.has_one_row else [ScoreRow(WHOLE.label, [column.overall for column in columns])]
    return ScoreGrid(board.sheet.title, columns, overall + rows)
