"""Asking which column of a table is which."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.suggester import SuggestFromList
from textual.widgets import Static

from graders.files.columns import ROLES
from graders.files.errors import UnclearColumnsError
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.inputs import LineInput, field


class ColumnsDialog(Dialog):
    def __init__(self, unclear: UnclearColumnsError, chosen: Callable[[dict[str, str]], object]) -> None:
        super().__init__("Which column is which?", "Enter previews · → completes · ↑↓ field · Esc cancels")
        self._columns, self._chosen = unclear.columns, chosen
        self._lines = {
            role: LineInput(
                unclear.obvious.get(role, ""), "none, if it is a dataset" if role == "reply" else "none"
            )
            for role in ROLES
        }
        for line in self._lines.values():
            line.suggester = SuggestFromList([look.line(name).plain for name in self._columns])

    def body(self) -> ComposeResult:
        yield Static(look.plain(f"The file has: {', '.join(self._columns[:40])}"))
        yield from (field(role.title(), line) for role, line in self._lines.items())

    def action_submit(self) -> None:
        named = {role: line.value.strip().lower() for role, line in self._lines.items()}
        if wrong := [role for role, name in named.items() if name and name not in self._columns]:
            self.show_error(f"Name one of the file's columns for the {wrong[0]}.")
        else:
            self.dismiss()
            self._chosen(named)
