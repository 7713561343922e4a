"""The help screen, which lists every key, beginning with those of the screen underneath."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from store.filter_keys import KEYS
from tui import look
from tui.screens.dialog import Dialog

MOVING = (
    ("j k h l", "Move, as do the arrows; g and G go to the ends"),
    (": ^p", "Open the menu of all jobs, and search it"),
)


class HelpScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q", "dismiss"),
        Binding("j,down", "scroll(1)"),
        Binding("k,up", "scroll(-1)"),
        Binding("pagedown,space", "scroll(18)"),
        Binding("pageup", "scroll(-18)"),
    ]

    def __init__(self, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__("Keys", "j k scroll · Esc closes")
        self._sections = sections

    def body(self) -> ComposeResult:
        for title, keys in self._sections.items():
            lines = (Text.assemble((f"{key:8}", look.ACCENT), what) for key, what in keys)
            yield Static(look.lines(Text(title, "bold"), *lines, Text()))
        yield Static(Text(f"Filter keys: {' '.join(KEYS)}", look.QUIET))

    def action_scroll(self, lines: int) -> None:
        self.query_one("#box").scroll_relative(y=lines, animate=False)
