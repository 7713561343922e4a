"""The samples that a filter selects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Static

from graders.running import runs
from graders.running.settings import Settings
from store import queries
from store.filters import Filter, where
from store.tables import Sample
from tui import look
from tui.screens import page
from tui.screens.new_run import RunDialog
from tui.screens.sample import SampleScreen
from tui.widgets import case_text
from tui.widgets.filter_bar import FilterBar
from tui.widgets.sample_list import SampleList
from tui.widgets.text_pane import TextPane

FILTER = Binding("slash", "filter", "Filter", tooltip="Filter as you type")
_FAILED = where("status", "failed")


class SamplesScreen(page.Page):
    PLACE = "Samples"
    AUTO_FOCUS = "SampleList"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "open", "Open", tooltip="Open this sample"),
        FILTER,
        Binding("f", "failures", "Failed", tooltip="Show only failures, or everything again"),
        Binding("space", "mark", "Mark", tooltip="Mark or unmark this sample"),
        Binding("r", "rerun", "Rerun", tooltip="Rerun the marked samples, or this one"),
        Binding("R", "rerun_all", "All", tooltip="Rerun the marked samples or the whole list, with settings"),
        page.EXPORT,
        page.HELP,
    )

    def __init__(self, current: Filter) -> None:
        super().__init__()
        self._filter_bar = FilterBar(current)
        self._list = SampleList(self._rows)
        self._details = Static(classes="details")
        self._beside = TextPane(id="beside")
        self._beside.can_focus = False

    @property
    def selection(self) -> Filter:
        return self._filter_bar.selection

    def body(self) -> ComposeResult:
        yield self._filter_bar
        yield Container(Vertical(self._list, self._details, id="listing"), self._beside, id="panes")

    def reload(self) -> None:
        current = self.selection
        self.load(
            lambda session: (queries.sample_ids(session, current), queries.spreads(session, current)),
            lambda found: self._list.show(*found),
        )

    def on_filter_bar_changed(self) -> None:
        self._list.move_to(0)
        self.reload()

    def on_resize(self) -> None:
        self._list.move_to(self._list.cursor)

    def on_sample_list_moved(self) -> None:
        sample, listed, marked = self._list.current, len(self._list.ids), len(self._list.marked)
        if sample is None:
            self.title_bar.show_place("Samples · none")
            self._details.update("No sample matches. / changes the filter, and Esc goes back.")
            self._beside.show([])
            return
        self.title_bar.show_place(
            f"Samples · {self._list.cursor + 1:,} of {listed:,}" + f" · {marked} marked" * bool(marked)
        )
        self._details.update(Text("\n").join([case_text.identity(sample), look.line(sample.summary)]))
        if self._beside.display:
            with self.app.database.read() as session:
                self._beside.show(case_text.overview(queries.case_of(session, sample.id)))

    def action_open(self) -> None:
        if self._list.ids:
            self.app.push_screen(SampleScreen(self._list.ids, self._list.cursor, self._follow))

    def action_filter(self) -> None:
        self._filter_bar.edit()

    def action_failures(self) -> None:
        rest = replace(
            self.selection, terms=tuple(term for term in self.selection.terms if term.key != "status")
        )
        self._filter_bar.apply(rest if _FAILED.terms[0] in self.selection.terms else rest & _FAILED)

    def action_mark(self) -> None:
        self._list.toggle_mark()

    def action_rerun(self) -> None:
        if sample := self._list.current:
            chosen = self._take_marked() or where("sample", sample.id)
            self.app.start(partial(runs.rerun, self.app.database, chosen, Settings()))

    def action_rerun_all(self) -> None:
        self.app.push_screen(RunDialog(self._take_marked() or self.selection, rerun=True))

    def _take_marked(self) -> Filter:
        marked, self._list.marked = self._list.marked, set()
        self._list.move_to(self._list.cursor)
        return where("sample", *sorted(marked)) if marked else Filter()

    def _follow(self, sample_id: int) -> None:
        if sample_id in self._list.ids:
            self._list.move_to(self._list.ids.index(sample_id))

    def _rows(self, ids: Sequence[int]) -> Mapping[int, Sample]:
        with self.app.database.read() as session:
            return queries.samples(session, ids)
