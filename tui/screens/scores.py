"""The first screen: scores, group by model."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Static

from graders.analysis.boards import Board, Entry, boards
from graders.analysis.scores import scores
from graders.running import runs
from store.filters import Filter, where
from tui import look
from tui.screens import page
from tui.screens.new_run import RunDialog
from tui.screens.samples import FILTER, SamplesScreen
from tui.widgets.filter_bar import FilterBar
from tui.widgets.table import Table

_WELCOME = """Nothing to score yet.

Press i to import a dataset and some models' replies,
or t to see which toolchains work here."""
_MIN_COLUMN = 9
_MIN_LABEL = 24


class ScoresScreen(page.Page):
    PLACE = "Scores"
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.IMPORT,
        page.NEW_RUN,
        page.RUNS,
        Binding("f", "failures", "Failures", tooltip="List the failures behind this score"),
        Binding("enter", "samples", show=False, tooltip="List the samples behind this score"),
        Binding("r,R", "rerun", show=False, tooltip="Rerun what failed behind this score"),
        Binding("tab", "board(1)", show=False, tooltip="Show the next benchmark or variant"),
        Binding("shift+tab", "board(-1)", show=False),
        FILTER,
        page.EXPORT,
        page.TOOLCHAINS,
        page.HELP,
        page.QUIT,
    )

    def __init__(self) -> None:
        super().__init__()
        self._boards: Sequence[Board] = ()
        self._shown = ""
        self._filter_bar = FilterBar(Filter())
        self._tabs = Static(classes="line")
        self._table = Table(fixed_columns=1, cell_padding=1)
        self._empty = Static(classes="empty")
        self._details = Static(classes="details")

    @property
    def selection(self) -> Filter:
        return self._filter_bar.selection

    def body(self) -> ComposeResult:
        yield from (self._filter_bar, self._tabs, self._table, self._empty, self._details)

    def reload(self) -> None:
        current = self.selection
        self.load(lambda session: boards(scores(session, current)), self._take)

    def on_filter_bar_changed(self) -> None:
        self.reload()

    def on_resize(self) -> None:
        self._draw()

    def on_data_table_cell_highlighted(self, event: DataTable.CellHighlighted) -> None:
        if self._table.cursor_column == 0 and len(self._table.columns) > 1:
            self._table.move_cursor(column=1)
        self._describe()

    def on_data_table_cell_selected(self) -> None:
        self.action_samples()

    def action_samples(self) -> None:
        if entry := self._entry():
            self.app.push_screen(SamplesScreen(entry.selection & self.selection))

    def action_failures(self) -> None:
        if entry := self._entry():
            self.app.push_screen(SamplesScreen(entry.selection & self.selection & where("status", "failed")))

    def action_rerun(self) -> None:
        if entry := self._entry():
            self.app.push_screen(
                RunDialog(runs.rerun_selection(entry.selection & self.selection), rerun=True)
            )

    def action_filter(self) -> None:
        self._filter_bar.edit()

    def action_back(self) -> None:
        self._filter_bar.apply(Filter())

    def action_board(self, step: int) -> None:
        if board := self._board():
            self._shown = self._boards[(self._boards.index(board) + step) % len(self._boards)].title
            self._table.cursor_coordinate = Coordinate(0, 1)
            self._draw()

    def _take(self, found: Sequence[Board]) -> None:
        self._boards = found
        self._empty.update("No sample matches. Esc clears the filter." if self.selection else _WELCOME)
        self._draw()

    def _board(self) -> Board | None:
        return next(
            (board for board in self._boards if board.title == self._shown), next(iter(self._boards), None)
        )

    def _entry(self) -> Entry | None:
        board, (row, column) = self._board(), self._table.cursor_coordinate
        if board is None:
            return None
        return list(board.rows.values())[row].get(list(board.columns)[max(column, 1) - 1])

    def _draw(self) -> None:
        board = self._board()
        self._empty.display = board is None
        self._table.display = self._tabs.display = self._details.display = board is not None
        if board is None:
            return
        if self.focused is None:
            self._table.focus()
        self._tabs.update(self._tab_line(board))
        cells = [
            [look.score_cell(row[entrant].score) if entrant in row else Text() for entrant in board.columns]
            for row in board.rows.values()
        ]
        # Names give way until the columns fit, down to a width that can still be read.
        room = self.size.width - 1 - 2 * (len(board.columns) + 1)
        label_width = min(max(map(len, board.rows)), 40)
        column_width = max(_MIN_COLUMN, (room - label_width) // len(board.columns))
        headings = [Text(look.shortened(name, column_width)) for name in board.columns.values()]
        used = sum(max(text.cell_len for text in column) for column in zip(headings, *cells, strict=True))
        label_width = max(_MIN_LABEL, min(label_width, room - used))
        labels = [Text(look.shortened(label, label_width, keep_end=True)) for label in board.rows]
        self._table.fill(
            [Text(), *headings], [[label, *row] for label, row in zip(labels, cells, strict=True)]
        )
        self._describe()

    def _tab_line(self, shown: Board) -> Text:
        """The shown board first, since the line may be too long for the screen."""
        index = self._boards.index(shown)
        others = [board.title for board in (*self._boards[index + 1 :], *self._boards[:index])]
        benchmark = shown.title.partition(" ")[0]
        hint = "   Tab: " + ", ".join(title.removeprefix(f"{benchmark} ") for title in others)
        return Text.assemble(
            look.line(shown.title, f"bold {look.ACCENT}"), look.plain(hint * bool(others), look.QUIET)
        )

    def _describe(self) -> None:
        board, entry, (row, column) = self._board(), self._entry(), self._table.cursor_coordinate
        if board is None:
            return
        place = look.joined(list(board.columns.values())[max(column, 1) - 1], list(board.rows)[row])
        if entry and entry.score.pending and not self.app.pulse.active:
            place = look.joined(place, Text("press n to grade", f"bold {look.WARNING}"))
        details = look.score_details(entry.score) if entry else Text("No replies.")
        self._details.update(Text("\n").join([place, details]))
