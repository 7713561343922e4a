"""The keys that work on the screen underneath."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from store.filters import KEYS
from tui import look
from tui.screens.dialog import Dialog

_EVERYWHERE = (("j k g G", "Move, as do the arrows"), (": ^p", "Open the command palette"))


class HelpScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "dismiss")]

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        super().__init__("Keys", "Esc closes")
        self._keys = [*keys, *_EVERYWHERE]

    def body(self) -> ComposeResult:
        yield Static(
            Text("\n").join(Text.assemble((f"{key:9}", look.ACCENT), what) for key, what in self._keys)
        )
        yield Static(Text(f"Filter keys: {' '.join(KEYS)}", look.QUIET), classes="note")
