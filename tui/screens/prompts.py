"""Dialogs that ask one thing and then do it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from tui import look
from tui.screens.dialog import Dialog
from tui.widgets.inputs import LineInput, PathLine, field


class PathDialog(Dialog):
    def __init__(self, title: str, default: str, write: Callable[[Path], str]) -> None:
        super().__init__(title, "Enter writes · Tab completes · Esc cancels")
        self._path, self._write = PathLine(default), write

    def body(self) -> ComposeResult:
        yield field("To", self._path)

    def action_submit(self) -> None:
        if self.may_write(path := self._path.path.absolute()):
            self.attempt(partial(self._write, path))


class NameDialog(Dialog):
    def __init__(self, title: str, default: str, work: Callable[[str], str]) -> None:
        super().__init__(title, "Enter renames · Esc cancels")
        self._line, self._work = LineInput(default), work

    def body(self) -> ComposeResult:
        yield field("Name", self._line)

    def action_submit(self) -> None:
        self.attempt(partial(self._work, self._line.value))


class ConfirmDialog(Dialog):
    """Asks for confirmation. It takes `y` and not Enter, which is too easily pressed twice."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "confirm"), Binding("n", "dismiss")]

    def __init__(self, title: str, question: str, work: Callable[[], str]) -> None:
        super().__init__(title, "y goes ahead · Esc cancels")
        self._question, self._work = question, work

    def body(self) -> ComposeResult:
        yield Static(look.plain(self._question))

    def action_confirm(self) -> None:
        self.attempt(self._work)
