"""The screen that ranks the models."""

from collections import Counter
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from graders.model.score import Entrant, Score, Scores
from graders.workspace.analysis import wording
from graders.workspace.analysis.boards import name_of
from graders.workspace.analysis.ranking import ranking
from graders.workspace.analysis.scores import scores, selection_of
from store.filters import Filter
from tui import look, names
from tui.screens import page, triage
from tui.widgets.grid import Column, Grid, fitted
from tui.widgets.lines import Lines

_HEADINGS = ("#", "model", "pass@1", "95%", " graded by")
_METHOD = "Pass@1 as the harness counts it, on the common problems if any. Unanswered ones count as failed."


class LeaderboardScreen(triage.FilteredPage):
    PLACE = "Leaderboard"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "samples", "Samples", tooltip="List this model's samples"),
        Binding("c", "causes", "Causes", tooltip="Group this model's failures by cause"),
        triage.FILTER,
        page.EXPORT,
        page.HELP,
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._ranked: list[tuple[Entrant, Score, float]] = []
        self._grid, self._details = Grid(), Lines("Counting…", classes="details")

    def body(self) -> ComposeResult:
        yield from (
            self.filter_bar,
            Static(Text(_METHOD, look.QUIET), classes="wrapped"),
            self._grid,
            self._details,
        )

    def reload(self) -> None:
        current = self.selection
        self.loader.load(lambda session: scores(session, current), self._take)

    def action_samples(self) -> None:
        if self._ranked:
            self.app.list_samples(self._behind())

    def action_causes(self) -> None:
        if self._ranked:
            self.app.list_causes(self._behind())

    def _behind(self) -> Filter:
        return selection_of(self._ranked[self._grid.row][0]) & self.selection.without(
            "benchmark", "variant", "model"
        )

    def _take(self, all_scores: Scores) -> None:
        self._ranked = ranking(all_scores)
        self.redraw()

    def redraw(self) -> None:
        several = len({(e.benchmark, e.variant) for e, _, _ in self._ranked}) > 1
        labels = [
            f"{entrant.model} {entrant.variant or entrant.benchmark}" if several else name_of(entrant)
            for entrant, _, _ in self._ranked
        ]
        shown = names.fit(labels, max(20, self.size.width * 2 // 5))
        rows, places = [], Counter[tuple[str, str]]()
        for label, (entrant, score, figure) in zip(labels, self._ranked, strict=True):
            places[entrant.sheet] += 1
            texts = (
                str(places[entrant.sheet]),
                shown[label],
                *_figures(score, figure),
                f" {score.graded_by}",
            )
            rows.append(list(map(Text, texts)))
        columns = fitted(_HEADINGS, rows, right=("#", "pass@1", "95%"))
        width = max(8, self.size.width - 3 - sum(column.width + 1 for column in columns))
        bars = [
            [*row, look.status_mix(score, width)]
            for row, (_, score, _) in zip(rows, self._ranked, strict=True)
        ]
        self._grid.fill([*columns, Column("statuses", width)], bars)

    def on_grid_moved(self) -> None:
        if not self._ranked:
            self._details.show("No sample matches.")
            return
        entrant, score, _ = self._ranked[self._grid.row]
        strict = f"strict score {score.score:.1%} on {score.total:,} samples" if score.decided else ""
        remarks = look.line(" · ".join(filter(None, [strict, *wording.remarks(score)])), look.QUIET)
        self._details.show(
            look.lines(
                look.joined(entrant.model, entrant.benchmark, entrant.variant),
                look.status_counts(score),
                look.joined(look.depth(score), remarks),
            )
        )


def _figures(score: Score, figure: float) -> tuple[str, str]:
    """Returns the figure that a model is ranked by, and that same figure's interval."""
    if not wording.has_interval(score):
        return f"≥{figure:.1%}" if score.decided else "-", "-"
    low, high = (score.common or score).interval(figure)
    return f"{figure:.1%}", f"{low * 100:.1f}–{high:.1%}"
