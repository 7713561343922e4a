"""The command palette. Textual's own searches in the background, so a quick Enter would run an old match."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.grid import Column, Grid
from tui.widgets.inputs import LineInput

_KEY_WIDTH, _TEXT_WIDTH = 5, 64


class PaletteEntry(NamedTuple):
    key: str
    name: str
    """The words that the footer and the code have for it."""
    text: str
    run: Callable[[], object]


def matching(commands: Sequence[PaletteEntry], typed: str) -> list[PaletteEntry]:
    """Returns the commands in which each typed word begins a word, first those that are named so."""
    words = typed.lower().split()

    def fits(text: str) -> bool:
        own = re.findall(r"[a-z0-9]+", text.lower())
        return all(any(each.startswith(word) for each in own) for word in words)

    found = [each for each in commands if fits(f"{each.name} {each.text}")]
    return sorted(found, key=lambda each: not fits(each.name))


class Palette(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]

    def __init__(self, commands: Sequence[PaletteEntry]) -> None:
        super().__init__("Commands", "Enter runs · ↑↓ choose · Esc closes")
        self._commands = self._shown = commands
        self._typed, self._grid = LineInput("", "type a word, such as trend or export"), Grid()
        self._grid.can_focus = False

    def body(self) -> ComposeResult:
        yield from (self._typed, self._grid)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._shown = matching(self._commands, self._typed.value)
        rows = [[Text(each.key, look.ACCENT), Text(each.text)] for each in self._shown]
        self._grid.fill([Column("key", _KEY_WIDTH), Column("", _TEXT_WIDTH)], rows)
        self._grid.move_to(0)
        self.show_error("" if rows else "Nothing on this screen fits those words.")

    def action_move(self, down: int) -> None:
        self._grid.action_move(down, 0)

    def action_submit(self) -> None:
        if self._shown:
            self.dismiss()
            self._shown[self._grid.row].run()
