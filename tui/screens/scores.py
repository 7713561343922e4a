"""The first screen: scores as a heat map."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from graders.model.status import Blame
from graders.workspace.analysis import wording
from graders.workspace.analysis.boards import WHOLE, Axis, Board, Heading, Pivot, board, column_axes
from graders.workspace.analysis.comparison import side_text
from graders.workspace.analysis.scores import scores
from graders.workspace.running import control
from store import queries
from store.database import Session
from store.filters import Filter, where
from tui import look
from tui.screens import page, triage
from tui.screens.leaderboard import LeaderboardScreen
from tui.screens.published import PublishedScreen
from tui.widgets import heat_map, score_table
from tui.widgets.grid import Grid
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.score_insight import ScoreInsight

_FIRST_STEPS = {
    "i": "Import a model's replies, or a dataset, from your files",
    "A": "Download a public dataset",
    "N": "Ask a served model for replies to a dataset",
    "E": "Evaluate a served model",
    "W": "Watch a training run's folder for checkpoints",
    "t": "See which languages can be graded here",
    ":": "Open the menu of all jobs",
}
_INSIGHT_NEEDS = 16
"""How many lines the screen needs beyond the table's rows to show a score's statuses and kinds of failure."""
_WITHOUT_DEPENDENCIES = where("blame", Blame.DEPENDENCY).negated()


class ScoresScreen(triage.FilteredPage):
    PLACE = "Scores"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.IMPORT,
        Binding("n", "new_run", "Grade", tooltip=page.NEW_RUN.tooltip),
        Binding("c", "causes", "Causes", tooltip="Group this row's failures by kind and cause"),
        Binding("f", "list_failures", "Failed", tooltip="List the failures behind this score"),
        page.COMPARE,
        triage.FILTER,
        page.PROBLEMS,
        page.TREND,
        Binding("p", "pivot('rows')", "Pivot", tooltip="Pivot the rows: by group, language, level and so on"),
        page.EXPORT,
        page.WATCHES,
        page.HELP,
        *page.hidden(
            Binding("escape", "back", tooltip="Clear the filter"),
            Binding("P", "pivot('columns')", tooltip="Pivot the columns in the same way"),
            Binding("enter", "samples", tooltip="List the samples behind this score"),
            Binding("tab", "sheet(1)", tooltip="Show the next benchmark or variant"),
            Binding("shift+tab", "sheet(-1)"),
            Binding("a", "everything('samples')", tooltip="List all samples that the filter selects"),
            Binding(
                "C", "everything('causes')", tooltip="Group all failures that the filter selects by cause"
            ),
            Binding(
                "b", "leaderboard", "Leaderboard", tooltip="Rank the models on this row, with their statuses"
            ),
            Binding("V", "published", tooltip="Compare our verdicts with the published ones"),
            Binding("s", "sort", tooltip="Sort by this column, lowest first, or by name again"),
            Binding("d", "dependencies", tooltip="Leave out what lacks a library, or put it back"),
            Binding("r,R", "rerun_with", tooltip="Rerun this score's failures, or all that is marked"),
            triage.MARK_ALL,
            triage.REPAIR,
            triage.TAG,
            triage.OVERRIDE,
        ),
    )

    def __init__(self) -> None:
        super().__init__(Filter())
        self._board: Board | None = None
        self._pivot, self._title = Pivot(), ""
        self._sorted_by: Heading | None = None
        self._rows: list[Heading] = []
        self._labels: list[str] = []
        self._tabs, self._grid = Lines(classes="line"), Grid(labels=1)
        self._empty, self._details = Static(classes="empty"), Lines(classes="details")
        self._detail_loader = Loader(self)
        self._legend, self._insight = Lines(classes="line"), ScoreInsight()
        self._remarks: tuple[Filter, Text] | None = None

    @property
    def benchmark(self) -> str:
        return self._board.sheet.entrants[0].benchmark if self._board else ""

    def body(self) -> ComposeResult:
        yield from (self.filter_bar, self._tabs, self._grid, self._legend)
        yield from (self._insight, self._empty, self._details)

    def reload(self) -> None:
        arguments = (self.selection, self._pivot, self._title)
        if self.is_mounted:
            self.loader.load(lambda session: board(session, *arguments), self._take)
        else:  # The first board is read at once, so that keys typed ahead have something to act on.
            with self.app.scored.read() as session:
                self._take(board(session, *arguments))

    def take_target(self) -> Filter | None:
        return self.selection if self.take_all() else self._behind()

    def take_rerun_target(self) -> Filter | None:
        target = self.take_target()
        return None if target is None else control.rerun_selection(target)

    def action_samples(self) -> None:
        if behind := self._behind():
            self.app.list_samples(behind)

    def action_list_failures(self) -> None:
        self.app.list_samples((self._behind() or self.selection) & where("status", "failed"))

    def action_causes(self) -> None:
        self.app.list_causes(self._behind(WHOLE) or self.selection)

    def action_everything(self, what: str) -> None:
        (self.app.list_samples if what == "samples" else self.app.list_causes)(self.selection)

    def action_leaderboard(self) -> None:
        if across := self._behind(WHOLE):
            self.app.push_screen(LeaderboardScreen(across))

    def action_published(self) -> None:
        self.app.push_screen(PublishedScreen(self.selection))

    def action_choose_sides(self) -> None:
        """Opens the compare dialog, with the column before the cursor's as A and the cursor's as B."""
        sides = []
        if self._board:
            first = max(0, self._grid.column - 1)
            columns = self._board.columns[first : first + 2]
            sides = [side_text(self._board.selection(WHOLE, column)) for column in columns]
        a, b, *_ = *sides, "", ""
        self.app.choose_sides(a, b, self.selection)

    def action_back(self) -> None:
        self.filter_bar.apply(Filter())

    def action_dependencies(self) -> None:
        self.filter_bar.apply(self.selection.toggled(_WITHOUT_DEPENDENCIES))

    def action_pivot(self, name: str) -> None:
        with self.app.database.read() as session:
            axes = [*Axis, *column_axes(session)]
        start = axes.index(current) if (current := getattr(self._pivot, name)) in axes else 0
        following = next(axis for axis in (*axes[start:], *axes) if axis not in self._pivot)
        self._pivot = replace(self._pivot, **{name: following})
        self._grid.move_to(0, 0)
        self.reload()

    def action_sheet(self, step: int) -> None:
        if self._board:
            titles = [sheet.title for sheet in self._board.sheets]
            shown = self._title if self._title in titles else self._board.sheet.title
            self._title = titles[(titles.index(shown) + step) % len(titles)]
            self._grid.move_to(0, 0)
            self.reload()

    def action_sort(self) -> None:
        if self._board:
            column = self._board.columns[self._grid.column]
            self._sorted_by = None if column == self._sorted_by else column
            self.redraw()

    def _take(self, loaded: Board | None) -> None:
        self._board, self._remarks = loaded, self._remarks and (Filter(), self._remarks[1])
        self._title = loaded.sheet.title if loaded else self._title
        self._empty.update("No sample matches. Esc clears the filter." if self.selection else _welcome())
        self._empty.display = loaded is None
        for widget in (self._tabs, self._grid, self._legend, self._insight, self._details):
            widget.display = loaded is not None
        self._insight.forget()
        if self.focused is None and loaded:
            self._grid.focus()
        self.redraw()

    def _behind(self, column: Heading | None = None) -> Filter | None:
        if self._board is None:
            return None
        column = column or self._board.columns[self._grid.column]
        return self._board.selection(self._rows[self._grid.row], column) & self.selection

    def redraw(self) -> None:
        self.title_bar.show_place(
            f"Scores · {self._pivot.rows} × {self._pivot.columns}"
            + (" · all marked" if self.all_marked else "")
        )
        if (shown := self._board) is None:
            return
        self._tabs.show(heat_map.sheet_line(shown))

        def rank(row: Heading) -> tuple[bool, float]:
            score = shown.scores.get((row, self._sorted_by)) if self._sorted_by else None
            return row != WHOLE, score.score if score and score.decided else 2

        self._rows = sorted(shown.rows, key=rank)
        self._labels = [row.label for row in self._rows]
        if shown.has_one_row:  # it would repeat the overall score
            self._rows, self._labels = [WHOLE], [": ".join(self._labels)]
        table = score_table.layout(
            self._labels,
            [column.label for column in shown.columns],
            [[shown.scores.get((row, column)) for column in shown.columns] for row in self._rows],
            self.size.width - 2,
        )
        self._insight.display = self.size.height - table.rows >= _INSIGHT_NEEDS
        self._grid.styles.height = table.rows + 1 if self._insight.display else "1fr"
        self._grid.show(table.columns, table.rows, table.cells)
        self._legend.show(table.legend)

    def on_grid_moved(self) -> None:
        if (shown := self._board) is None or (behind := self._behind()) is None:
            return
        row, column = self._rows[self._grid.row], shown.columns[self._grid.column]
        place = look.joined(column.label, self._labels[self._grid.row])
        if self._insight.display:
            across = [(c.label, shown.scores[row, c]) for c in shown.columns if (row, c) in shown.scores]
            self._insight.show(behind, across, column.label)
        if (score := shown.scores.get((row, column))) is None:
            self._details.show(look.lines(place, Text("No replies.")))
            return
        if score.pending and not self.app.pulse.active:
            advice = "n grades, Q asks a judge" if self.app.scored.scorer else "press n to grade"
            place = look.joined(place, Text(advice, f"bold {look.WARNING}"))
        known, remarks = self._remarks or (None, Text())
        self._details.show(
            look.lines(
                heat_map.headline(place, score),
                heat_map.mix(score),
                look.joined(look.depth(score), remarks if known in (behind, Filter()) else ""),
            )
        )
        if known != behind:
            self._detail_loader.load(partial(_remarks, behind), partial(self._remark, behind))

    def _remark(self, behind: Filter, remarks: Text) -> None:
        self._remarks = behind, remarks
        self.on_grid_moved()


def _welcome() -> Text:
    width = max(map(len, _FIRST_STEPS.values()))
    steps = (
        Text.assemble((key, f"bold {look.ACCENT}"), "  ", step.ljust(width, "\N{NO-BREAK SPACE}"))
        for key, step in _FIRST_STEPS.items()
    )
    demo = Text("`codeeval-tui demo` has made-up data to try things on.", look.QUIET)
    return look.lines(Text("Nothing to score yet.", "bold"), Text(), *steps, Text(), demo)


def _remarks(behind: Filter, session: Session) -> Text:
    warnings = wording.mixed_versions(queries.toolchains(session, behind))
    others = " · ".join(wording.in_depth(scores(session, behind)))
    return look.joined(
        *(look.line(warning, look.WARNING) for warning in warnings), look.line(others, look.QUIET)
    )
