"""The screen that lists the samples that a filter selects."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

from graders.workspace.analysis import listing
from store import cases, queries, tallies
from store.database import Session
from store.filters import Filter, where
from tui import look
from tui.screens import case_actions, page, triage
from tui.screens.sample import SampleScreen
from tui.widgets import case_text
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.sample_list import Facets, SampleList, facets_of
from tui.widgets.text_pane import TextPane

_FAILED = where("status", "failed")
_PAINT_SECONDS = 0.3
_REST_SECONDS = 0.06
_FIRST_ROWS = 200
_LONG_LIST = 20_000


class SamplesScreen(triage.FilteredPage, case_actions.CaseActions):
    PLACE = "Samples"
    AUTO_FOCUS = "SampleList"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "open", "Open", tooltip="Open this sample"),
        triage.FILTER,
        Binding("f", "failures", "Failed", tooltip="Show only failures, or everything again"),
        Binding("c", "causes", "Causes", tooltip="Group these failures by cause"),
        Binding("space", "mark", "Mark", tooltip="Mark or unmark this sample"),
        triage.RERUN,
        page.HELP,
        *page.hidden(
            Binding("s", "sort", tooltip=f"Sort by {', '.join(queries.SORTS)}"),
            *(triage.MARK_ALL, triage.RERUN_WITH, triage.REPAIR, triage.TAG, triage.OVERRIDE),
            *(
                case_actions.EDIT,
                case_actions.COPY,
                case_actions.SAVE,
                case_actions.ACROSS,
                case_actions.OTHERS,
            ),
        ),
    )

    def __init__(self, current: Filter) -> None:
        super().__init__(current)
        self._list = SampleList(lambda: self.all_marked)
        self._sort, self._total = "file", 0
        self._listed: tuple[Filter, str] | None = None
        self._details, self._beside = Lines(classes="details"), TextPane(id="beside")
        self._beside.can_focus = False
        self._beside_loader = Loader(self)

    @property
    def sample_id(self) -> int | None:
        return self._list.ids[self._list.row] if self._list.ids else None

    @property
    def benchmark(self) -> str:
        return sample.benchmark if (sample := self._list.current) else ""

    def body(self) -> ComposeResult:
        yield self.filter_bar
        yield Container(Vertical(self._list, self._details, id="listing"), self._beside, id="panes")

    def reload(self) -> None:
        """Reads the list of samples. A new, long list shows its first rows while the rest are being read."""
        current, sort = wanted = self.selection, self._sort
        is_new = wanted != self._listed

        def read(session: Session) -> tuple[Sequence[int], int, Facets]:
            facets = facets_of(session, current)
            if (
                is_new
                and sort == "file"
                and current.is_coarse
                and (total := tallies.count(session, current)) > _LONG_LIST
            ):
                return listing.first_ids(session, current, _FIRST_ROWS), total, facets
            ids = listing.sample_ids(session, current, sort)
            return ids, len(ids), facets

        def show(loaded: tuple[Sequence[int], int, Facets]) -> None:
            ids, self._total, facets = loaded
            self._listed = wanted
            self._list.take(ids, facets, from_top=is_new)
            if len(ids) < self._total:
                self.set_timer(_PAINT_SECONDS, self.reload_in_background)

        if is_new:
            self.title_bar.show_place("Samples · searching…")
        self.loader.load(read, show)

    def redraw(self) -> None:
        self._list.redraw()

    def take_target(self) -> Filter | None:
        marked, self._list.marked = self._list.marked, set()
        if self.take_all():
            return self.selection
        self.redraw()
        return where("sample", *sorted(marked or [self.sample_id])) if self.sample_id else None

    def on_grid_moved(self) -> None:
        if self._listed != (self.selection, self._sort):
            return
        if (sample := self._list.current) is None:
            self.title_bar.show_place("Samples · none")
            self._details.show("No sample matches. / changes the filter, and Esc goes back.")
            self._beside.show([])
            return
        marked = "all" if self.all_marked else len(self._list.marked)
        place = (
            f"Samples · {self._list.row + 1:,} of {self._total:,}",
            f"by {self._sort}" if self._sort != "file" else "",
            f"{marked} marked" if marked else "",
        )
        self.title_bar.show_place(look.joined(*place).plain)
        self._details.show(
            look.lines(
                case_text.identity(sample), case_text.verdict(sample), look.line(sample.summary, look.QUIET)
            )
        )
        # Wait until the cursor rests, since highlighting is slower than a held key repeats.
        if self._beside.display:
            self.set_timer(_REST_SECONDS, partial(self._preview, sample.id))

    def _preview(self, sample_id: int) -> None:
        if sample_id == self.sample_id:
            self._beside_loader.load(
                lambda session: case_text.overview(cases.get(session, sample_id)), self._beside.show
            )

    def action_open(self) -> None:
        if self._list.ids:
            self.app.push_screen(SampleScreen(self._list.ids, self._list.row, self._follow))

    def action_failures(self) -> None:
        rest = self.selection.without("status")
        self.filter_bar.apply(rest if _FAILED.terms[0] in self.selection.terms else rest & _FAILED)

    def action_causes(self) -> None:
        self.app.list_causes(self.selection)

    def action_sort(self) -> None:
        sorts = list(queries.SORTS)
        self._sort = sorts[(sorts.index(self._sort) + 1) % len(sorts)]
        self.reload()

    def action_mark(self) -> None:
        self.all_marked = False
        self._list.toggle_mark()

    def _follow(self, sample_id: int) -> None:
        if sample_id in self._list.ids:
            self._list.move_to(self._list.ids.index(sample_id))
