"""Importing: browse to a path, see what is recognised in it, and take it."""

import asyncio
import threading
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.suggester import SuggestFromList
from textual.widgets import Input, OptionList

from graders.files.errors import UnclearBenchmarkError
from graders.workspace.importing import inventory
from graders.workspace.importing.importer import import_paths
from graders.workspace.importing.report import ImportReport
from toolchains.errors import ExpectedError
from tui import look
from tui.screens import page
from tui.screens.columns import ColumnsDialog
from tui.screens.prompts import ConfirmDialog
from tui.widgets.import_fields import ImportFields
from tui.widgets.inputs import PathLine, field
from tui.widgets.text_pane import Paragraph, TextPane, prose

_HINT = (
    "Type a file, folder or archive. Tab completes, and ↑↓ pick an entry.\n"
    "Enter shows what is recognised in it."
)


class _Request(NamedTuple):
    """The contents of the form. Enter imports only if they are unchanged since the preview."""

    path: Path
    fields: tuple[str, ...]
    columns: dict[str, str]


class _AbandonedError(Exception):
    pass


class ImportScreen(page.Page):
    PLACE = "Import"
    AUTO_FOCUS = "PathLine"
    BINDINGS: ClassVar[list[BindingType]] = [
        page.BACK,
        Binding("enter", "proceed", "Preview, then import", priority=True),
        Binding("down", "pick(1)", "Pick", key_display="↑↓"),
        Binding("up", "pick(-1)", show=False),
        Binding("shift+tab", "app.focus_previous", "Field", key_display="⇧tab"),
        Binding("pagedown", "scroll_report(1)", show=False, priority=True),
        Binding("pageup", "scroll_report(-1)", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._path = PathLine("", "here, or a path such as ~/results/")
        self._fields = ImportFields()
        self._names: list[str] = []
        self._entries = OptionList(id="entries")
        self._report = TextPane("Preview")
        self._entries.can_focus = self._report.can_focus = False
        self._previewed: _Request | None = None
        self._columns: dict[str, str] = {}
        self._abandon = threading.Event()
        self._importing = False

    def body(self) -> ComposeResult:
        yield field("Path", self._path)
        yield from self._fields.compose()
        yield Container(self._entries, self._report, id="panes")

    def on_mount(self) -> None:
        self._browse()

    def on_unmount(self) -> None:
        self._abandon.set()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._path:
            self._columns = {}
            self._browse()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._enter(self._names[event.option_index])

    def action_pick(self, step: int) -> None:
        """Moves the highlight in the list of entries.

        Moving above the first entry removes the highlight, so that Enter takes the typed path.
        """
        picked = (-1 if self._entries.highlighted is None else self._entries.highlighted) + step
        self._entries.highlighted = None if picked < 0 else picked

    def action_scroll_report(self, direction: int) -> None:
        self._report.scroll_relative(y=direction * self._report.size.height, animate=False)

    def action_proceed(self) -> None:
        if self._entries.highlighted is not None:
            self._enter(self._names[self._entries.highlighted])
        elif not self._importing:
            request = self._request()
            self.run_worker(self._import(request, preview=request != self._previewed), exclusive=True)

    def action_back(self) -> None:
        if self._importing:
            self.app.tell("The import has stopped. The files that it had finished are kept.")
        super().action_back()

    def _take_columns(self, columns: dict[str, str]) -> None:
        self._columns = columns
        self.action_proceed()

    def _request(self) -> _Request:
        return _Request(self._path.path, self._fields.values, self._columns)

    def _enter(self, name: str) -> None:
        self._entries.highlighted = None
        if name == "../":
            self._path.set(str(self._path.path.resolve().parent).rstrip("/") + "/")
        else:
            self._path.choose(name)

    def _browse(self) -> None:
        at_folder = self._path.value.rpartition("/")[2] == ""
        self._names = self._path.completions() + (["../"] if at_folder else [])
        self._entries.set_options(
            [look.line(name, look.ACCENT if name.endswith("/") else "") for name in self._names]
        )
        folder = self._path.path if at_folder else self._path.path.parent
        self._entries.border_title = look.line(folder.absolute())
        if not self._importing and self._previewed != self._request():
            self._previewed = None
            self._report.show(prose(_HINT, look.QUIET))

    async def _import(self, request: _Request, *, preview: bool) -> None:
        self._abandon.set()
        self._abandon = abandon = threading.Event()
        self._importing, self._previewed = not preview, None
        self._report.border_title = "Preview" if preview else "Import"
        counts = [0, 0]

        def progress(done: int, total: int) -> None:
            counts[:] = done, total
            if abandon.is_set():
                raise _AbandonedError

        def show_progress() -> None:
            self._report.show(
                prose(f"{'Reading' if preview else 'Importing'}: {counts[0]:,} of {counts[1]:,} files")
            )

        show_progress()
        ticker = self.set_interval(0.3, show_progress)
        try:
            chosen = replace(self._fields.options(), preview=preview, columns=request.columns)
            with self.app.keyboard.held():
                report = await asyncio.to_thread(
                    import_paths, self.app.database, [request.path], chosen, progress
                )
        except ExpectedError as error:
            self._report.show(prose(str(error), look.BAD))
        else:
            self._previewed = request if preview and report.taken else None
            self._report.show(_paragraphs(report, preview))
            if isinstance(report.unclear, UnclearBenchmarkError):
                self._fields.benchmark.suggester = SuggestFromList(report.unclear.names)
                self._fields.benchmark.focus()
            elif report.unclear:
                self.app.push_screen(ColumnsDialog(report.unclear, self._take_columns))
            elif not preview and (joinable := report.joinable()):
                join = partial(inventory.join_models, self.app.database, joinable)
                self.app.push_screen(ConfirmDialog("Join models", inventory.join_question(joinable), join))
        finally:
            ticker.stop()
            self._importing = False
        self.app.poll()


def _paragraphs(report: ImportReport, preview: bool) -> list[Paragraph]:
    if not report.taken:
        lead = "Nothing to import here."
    else:
        lead = (
            "Press Enter to import:"
            if preview
            else "Imported. Choose another path, or press Esc and then n to grade."
        )
    sections = (
        ([lead], f"bold {look.GOOD if report.taken else look.BAD}"),
        (report.complaints(), look.BAD),
        (report.summary(), ""),
        (report.remarks(), look.QUIET),
        (report.warnings(), look.WARNING),
        (report.leftovers(), look.QUIET),
    )
    return [paragraph for lines, style in sections for text in lines for paragraph in prose(text, style)]
