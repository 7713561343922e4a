"""The filter, applied as it is typed."""

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Input, Label, Static

from graders.model.imported_row import COLUMN_PREFIX
from graders.workspace import selection
from store.filter_keys import KEYS, FilterError
from store.filters import Filter
from tui import look
from tui.widgets.filter_line import FilterLine
from tui.widgets.lines import Lines

_PAUSE_SECONDS = 0.05
_EXAMPLE = 'model:gpt-4o lang:rust,go status:failed -group:syntax_* "some text"'


class FilterBar(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "keep", "Keep filter", priority=True),
        Binding("escape", "undo", "Undo"),
    ]

    @dataclass
    class Changed(Message):
        selection: Filter

    def __init__(self, current: Filter) -> None:
        super().__init__()
        self.selection = self._before = current
        self._line = FilterLine(str(current), _EXAMPLE, in_form=False)
        self._line.can_focus = False
        self._pause: Timer | None = None
        self._error = Static(classes="error")
        self._error.display = False
        self._offers = Lines(classes="line")
        self._offers.display = False
        self.display = bool(current)

    def compose(self) -> ComposeResult:
        yield Horizontal(Label("/"), self._line)
        yield from (self._offers, self._error)

    def edit(self) -> None:
        self._before, self.display, self._line.can_focus = self.selection, True, True
        with self.prevent(Input.Changed):
            self._line.set(f"{self.selection} ".lstrip())
        self._offers.display = True
        self.on_filter_line_offered(FilterLine.Offered([*(f"{key}:" for key in KEYS), COLUMN_PREFIX]))
        self.screen.set_focus(self._line)

    def on_filter_line_offered(self, event: FilterLine.Offered) -> None:
        self._offers.show(look.offers(event.words))

    def apply(self, current: Filter) -> None:
        with self.prevent(Input.Changed):
            self._line.set(str(current))
        self.display = bool(current)
        self._change(current)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self._line.has_focus:
            if self._pause:
                self._pause.stop()
            self._pause = self.set_timer(_PAUSE_SECONDS, self._read_so_far)

    def _read_so_far(self) -> None:
        if self._line.has_focus:
            # Errors are shown only after a space, since until then the term may be half typed.
            self._read(explain=self._line.value.endswith(" "))

    def action_keep(self) -> None:
        if self._pause:
            self._pause.stop()
        if self._read(explain=True):
            self._leave(self.selection)

    def action_undo(self) -> None:
        self._leave(self._before)

    def _read(self, *, explain: bool) -> bool:
        try:
            current = selection.parse(self._line.value)
        except FilterError as error:
            self._error.update(look.plain(error))
            self._error.display = explain
            return False
        self._change(current)
        return True

    def _change(self, current: Filter) -> None:
        self._error.display = False
        if current != self.selection:
            self.selection = current
            self.post_message(self.Changed(current))

    def _leave(self, current: Filter) -> None:
        self._line.can_focus = self._offers.display = False
        self.screen.set_focus(next(iter(self.screen.focus_chain), None))
        self.apply(current)
