"""Exporting a selection."""

from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Checkbox, Input, OptionList

from graders.workspace import selection
from graders.workspace.exporting.available import available
from graders.workspace.exporting.exports import Offer, export
from graders.workspace.exporting.selected import TRAINING, TrainingOptions
from store.filter_keys import FilterError
from store.filters import Filter
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.filter_line import FilterLine
from tui.widgets.inputs import LineInput, PathLine, field, number_in
from tui.widgets.loader import Loader

_REASONING = "Keep the reasoning: {}"


class ExportDialog(Dialog):
    """Offers the kinds of export that can hold some of what the filter selects."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "choose(1)"), Binding("up", "choose(-1)")]

    def __init__(self, current: Filter, benchmark: str) -> None:
        super().__init__("Export", "↑↓ kind · Enter writes · Tab completes · Esc cancels")
        self._benchmark = benchmark
        self._offers: dict[str, Offer] = {}
        self._kind = self._suggested = ""
        self._kinds = OptionList(id="kinds", compact=True)
        self._kinds.can_focus = False
        self._path, self._filter = PathLine(), FilterLine(str(current), "everything")
        self._best = LineInput(placeholder="1 for each problem")
        self._reasoning = Checkbox(_REASONING.format("yes"), value=True, compact=True)
        self._for_training = (field("Best", self._best), self._reasoning)
        self._loader = Loader(self, holds_keys=True)

    def body(self) -> ComposeResult:
        yield self._kinds
        yield field("To", self._path)
        yield field("Filter", self._filter)
        for widget in self._for_training:
            widget.display = False
            yield widget

    def on_mount(self) -> None:
        self._look_up()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter:
            self._loader.holds_keys = not self._filter.has_focus  # typing must not wait
            self._look_up()

    def on_checkbox_changed(self) -> None:
        self._reasoning.label = _REASONING.format("yes" if self._reasoning.value else "no")

    def action_choose(self, step: int) -> None:
        if self._offers:
            self._kinds.highlighted = ((self._kinds.highlighted or 0) + step) % len(self._offers)
            self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        if self._offers:
            self._kind = list(self._offers)[self._kinds.highlighted or 0]
            for widget in self._for_training:
                widget.display = self._kind in TRAINING
            before, self._suggested = self._suggested, self._offers[self._kind].export.default_path
            if self._path.path.name == before != self._suggested:
                self._path.choose(self._suggested)

    def action_submit(self) -> None:
        path = self._path.path.absolute()
        if not self._offers:
            return
        if not self._path.value.strip():
            self.show_error("Name a file to write.")
        elif self.may_write(path):
            database, text = self.app.scored, self._filter.value
            self.attempt(lambda: export(database, self._kind, selection.parse(text), path, self._options()))

    def _options(self) -> TrainingOptions:
        best = number_in(self._best, "Best", 1, 10**6) if self._kind in TRAINING else None
        return TrainingOptions(int(best or 1), self._reasoning.value)

    def _look_up(self) -> None:
        with suppress(FilterError):  # it may be half typed, and Enter explains it
            chosen = selection.parse(self._filter.value)
            self._loader.load(lambda session: available(session, chosen), self._offer, self.show_error)

    def _offer(self, offers: dict[str, Offer]) -> None:
        self.show_error("" if offers else "Nothing to export: no sample matches.")
        if list(offers) == list(self._offers):
            return
        self._offers, width = offers, max(map(len, offers), default=0)
        self._kinds.set_options(
            Text.assemble(f"{name:{width}}  ", (offer.export.description, look.QUIET))
            for name, offer in offers.items()
        )
        if offers:
            for_benchmark = (
                name for name, offer in offers.items() if offer.benchmark == self._benchmark != ""
            )
            self._kinds.highlighted = list(offers).index(
                self._kind if self._kind in offers else next(for_benchmark, "csv")
            )
            self.on_option_list_option_highlighted()
