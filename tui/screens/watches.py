"""Watched folders: starting a watch, reading what it says, and stopping it."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from graders.engine.settings import Settings
from graders.workspace.watching import process
from graders.workspace.watching.process import RunningWatch
from graders.workspace.watching.watcher import Watch
from toolchains.errors import ExpectedError
from tui import look, names
from tui.screens import page
from tui.screens.dialog import Dialog
from tui.shell import Pulse
from tui.widgets.grid import Column, Grid
from tui.widgets.import_fields import ImportFields
from tui.widgets.inputs import PathLine, field
from tui.widgets.sandbox_choice import SandboxChoice
from tui.widgets.text_pane import TextPane, prose

_ABOUT = "Its files are imported and graded as they arrive or grow, also after you quit."
_LOG_BYTES = 32_000
_LOG_SECONDS = 1


class WatchDialog(Dialog):
    def __init__(self) -> None:
        super().__init__("Watch a folder", "Enter starts · Tab completes · ↑↓ field · Esc cancels")
        self._folder = PathLine("", "a path such as ~/run/checkpoints/")
        self._fields, self._unconfined = ImportFields(), SandboxChoice(self.show_error)

    def body(self) -> ComposeResult:
        yield field("Folder", self._folder)
        yield from self._fields.compose()
        yield from (self._unconfined, Static(look.plain(_ABOUT, look.QUIET), classes="note"))

    def action_submit(self) -> None:
        if not self._folder.value.strip():
            self.show_error("Name a folder to watch.")
            return
        try:
            watch = Watch(
                self._folder.path, self._fields.options(), Settings(no_sandbox=self._unconfined.value)
            )
        except ExpectedError as error:
            self.show_error(error)
            return
        database = self.app.database
        self.attempt(lambda: f"Watching {process.start(database, watch).folder}. S shows the trend.")


class WatchesScreen(page.Page):
    PLACE = "Watches"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("w", "start", "Watch a folder", tooltip="Watch a folder, and grade what arrives in it"),
        Binding("c", "stop", "Stop", tooltip="Stop this watch; what is queued is still graded"),
        page.TREND,
        page.RUNS,
        page.HELP,
        *page.hidden(Binding("tab", "app.focus_next", tooltip="Go to the other pane")),
    )

    def __init__(self) -> None:
        super().__init__()
        self._watches: Sequence[RunningWatch] = ()
        self._grid, self._log = Grid(), TextPane("Log, newest first")

    def body(self) -> ComposeResult:
        yield from (self._grid, self._log)

    def on_mount(self) -> None:
        self.set_interval(_LOG_SECONDS, self.on_grid_moved)
        if not process.listed(self.app.database):
            self.action_start()

    def on_resize(self) -> None:
        self.take_pulse(self.app.pulse)

    def take_pulse(self, pulse: Pulse) -> None:
        super().take_pulse(pulse)
        self._watches, width = pulse.watches, max(10, self.size.width - 3)
        folders = [str(watch.folder) for watch in self._watches]
        shown = names.fit(folders, width)
        self._grid.styles.height = min(len(folders), 8) + 2
        self._grid.fill([Column("folder", width)], [[look.line(shown[folder])] for folder in folders])

    def action_start(self) -> None:
        self.app.push_screen(WatchDialog())

    def action_stop(self) -> None:
        if self._watches:
            folder = self._watches[self._grid.row].folder
            self.app.tell(f"Stopping the watch of {folder}…")
            self.app.perform(partial(process.stop, self.app.database, folder), partial(self._stopped, folder))

    def _stopped(self, folder: Path, _: object) -> None:
        if any(watch.folder == folder for watch in process.listed(self.app.database)):
            self.app.tell(f"The watch of {folder} will stop once it has finished its import.")
        else:
            self.app.tell(f"Stopped watching {folder}.")

    def on_grid_moved(self) -> None:
        if not self._watches:
            self._log.show(prose("No folder is being watched. Press w to watch one.", look.QUIET))
            return
        lines = reversed(_last_lines(self._watches[self._grid.row].log))
        self._log.show([paragraph for line in lines for paragraph in prose(line, _style(line))])


def _last_lines(log: Path) -> list[str]:
    try:
        with log.open("rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - _LOG_BYTES))
            lines = file.read().decode(errors="replace").splitlines()
    except OSError:
        lines, start = [], 0
    return (lines[1:] if start else lines) or ["This watch writes to the terminal that started it."]


def _style(line: str) -> str:
    return look.BAD if " Error: " in line else look.WARNING if " Warning: " in line else ""
