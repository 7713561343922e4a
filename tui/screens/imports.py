"""The screen that lists what has been imported."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.engine.settings import Settings
from graders.model.text import natural
from graders.workspace.importing import inventory
from graders.workspace.importing.inventory import Import
from graders.workspace.running import control
from store.filters import Filter, where
from store.run import RunKind
from store.sources import SourceKind
from tui import look, names
from tui.screens import page
from tui.screens.new_run import RunDialog
from tui.screens.prompts import ConfirmDialog, NameDialog
from tui.widgets.grid import Column, Grid, fitted
from tui.widgets.lines import Lines

_HEADINGS = ("benchmark", "variant", "model", "content")
_MIN_PATH_WIDTH = 24


class ImportsScreen(page.Page):
    PLACE = "Imports"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "samples", "Samples", tooltip="List this import's samples"),
        Binding("m", "rename", "Rename", tooltip="Rename this model"),
        Binding("D", "delete", "Delete", tooltip="Delete this import, after a confirmation"),
        Binding("c", "check", "Check", tooltip="Run the reference answers of this benchmark's problems"),
        Binding("C", "audit", "Audit", tooltip="Audit this benchmark: find weak, flaky or wrong tests"),
        page.HELP,
    )

    def __init__(self) -> None:
        super().__init__()
        self._imports: list[Import] = []
        self._grid, self._details = Grid(), Lines(classes="details")

    def body(self) -> ComposeResult:
        yield from (self._grid, self._details)

    def reload(self) -> None:
        self.loader.load(inventory.listed, self._take)

    def action_samples(self) -> None:
        if batch := self._current():
            is_replies = batch.first.kind == SourceKind.REPLIES
            self.app.list_samples(
                where("import", *(file.id for file in batch.files)) if is_replies else _benchmark(batch)
            )

    def action_rename(self) -> None:
        if (batch := self._current()) and batch.first.model:
            rename = partial(inventory.rename_model, self.app.database, batch.first.model)
            self.app.push_screen(
                NameDialog("Rename the model, in every benchmark", batch.first.model, rename)
            )
        elif batch:
            self.app.tell("Only a row of replies has a model to rename.")

    def action_delete(self) -> None:
        if batch := self._current():
            self.app.push_screen(
                ConfirmDialog("Delete", batch.question, partial(inventory.delete, self.app.database, batch))
            )

    def action_check(self) -> None:
        if batch := self._current():
            self.app.start(
                partial(control.check, self.app.database, _benchmark(batch), Settings()),
                "No problem is left to check.",
            )

    def action_audit(self) -> None:
        if batch := self._current():
            self.app.push_screen(RunDialog(_benchmark(batch), RunKind.CHECK))

    def _current(self) -> Import | None:
        return self._imports[self._grid.row] if self._imports else None

    def _take(self, imports: list[Import]) -> None:
        self._imports = sorted(imports, key=_order)
        self._draw()

    def on_resize(self) -> None:
        self._draw()

    def _draw(self) -> None:
        batches, width = self._imports, self.size.width
        others = max(
            (len(batch.first.benchmark + batch.first.variant + batch.content) for batch in batches), default=0
        )
        models = names.fit({batch.first.model for batch in batches}, max(16, width - others - 14))
        texts = (
            (batch.first.benchmark, batch.first.variant, models[batch.first.model], batch.content)
            for batch in batches
        )
        rows = [[look.line(text) for text in row] for row in texts]
        columns = fitted(_HEADINGS, rows)
        if (room := width - 3 - sum(column.width + 1 for column in columns)) >= _MIN_PATH_WIDTH:
            columns.append(Column("path", room))
            for row, batch in zip(rows, batches, strict=True):
                row.append(look.line(look.shortened(batch.path, room, keep_end=True)))
        self._grid.fill(columns, rows)

    def on_grid_moved(self) -> None:
        batch = self._current()
        path = batch and look.shortened(batch.path, self.size.width - 2, keep_end=True)
        self._details.show(look.line(path or "Nothing yet. Press i to import."))


def _benchmark(batch: Import) -> Filter:
    return where("benchmark", batch.first.benchmark)


def _order(batch: Import) -> tuple[str, ...]:
    first = batch.first
    return first.benchmark, first.kind, natural(first.variant), natural(first.model)
