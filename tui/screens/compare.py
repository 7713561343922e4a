"""Comparing two models, rounds or runs."""

from array import array
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from graders.model.sample import Case
from graders.workspace import selection
from graders.workspace.analysis.comparison import Change, ModelComparison, SamplePair, compare, side
from store import cases
from store.database import Session
from store.filters import Filter, where
from tui import look, names
from tui.screens import page
from tui.screens.dialog import Dialog
from tui.screens.sample import SampleScreen
from tui.widgets import comparison_text
from tui.widgets.diff_text import diff
from tui.widgets.filter_line import FilterLine
from tui.widgets.inputs import field
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader
from tui.widgets.sample_list import Facets, SampleList, facets_of
from tui.widgets.text_pane import TextPane, prose

_EXAMPLE = "a model, a round such as R2, a run's number, or a filter"
_LISTS = {
    Change.BROKEN: "the problems that are broken, or worse",
    Change.FIXED: "those that are fixed, or better",
    Change.BOTH_FAIL: "those that both fail",
    Change.BOTH_PASS: "those that both pass",
    Change.UNDECIDED: "those that are undecided",
}
_TITLE_RESERVE = 56
"""The width that the top line needs for its own words and for the progress of a run."""


class CompareDialog(Dialog):
    def __init__(self, a: str, b: str, within: Filter) -> None:
        super().__init__("Compare", "Enter compares · Tab completes · ↑↓ field · Esc cancels")
        self._sides = [FilterLine(text, _EXAMPLE, names=True) for text in (a, b)]
        for line in self._sides:
            line.select_on_focus = True
        self._within = FilterLine(str(within), "everything")
        self._offers = Lines(classes="line")
        self._loader = Loader(self, holds_keys=True)

    def body(self) -> ComposeResult:
        yield from (
            field("A", self._sides[0]),
            field("B", self._sides[1]),
            field("Within", self._within),
            self._offers,
        )

    def on_filter_line_offered(self, event: FilterLine.Offered) -> None:
        self._offers.show(look.offers(event.words))

    def action_submit(self) -> None:
        (a, b), within = (line.value for line in self._sides), self._within.value

        def read(session: Session) -> tuple[ModelComparison, Facets]:
            comparison = compare(session, side(session, a), side(session, b), selection.parse(within))
            return comparison, facets_of(session, comparison.b & selection.parse(within))

        self._loader.load(
            read, lambda loaded: self.app.switch_screen(CompareScreen(a, b, *loaded)), self.show_error
        )


class CompareScreen(page.Page):
    PLACE = "Compare"
    FOLLOWS_SCORER = True
    AUTO_FOCUS = "SampleList"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "zoom", "Diff", tooltip="Enlarge the diff, or show the list again"),
        Binding("n", "step(1)", "Next", tooltip="Go to the next problem"),
        Binding("p", "step(-1)", "Previous", tooltip="Go to the previous problem"),
        Binding("a", "open('a')", "Open A", tooltip="Open A's sample"),
        Binding("b", "open('b')", "Open B", tooltip="Open B's sample"),
        Binding("c", "causes", "Causes", tooltip="Group the failures of this list by cause"),
        page.HELP,
        *page.hidden(
            Binding("tab", "app.focus_next", tooltip="Go to the other pane"),
            *(
                Binding(
                    str(number),
                    f"change('{change}')",
                    tooltip=f"Show list {number}: {_LISTS[change]}",
                )
                for number, change in enumerate(Change, 1)
            ),
        ),
    )

    def __init__(self, a: str, b: str, comparison: ModelComparison, facets: Facets) -> None:
        super().__init__()
        self._names = a, b
        self._comparison, self._facets = comparison, facets
        self._change = next(change for change in Change if comparison.by_rate[change])
        self._tabs, self._list = Lines(classes="line"), SampleList()
        self._kinds, self._diff = TextPane("Kinds of cause", id="beside"), TextPane(id="diff")
        self._kinds.can_focus = False
        self._listing = Horizontal(self._list, self._kinds, id="listing")
        self._diff_loader = Loader(self)

    @property
    def _pairs(self) -> list[SamplePair]:
        return self._comparison.by_rate[self._change]

    @property
    def selection(self) -> Filter:
        """The listed samples of the side that fails: A's for fixed problems, and otherwise B's."""
        failing = (pair.a if self._change is Change.FIXED else pair.b for pair in self._pairs)
        return where("sample", *(row.id for row in failing)) if self._pairs else self._comparison.b

    def body(self) -> ComposeResult:
        yield Static(comparison_text.summary(self._comparison), classes="wrapped")
        yield Static(comparison_text.growth(self._comparison), classes="line")
        yield from (self._tabs, self._listing, self._diff)

    def on_mount(self) -> None:
        self._kinds.show(comparison_text.kind_table(self._comparison))
        self.action_change(self._change)

    def on_resize(self) -> None:
        shown = names.fit(self._names, max(12, (self.size.width - _TITLE_RESERVE) // 2))
        self.title_bar.show_place(f"Compare · A {shown[self._names[0]]} · B {shown[self._names[1]]}")
        self.call_after_refresh(self.on_grid_moved)

    def action_change(self, change: str) -> None:
        self._change = Change(change)
        labels = comparison_text.list_names(self._comparison)
        self._tabs.show(look.tabs(labels, list(Change).index(self._change)))
        self._list.take(array("q", (pair.b.id for pair in self._pairs)), self._facets, from_top=True)

    def action_zoom(self) -> None:
        self._listing.display = not self._listing.display
        (self._list if self._listing.display else self._diff).focus()

    def action_back(self) -> None:
        super().action_back() if self._listing.display else self.action_zoom()

    def action_step(self, step: int) -> None:
        self._list.move_to(self._list.row + step)

    def action_open(self, name: str) -> None:
        if ids := [getattr(pair, name).id for pair in self._pairs]:
            self.app.push_screen(
                SampleScreen(ids, self._list.row, lambda shown: self._list.move_to(ids.index(shown)))
            )

    def action_causes(self) -> None:
        self.app.list_causes(self.selection)

    def on_grid_moved(self) -> None:
        if not self._pairs:
            self._diff.border_title = ""
            self._diff.show(prose("None. 1 to 5 choose another list.", look.QUIET))
            return
        pair = self._pairs[self._list.row]
        self._diff_loader.load(
            lambda session: [cases.get(session, row.id) for row in pair],
            lambda both_cases: self._show(pair, *both_cases),
        )

    def _show(self, pair: SamplePair, a: Case, b: Case) -> None:
        same = "the same reply" if a.reply.text == b.reply.text else ""
        sides = (
            Text.assemble(f"{name} ", look.status(row.status)) for name, row in zip("AB", pair, strict=True)
        )
        self._diff.border_title = look.joined(*sides, f"id {b.sample.key}", same, b.sample.group)
        language, width = b.sample.language or a.sample.language, self._diff.scrollable_content_region.width
        self._diff.show(*diff(a.reply.text, b.reply.text, language, width))
