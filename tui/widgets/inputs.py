"""One-line fields."""

import os
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label

from graders.model.errors import UserError
from graders.model.text import printable

_MAX_ENTRIES = 500


class LineInput(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(printable(value), placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False  # an idle screen should send nothing over SSH

    def on_mount(self) -> None:
        self.cursor_position = len(self.value)

    def set(self, value: str) -> None:
        self.value = printable(value)
        self.cursor_position = len(self.value)


class PathLine(LineInput):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "complete", "Complete")]

    @property
    def path(self) -> Path:
        return Path(os.path.expanduser(self.value.strip().strip("'\"")))  # noqa: PTH111 - never raises

    def completions(self) -> list[str]:
        """Returns the file names that continue what is typed, folders first and with a slash."""
        folder, start = os.path.split(self.value)
        try:
            with os.scandir(os.path.expanduser(folder or ".")) as entries:  # noqa: PTH111
                names = [
                    entry.name + ("/" if os.path.isdir(entry) else "")  # noqa: PTH112
                    for entry in entries
                    if entry.name.lower().startswith(start.lower())
                    and (start or not entry.name.startswith("."))
                ]
        except (OSError, ValueError):
            return []
        return sorted(names, key=lambda name: (not name.endswith("/"), name.lower()))[:_MAX_ENTRIES]

    def choose(self, name: str) -> None:
        self.set(self.value[: self.value.rfind("/") + 1] + name)

    def action_complete(self) -> None:
        """Completes the path as far as the matching names agree.

        If there is nothing to add, Tab moves to the next field, as it does elsewhere.
        """
        names, start = self.completions(), self.value.rpartition("/")[2]
        fitting = [name for name in names if name.startswith(start)] or names
        common = os.path.commonprefix(fitting)  # noqa: RUF071 - by character is what completion wants
        if len(common) > len(start):
            self.choose(common)
        elif len(names) < 2:
            self.screen.focus_next()


def field(label: str, line: LineInput) -> Horizontal:
    return Horizontal(Label(label), line, classes="field")


def number_in(line: LineInput, name: str, least: float, most: float, unit: str = "") -> float | None:
    """Reads a field's number, or None if it is empty. Raises UserError unless it is a number in the range."""
    if not (text := line.value.strip().removesuffix(unit)):
        return None
    with suppress(ValueError):
        if least <= float(text) <= most:
            return float(text)
    raise UserError(f"{name} must be a number from {least:g} to {most:,.0f}.")
