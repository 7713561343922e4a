"""The actions that work alike on one sample, the marked ones, a cause or a whole filter."""

from functools import partial

from textual.binding import Binding

from graders.engine.settings import Settings
from graders.workspace.running import control
from store.filters import Filter
from store.run import RunKind
from tui.screens import page
from tui.screens.annotate import AnnotateDialog
from tui.screens.generate import GenerateDialog
from tui.screens.new_run import RunDialog
from tui.screens.override import OverrideDialog
from tui.widgets.filter_bar import FilterBar

RERUN = Binding("r", "rerun", "Rerun", tooltip="Rerun what is marked, or what the cursor is on")
RERUN_WITH = Binding(
    "R", "rerun_with", "Rerun…", tooltip="Rerun it with a longer limit or as another language"
)
REPAIR = Binding("F", "repair", "Repair", tooltip="Send these failures back to a model, as the next round")
TAG = Binding("T", "annotate", "Tag", tooltip="Tag it, or write a note on it")
OVERRIDE = Binding("o", "override", "Override", tooltip="Set its status or blame by hand, or undo that")
FILTER = Binding("slash", "filter", "Filter", tooltip="Filter as you type")
MARK_ALL = Binding("asterisk", "mark_all", "All", tooltip="Mark everything that the filter selects")


class TriagePage(page.Page):
    """A page whose samples can be rerun, repaired, tagged and overridden."""

    FOLLOWS_SCORER = True

    def take_target(self) -> Filter | None:
        """Returns the filter for the samples that an action applies to, and clears the marks."""
        raise NotImplementedError

    def take_rerun_target(self) -> Filter | None:
        return self.take_target()

    def action_rerun(self) -> None:
        if (target := self.take_rerun_target()) is not None:
            self.app.start(partial(control.rerun, self.app.scored, target, Settings()))

    def action_rerun_with(self) -> None:
        if (target := self.take_rerun_target()) is not None:
            self.app.push_screen(RunDialog(target, RunKind.RERUN))

    def action_repair(self) -> None:
        if (target := self.take_target()) is not None:
            self.app.push_screen(GenerateDialog(target, repair=True))

    def action_annotate(self) -> None:
        if (target := self.take_target()) is not None:
            self.app.push_screen(AnnotateDialog(target))

    def action_override(self) -> None:
        if (target := self.take_target()) is not None:
            self.app.push_screen(OverrideDialog(target))


class FilteredPage(TriagePage):
    def __init__(self, current: Filter) -> None:
        super().__init__()
        self.filter_bar = FilterBar(current)
        self.all_marked = False

    @property
    def selection(self) -> Filter:
        return self.filter_bar.selection

    def redraw(self) -> None:
        """Draws the page again from the data already loaded, without a query."""

    def on_filter_bar_changed(self) -> None:
        self.all_marked = False
        self.reload()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def action_filter(self) -> None:
        self.filter_bar.edit()

    def action_mark_all(self) -> None:
        self.all_marked = not self.all_marked
        self.redraw()

    def take_all(self) -> bool:
        """Clears the "all marked" state, and returns whether it was set."""
        was, self.all_marked = self.all_marked, False
        if was:
            self.redraw()
        return was
