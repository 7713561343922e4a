"""Computes the scores of each series of checkpoints, and finds its significant drops."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from graders.model import statistics
from graders.model.errors import UserError
from graders.model.score import Entrant, Score
from graders.workspace.analysis import wording
from graders.workspace.analysis.comparison import ModelComparison, compare
from graders.workspace.analysis.coverage import Coverage
from graders.workspace.analysis.scores import selection_of
from graders.workspace.analysis.series import series
from store import tallies
from store.database import Session
from store.filters import Filter


@dataclass(frozen=True)
class Point:
    step: float
    label: str
    entrant: Entrant
    score: Score
    """The checkpoint's score, in which only statuses, outcomes and coverage are filled in."""
    before: Entrant | None
    """The earlier checkpoint that this one is compared with."""
    is_drop: bool
    """Whether it is significantly worse than the one before, on the problems that both have verdicts on."""


@dataclass(frozen=True)
class Trend:
    """A series' overall scores on one benchmark and variant."""

    series: str
    benchmark: str
    variant: str
    points: Sequence[Point]

    @property
    def title(self) -> str:
        return " ".join(filter(None, (self.series, "on", self.benchmark, self.variant)))

    @property
    def pairs(self) -> list[tuple[Point, Point]]:
        """The pairs (earlier, later) of points that are compared. The first point has no earlier one."""
        by_entrant = {point.entrant: point for point in self.points}
        return [(by_entrant[point.before], point) for point in self.points if point.before]


def trends(session: Session, selection: Filter) -> list[Trend]:
    """Returns a trend for each series and benchmark with two points or more, the longest series first."""
    outlined, drops = outlines(session, selection), Drops()
    drops.check(session, selection, outlined)
    return drops.marked(selection, outlined)


def outlines(session: Session, selection: Filter) -> list[Trend]:
    """Returns the trends with no drop marked, which is quick however many samples there are."""
    scores: defaultdict[Entrant, Score] = defaultdict(Score)
    counts = tallies.count_by(session, selection, *tallies.ENTRANT, "status", "graded_by", "overridden")
    for benchmark, variant, model, *counted in counts:
        scores[Entrant(benchmark, variant, model)].count(*counted)
    for benchmark, variant, model, *repeats in tallies.repeats(session, selection):
        scores[Entrant(benchmark, variant, model)].join_repeats(*repeats)
    coverage = Coverage(session, scores)
    for entrant, score in scores.items():
        coverage.fill(score, entrant)
    sheets = sorted({entrant.sheet for entrant in scores})
    outlined = []
    for one_series in series({entrant.model for entrant in scores}):
        for sheet in sheets:
            points: list[Point] = []
            for step, label, model in one_series.members:
                if (entrant := Entrant(*sheet, model)) in scores:
                    before = _baseline(points, scores[entrant])
                    points.append(Point(step, label, entrant, scores[entrant], before, is_drop=False))
            outlined += [Trend(one_series.name, *sheet, points)] if len(points) > 1 else []
    return outlined


def _baseline(earlier: Sequence[Point], score: Score) -> Entrant | None:
    """Returns the latest point to compare with. It skips those that are unfinished or under half the size."""
    for point in reversed(earlier):
        if wording.has_interval(point.score) and 2 * point.score.trials >= score.trials:
            return point.entrant
    return earlier[-1].entrant if earlier else None


def comparison(session: Session, selection: Filter, before: Entrant, after: Entrant) -> ModelComparison:
    """Compares a point with the one before. Raises UserError if they have no problem in common."""
    return compare(session, selection_of(before), selection_of(after), selection)


class Drops:
    """Finds the significant drops. Pairing samples is slow, so an answer is kept until the counts change."""

    def __init__(self) -> None:
        self._known: dict[object, float] = {}
        """The p-value of each tested pair of points, which is 1 unless the later one is lower."""

    def untested(self, selection: Filter, outlined: Iterable[Trend]) -> list[tuple[Point, Point]]:
        """Returns the pairs of points whose samples have yet to be paired, the largest fall first."""
        pairs = [
            pair
            for trend in outlined
            for pair in trend.pairs
            if _may_drop(*pair) and _key(selection, *pair) not in self._known
        ]
        return sorted(pairs, key=lambda pair: pair[1].score.score - pair[0].score.score)

    def check(
        self,
        session: Session,
        selection: Filter,
        outlined: Iterable[Trend],
        samples: float = math.inf,
        least: int = 0,
    ) -> None:
        """Tests at least `least` untested pairs, and more while their samples total at most `samples`."""
        for number, (last, point) in enumerate(self.untested(selection, outlined)):
            samples -= last.score.total + point.score.total
            if samples < 0 and number >= least:
                return
            try:
                p_value = comparison(session, selection, last.entrant, point.entrant).drop_p_value
            except UserError:
                p_value = 1
            self._known[_key(selection, last, point)] = p_value

    def marked(self, selection: Filter, outlined: Iterable[Trend]) -> list[Trend]:
        """Returns the trends with the drops that are known so far.

        The significance level is divided among a trend's steps (Bonferroni), or a long run would have drops
        by chance.
        """
        marked = []
        for trend in outlined:
            pairs = trend.pairs
            level = statistics.SIGNIFICANT / len(pairs)
            later = (
                replace(point, is_drop=self._known.get(_key(selection, last, point), 1) < level)
                for last, point in pairs
            )
            marked.append(replace(trend, points=[trend.points[0], *later]))
        return marked


def _key(selection: Filter, *points: Point) -> object:
    counts = ((point.entrant, point.score.score, frozenset(point.score.statuses.items())) for point in points)
    return str(selection), *counts


def _may_drop(last: Point, point: Point) -> bool:
    """Returns whether the counts alone cannot rule out that a point is a drop."""
    before, after = last.score, point.score
    is_alike = not (after.ungraded or before.ungraded) and after.trials == before.trials
    return not (after.pending or before.pending or (is_alike and after.score >= before.score))
