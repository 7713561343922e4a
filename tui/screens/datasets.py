"""The public datasets: one key downloads and imports one."""

import asyncio
import threading
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.workspace.datasets import catalogue
from graders.workspace.datasets.catalogue import Dataset
from toolchains.errors import ExpectedError
from tui import look
from tui.screens import page
from tui.widgets.grid import Grid, fitted
from tui.widgets.text_pane import TextPane, prose

_HEADINGS = ("name", "here", "content", "benchmark", "licence", "source")
_NARROW_COLUMNS = 3


class DatasetsScreen(page.Page):
    PLACE = "Datasets"
    AUTO_FOCUS = "Grid"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "get", "Get", tooltip="Download this dataset, and import it"),
        Binding("tab", "app.focus_next", "Pane", show=False),
        page.HELP,
    )

    def __init__(self) -> None:
        super().__init__()
        self._grid, self._pane = Grid(), TextPane()
        self._described, self._is_getting = -1, False
        self._stop = threading.Event()

    def body(self) -> ComposeResult:
        yield from (self._grid, self._pane)

    def on_mount(self) -> None:
        self._fill()

    def on_resize(self) -> None:
        self.call_after_refresh(self._fill)

    def on_unmount(self) -> None:
        self._stop.set()

    def on_grid_moved(self) -> None:
        if not self._is_getting and self._grid.row != self._described:
            self._described = self._grid.row
            dataset = catalogue.every()[self._grid.row]
            pin = f"It is pinned by {dataset.pinned_by}." if dataset.pinned_by else "It is not pinned."
            self._pane.border_title = dataset.name
            self._pane.remove_class("-tall")
            todo = "It is downloaded, and Enter imports it." if dataset.is_downloaded else "Enter gets it."
            self._say(dataset.about, f"From {dataset.source}. {pin}", f"Licence: {dataset.licence}. {todo}")

    def action_get(self) -> None:
        if not self._is_getting:
            self._is_getting = True
            self.run_worker(self._get(catalogue.every()[self._grid.row]))

    def action_back(self) -> None:
        if self._is_getting:
            self.app.tell("The download has stopped. The files that it had finished are kept.")
        super().action_back()

    def _fill(self) -> None:
        rows = [
            [
                look.line(dataset.name),
                Text("✓ yes" if dataset.is_downloaded else "", look.GOOD),
                *map(look.line, (dataset.about, dataset.benchmark, dataset.licence, dataset.source)),
            ]
            for dataset in catalogue.every()
        ]
        headings = _HEADINGS if self.has_class("-wide") else _HEADINGS[:_NARROW_COLUMNS]
        self._grid.fill(fitted(headings, rows), rows)

    def _say(self, *lines: str, style: str = "") -> None:
        self._pane.show([paragraph for line in lines for paragraph in prose(line, style)])

    async def _get(self, dataset: Dataset) -> None:
        from graders.workspace.datasets import getting  # imported here, since it would slow the app's start

        latest = (0, len(dataset.files), "")

        def progress(done: int, total: int, note: str) -> None:
            nonlocal latest
            latest = done, total, note
            if self._stop.is_set():
                raise getting.DownloadStoppedError

        def show_progress() -> None:
            done, total, note = latest
            said = look.line(f"File {min(done + 1, total)} of {total}: {note}")
            self._pane.show(prose(look.lines(look.bar(done / max(1, total), 30), said)))

        ticker = self.set_interval(0.2, show_progress)
        try:
            report = await asyncio.to_thread(getting.get, self.app.database, dataset, progress)
            lines, is_good = [*report.complaints(), *report.summary(), *report.warnings()], not report.errors
        except (ExpectedError, OSError) as error:
            lines, is_good = str(error).split("\n"), False
        finally:
            ticker.stop()
        self._is_getting, self._described = False, self._grid.row
        self._pane.set_class(not is_good, "-tall")
        self._say(*lines, style=look.GOOD if is_good else look.BAD)
        self._fill()
        self.app.poll()
