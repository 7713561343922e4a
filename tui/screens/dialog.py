"""What the dialogs have in common."""

from typing import ClassVar

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from tui import look
from tui.shell import Shell


class Dialog(ModalScreen[None]):
    app = getters.app(Shell)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("enter", "submit", priority=True),
    ]

    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self._title, self._hint = title, hint
        self._error = Static(classes="error")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="box", can_focus=False) as box:
            box.border_title, box.border_subtitle = self._title, self._hint
            yield from self.body()
            yield self._error

    def show_error(self, error: object = "") -> None:
        self._error.update(look.plain(error))

    def action_submit(self) -> None:
        self.dismiss()
