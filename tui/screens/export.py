"""Exporting a selection."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from graders import selection
from graders.exporting.kinds import KINDS, export
from store.filters import Filter, where
from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.filter_line import FilterLine
from tui.widgets.inputs import PathLine, field


class ExportDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "choose(1)"), Binding("up", "choose(-1)")]

    def __init__(self, current: Filter, benchmark: str) -> None:
        super().__init__("Export", "↑↓ kind · Enter writes · Tab completes · Esc cancels")
        options = (
            Text.assemble(f"{name:11}", (kind.description, look.QUIET)) for name, kind in KINDS.items()
        )
        self._kinds = OptionList(*options, id="kinds", compact=True)
        self._kinds.can_focus = False
        own = set(where("benchmark", benchmark).terms)
        self._kind = next((name for name, kind in KINDS.items() if own <= set(kind.holds.terms)), "csv")
        self._kinds.highlighted = list(KINDS).index(self._kind)
        self._path = PathLine(KINDS[self._kind].default_name)
        self._filter = FilterLine(str(current), "everything")

    def body(self) -> ComposeResult:
        yield self._kinds
        yield field("To", self._path)
        yield field("Filter", self._filter)

    def action_choose(self, step: int) -> None:
        self._kinds.highlighted = ((self._kinds.highlighted or 0) + step) % len(KINDS)
        self.on_option_list_option_highlighted()

    def on_option_list_option_highlighted(self) -> None:
        before, self._kind = self._kind, list(KINDS)[self._kinds.highlighted or 0]
        if self._path.path.name == KINDS[before].default_name:
            self._path.choose(KINDS[self._kind].default_name)

    def action_submit(self) -> None:
        path = self._path.path.absolute()
        if not self._path.value.strip():
            self.show_error("Name a file to write.")
        elif self.may_write(path):
            database, text = self.app.database, self._filter.value
            self.attempt(lambda: export(database, self._kind, selection.parse(text), path))
