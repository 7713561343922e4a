"""The menu of jobs, which is also the command palette.

Textual's own palette searches in the background, so a quick Enter there would run an old match.
"""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui import look
from tui.screens import page
from tui.screens.dialog import Dialog
from tui.widgets.grid import Column, Grid
from tui.widgets.inputs import LineInput

JOBS = {
    "Import": (page.IMPORT, page.DATASETS, page.IMPORTS),
    "Grade": (page.NEW_RUN, page.RUNS),
    "Triage": (page.CAUSES, page.FAILURES),
    "Compare": (page.COMPARE,),
    "Evaluate": (page.EVALUATE, page.GENERATE),
    "Training": (page.WATCHES, page.TREND),
    "Problems": (page.PROBLEMS, page.AUDIT),
    "Scorers": (page.SCORER, page.JUDGE),
    "Export": (page.EXPORT,),
    "Machine": (page.TOOLCHAINS, page.LIBRARIES),
}
"""What the menu offers on every page, by group. All of it must show at 80×24 without scrolling."""
OTHER_KEYS = "More"
_COLUMNS = (Column("job", 9), Column("key", 5), Column("", 58))


class MenuEntry(NamedTuple):
    group: str
    key: str
    """The key that does the same without the menu, or an empty string if this page has none."""
    name: str
    """Its label in the footer and its action's name, which a search also looks at."""
    text: str
    run: Callable[[], object]


def matching(entries: Sequence[MenuEntry], typed: str) -> list[MenuEntry]:
    """Returns the entries that have the typed key, or in which each typed word begins a word.

    The entry with that key comes first, and then those whose name matches.
    """
    typed_words = typed.lower().split()

    def fits(text: str) -> bool:
        words = re.findall(r"[a-z0-9]+", text.lower())
        return all(any(word.startswith(start) for word in words) for start in typed_words)

    def has_key(entry: MenuEntry) -> bool:
        return bool(entry.key) and entry.key == typed

    matches = [
        entry for entry in entries if has_key(entry) or fits(f"{entry.group} {entry.name} {entry.text}")
    ]
    return sorted(matches, key=lambda entry: (not has_key(entry), not fits(entry.name)))


class Menu(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("pageup", "page(-1)"),
    ]

    def __init__(self, entries: Sequence[MenuEntry]) -> None:
        super().__init__("Menu", "↑↓ choose · Enter runs · Esc closes")
        self._entries = self._shown = entries
        self._typed, self._grid = LineInput("", "type a word or a key, such as trend or x"), Grid()
        self._grid.can_focus = False

    def body(self) -> ComposeResult:
        yield from (self._typed, self._grid)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._shown = matching(self._entries, self._typed.value)
        rows, group_above = [], ""
        for entry in self._shown:
            group = Text("" if entry.group == group_above else entry.group, "bold")
            rows.append([group, Text(entry.key, look.ACCENT), Text(entry.text)])
            group_above = entry.group
        self._grid.fill(
            _COLUMNS, rows or [[Text(), Text(), Text("Nothing on this screen fits those words.")]]
        )
        self._grid.move_to(0)

    def action_move(self, down: int) -> None:
        self._grid.action_move(down, 0)

    def action_page(self, direction: int) -> None:
        self._grid.action_page(direction)

    def action_submit(self) -> None:
        if self._shown:
            self.dismiss()
            self._shown[self._grid.row].run()
