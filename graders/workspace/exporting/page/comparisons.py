"""Chooses the comparisons that the HTML report shows."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from graders.model.errors import UserError
from graders.model.score import Entrant
from graders.workspace.analysis import boards, trends
from graders.workspace.analysis.comparison import Change, ModelComparison
from graders.workspace.analysis.trends import Trend
from graders.workspace.exporting.grids import ScoreGrid
from graders.workspace.exporting.selected import Selected

_MOST = 40


class Compared(NamedTuple):
    sheet: str
    a: str
    b: str
    result: ModelComparison
    is_drop: bool
    """Whether B is a point of a trend that is significantly worse than the one before."""

    @property
    def broken(self) -> list[int]:
        """The ids of B's samples that fail where A's pass."""
        return [pair.b.id for pair in self.result.by_rate[Change.BROKEN]]


def comparisons(
    source: Selected, grids: Sequence[ScoreGrid], every_trend: Sequence[Trend]
) -> tuple[list[Compared], int]:
    """Compares each point of a trend with the one before, and every other model with the best.

    Returns the comparisons, the drops first, and how many more there would be.
    """
    points = {point.entrant: point for trend in every_trend for point in trend.points}
    wanted: list[tuple[bool, str, Entrant, Entrant]] = []
    for grid in grids:
        best = max(grid.columns, key=lambda column: column.overall.score).entrant
        for _, entrant, score in grid.columns:
            point = points.get(entrant)
            if score.decided and (baseline := point.before if point else best) and baseline != entrant:
                wanted.append((bool(point and point.is_drop), grid.title, baseline, entrant))
    compared = []
    for is_drop, sheet, a, b in sorted(wanted, key=lambda entry: not entry[0])[:_MOST]:
        with suppress(UserError):  # they have no problem in common
            comparison = trends.comparison(source.session, source.filter, a, b)
            compared.append(Compared(sheet, boards.name_of(a), boards.name_of(b), comparison, is_drop))
    return compared, max(0, len(wanted) - _MOST)
