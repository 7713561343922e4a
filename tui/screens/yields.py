"""The screen that shows how many translations a build has accepted in each language."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.workspace.building import framing, ledger, originals, summary
from graders.workspace.building.settings import Build
from graders.workspace.running import progress
from store import runs
from store.database import Session
from store.filters import Filter, where
from store.run import Run
from tui import look
from tui.screens import page
from tui.widgets.grid import Grid, fitted
from tui.widgets.lines import Lines

Rows = Sequence[dict[str, str | int]]


class YieldScreen(page.Page):
    PLACE = "Yield"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("enter", "causes", "Causes", tooltip="Show why this language's translations failed"),
        Binding("a", "samples", "Samples", tooltip="List this language's translations"),
        Binding("d", "dropped", "Dropped", tooltip="List the functions that were dropped"),
        page.HELP,
    )

    def __init__(self, run: Run) -> None:
        super().__init__()
        self._run_id, self._build = run.id, Build.of(run.settings)
        self._rows: Rows = ()
        self._grid, self._details = Grid(), Lines(classes="details")

    @property
    def selection(self) -> Filter:
        language = where("lang", self._rows[self._grid.row]["language"]) if self._rows else Filter()
        return framing.selection(self._build.group) & language

    def body(self) -> ComposeResult:
        yield from (self._grid, self._details)

    def reload(self) -> None:
        self.title_bar.show_place(f"{self.PLACE} · {self._build.group}")
        self.loader.load(self._read, lambda loaded: self._show(*loaded))

    def _read(self, session: Session) -> tuple[Rows, Text]:
        run, standings = runs.get(session, self._run_id), ledger.read(session, self._build.group)
        return ledger.yields(standings), look.lines(
            look.line(summary.counts(session, self._build, standings)),
            look.joined(run.state, progress.tally([run])),
            look.line(run.note, look.WARNING) or look.line(self._build.out, look.QUIET),
        )

    def _show(self, rows: Rows, details: Text) -> None:
        self._rows = rows
        width = 6 if self.size.width < 140 else 60
        cells = [
            [
                *(Text(str(value), "" if value else look.QUIET) for value in row.values()),
                look.bar(int(row["accepted"]) / int(row["checks"]), width),
            ]
            for row in rows
        ]
        self._grid.fill(fitted((*ledger.HEADINGS, ""), cells, right=ledger.HEADINGS[1:]), cells)
        self._details.show(details)

    def action_causes(self) -> None:
        self.app.list_causes(self.selection)

    def action_samples(self) -> None:
        self.app.list_samples(self.selection)

    def action_dropped(self) -> None:
        self.app.list_samples(originals.selection(self._build.group) & where("status", "failed"))
