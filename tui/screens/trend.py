"""The screen that follows a training run: a plot for each benchmark, above a table of the same scores."""

import threading
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Static

from graders.model.text import counted
from graders.workspace.analysis import trends
from graders.workspace.analysis.comparison import ModelComparison
from graders.workspace.analysis.scores import selection_of
from graders.workspace.analysis.trends import Drops, Point, Trend
from store.database import Session
from store.filters import Filter
from tui import look
from tui.screens import page, triage
from tui.screens.compare import CompareScreen
from tui.widgets import heat_map, score_table
from tui.widgets.grid import Grid
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.sample_list import Facets, facets_of

if TYPE_CHECKING:
    from tui.widgets.trend_plot import TrendPlot

_NONE = """No series yet.

Models whose names differ by a number, such as run-step500 and run-step1000,
are a series of checkpoints.

W watches a folder for new checkpoints, and i imports files."""
_QUICK_SAMPLES = 20_000
"""Drops are tested on up to this many samples before the first paint, and on the rest in the background."""
_PLOT_WIDTH, _PLOT_HEIGHT = 90, 17


class TrendScreen(triage.FilteredPage):
    PLACE = "Trend"
    AUTO_FOCUS = "#points"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "compare", "Compare", tooltip="Compare this point with the one before"),
        Binding("d", "drop", "Next drop", tooltip="Go to the next significant drop"),
        Binding("c", "causes", "Causes", tooltip="Group this point's failures by cause"),
        Binding("a", "samples", "Samples", tooltip="List this point's samples"),
        page.WATCHES,
        triage.FILTER,
        page.EXPORT,
        page.HELP,
        *page.hidden(
            Binding("tab", "series(1)", tooltip="Show the next series"), Binding("shift+tab", "series(-1)")
        ),
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._all: Sequence[Trend] = ()
        self._drops, self._series = Drops(), ""
        self._has_chosen = False
        """Whether the user has chosen the series. Until then, the first that has a drop is shown."""
        self._rows: list[Trend] = []
        self._models: list[str] = []
        """The model of each column."""
        self._placed: tuple[int, int] | None = None
        """Where the screen last put the cursor, which follows the largest drop until the user moves it."""
        self._tabs, self._legend = Lines(classes="line"), Lines(classes="line")
        self._plots, self._grid = Container(id="plots"), Grid(labels=1, id="points")
        self._charts: list[TrendPlot] = []
        self._empty, self._details = Static("Counting…", classes="empty"), Lines(classes="details")
        self._plots.display = False
        self._pairing = threading.Lock()
        """Held while samples are paired, since two large comparisons at once would take much memory."""
        self._drop_loader, self._compare_loader = Loader(self), Loader(self, holds_keys=True)

    @property
    def benchmark(self) -> str:
        return self._rows[self._grid.row].benchmark if self._rows else ""

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._tabs, self._empty, self._plots)
        yield from (self._grid, self._legend, self._details)

    def reload(self) -> None:
        current, drops = self.selection, self._drops

        def read(session: Session) -> list[Trend]:
            import_module("tui.widgets.trend_plot")  # here, so that it delays neither the start nor a key
            outlines = trends.outlines(session, current)
            drops.check(session, current, outlines, _QUICK_SAMPLES)
            return outlines

        self.loader.load(read, self._take)

    def on_screen_suspend(self) -> None:
        self._compare_loader.abandon()
        self._drop_loader.abandon()

    def on_screen_resume(self) -> None:
        self._look_for_drops()

    def action_series(self, step: int) -> None:
        if names := self._series_names():
            self._series, self._placed = names[(names.index(self._series) + step) % len(names)], None
            self._has_chosen = True
            self.redraw()

    def action_drop(self) -> None:
        if places := self._drop_places():
            here = self._grid.row, self._grid.column
            self._grid.move_to(*next((place for place in places if place > here), places[0]))
        else:
            self.app.tell("No point here is significantly worse than the one before.")

    def action_compare(self) -> None:
        if (point := self._point()) is None:
            return
        if (before := point.before) is None:
            self.app.tell("Nothing comes before this point. l goes to the next.")
            return
        current, after = self.selection, point.entrant

        def read(session: Session) -> tuple[ModelComparison, Facets]:
            with self._pairing:
                comparison = trends.comparison(session, current, before, after)
            return comparison, facets_of(session, current & selection_of(after))

        def fail(error: Exception) -> None:
            self.app.complain(error)
            self._look_for_drops()

        self._drop_loader.abandon()
        self._compare_loader.load(
            read, lambda loaded: self.app.push_screen(CompareScreen(before.model, after.model, *loaded)), fail
        )

    def action_causes(self) -> None:
        if behind := self._behind():
            self.app.list_causes(behind)

    def action_samples(self) -> None:
        if behind := self._behind():
            self.app.list_samples(behind)

    def _behind(self) -> Filter | None:
        point = self._point()
        return selection_of(point.entrant) & self.selection if point else None

    def _point(self) -> Point | None:
        return self._at(self._rows[self._grid.row], self._models[self._grid.column]) if self._rows else None

    @staticmethod
    def _at(trend: Trend, model: str) -> Point | None:
        return next((point for point in trend.points if point.entrant.model == model), None)

    def _series_names(self) -> list[str]:
        return list(dict.fromkeys(trend.series for trend in self._all))

    def _drop_places(self) -> list[tuple[int, int]]:
        return [
            (row, self._models.index(point.entrant.model))
            for row, trend in enumerate(self._rows)
            for point in trend.points
            if point.is_drop
        ]

    def _take(self, outlines: Sequence[Trend]) -> None:
        self._all = outlines
        self._empty.update(_NONE)
        self._empty.display, self._plots.display = not outlines, bool(outlines)
        self._details.display = self._tabs.display = self._legend.display = bool(outlines)
        self.redraw()
        self._look_for_drops()

    def _look_for_drops(self) -> None:
        """Tests the next few points in the background, and comes back here until none is left."""
        current, outlines = self.selection, self._all

        def check(session: Session) -> None:
            with self._pairing:
                self._drops.check(session, current, outlines, _QUICK_SAMPLES, least=1)

        if self._drops.untested(current, outlines):
            self._drop_loader.load(check, lambda _: self._take(self._all))

    def redraw(self) -> None:
        if not (names := self._series_names()):
            self._rows = []
            self._grid.fill([], [])
            self.title_bar.show_place(self.PLACE)
            return
        under_cursor = self._models[self._grid.column] if self._rows else ""
        is_users = self._placed not in (None, (self._grid.row, self._grid.column))
        marked = self._drops.marked(self.selection, self._all)
        falling = [trend.series for trend in marked if any(point.is_drop for point in trend.points)]
        if self._series not in names or not (self._has_chosen or is_users):
            self._series = (falling or names)[0]
        self._rows = shown = [trend for trend in marked if trend.series == self._series]
        points = sorted((point for trend in shown for point in trend.points), key=lambda point: point.step)
        labels = {point.entrant.model: point.label for point in points}
        self._models = list(labels)
        drops = self._drop_places()
        point_rows = [[self._at(trend, model) for model in labels] for trend in shown]
        table = score_table.layout(
            [f"{trend.benchmark} {trend.variant}".strip() for trend in shown],
            list(labels.values()),
            [[point.score if point else None for point in row] for row in point_rows],
            self.size.width - 2,
            drops,
        )
        self._grid.styles.height = min(table.rows, max(3, self.size.height // 5)) + 1
        self._grid.show(table.columns, table.rows, table.cells)
        self._legend.show(Text.assemble("│", (" interval   ", look.QUIET), table.legend))
        tabs = [
            f"{score_table.DROP} {name}" if name in falling and len(names) > 1 else name for name in names
        ]
        self._tabs.show(heat_map.tab_line(tabs, names.index(self._series)))
        untested = len(self._drops.untested(self.selection, shown))
        place = (self.PLACE, counted(len(labels), "checkpoint"), counted(len(drops), "significant drop"))
        self.title_bar.show_place(look.joined(*place, f"{untested} to test…" if untested else "").plain)
        if not is_users:
            self._placed = max(drops, key=self._fall, default=(0, len(labels) - 1))
            self._grid.move_to(*self._placed)
        elif under_cursor in labels:
            self._grid.move_to(self._grid.row, self._models.index(under_cursor))

    def _fall(self, place: tuple[int, int]) -> float:
        trend = self._rows[place[0]]
        scores = {point.entrant: point.score.score for point in trend.points}
        point = self._at(trend, self._models[place[1]])
        return scores[point.before] - scores[point.entrant] if point and point.before else 0

    def on_grid_moved(self) -> None:
        if self._rows:
            self._plot()
            self._details.show(self._described())

    def _plot(self) -> None:
        """Shows as many plots as there is room for, among them the cursor's."""
        from tui.widgets.trend_plot import TrendPlot

        across = max(1, self.size.width // _PLOT_WIDTH)
        down = max(1, (self.size.height - 12) // _PLOT_HEIGHT)
        most = across * down
        first = self._grid.row // most * most
        rows = range(first, min(first + most, len(self._rows)))
        if (columns := across if len(rows) > down else 1) != self._plots.styles.grid_size_columns:
            self._plots.styles.grid_size_columns = columns
        while len(self._charts) < len(rows):
            self._charts.append(TrendPlot())
            self._plots.mount(self._charts[-1])
        for number, chart in enumerate(self._charts):
            chart.display = number < len(rows)
        point = self._point()
        for row, chart in zip(rows, self._charts, strict=False):
            chart.show(self._rows[row], point if row == self._grid.row else None)

    def _described(self) -> Text:
        trend, model = self._rows[self._grid.row], self._models[self._grid.column]
        if (point := self._point()) is None:
            return look.lines(look.joined(model, trend.benchmark), Text("No replies."))
        change = Text()
        if point.before and (before := self._at(trend, point.before.model)):
            change = Text(f"Enter compares it with {before.label}", look.QUIET)
            if not (point.score.pending or before.score.pending):
                points = f"{100 * (point.score.score - before.score.score):+.1f} points"
                drop = Text(f"{score_table.DROP} a significant drop" if point.is_drop else "", look.BAD)
                change = look.joined(drop, points, change)
        headline = heat_map.headline(look.joined(model, trend.benchmark), point.score)
        return look.lines(headline, heat_map.mix(point.score), change)
