"""One sample in full."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Static

from graders.running import runs
from graders.running.settings import Settings
from store import queries
from store.filters import Filter, where
from store.queries import Case
from store.tables import Attempt
from tui import look
from tui.screens import page
from tui.screens.new_run import RunDialog
from tui.widgets import case_text
from tui.widgets.text_pane import TextPane, prose

_VIEWS = ("Code", "Prompt", "Reply", "Attempts")


class SampleScreen(page.Page):
    AUTO_FOCUS = "#main"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding("n", "step(1)", "Next", tooltip="Open the next sample of the list"),
        Binding("p", "step(-1)", "Previous", tooltip="Open the previous sample of the list"),
        *(
            Binding(str(number + 1), f"view({number})", show=False, tooltip=f"Show the {view.lower()}")
            for number, view in enumerate(_VIEWS)
        ),
        Binding("tab", "app.focus_next", "Pane", tooltip="Go to the other pane"),
        Binding("r", "rerun", "Rerun", tooltip="Rerun this sample"),
        Binding("R", "rerun_with", "With limit", tooltip="Rerun this sample with other settings"),
        page.HELP,
    )

    def __init__(self, ids: Sequence[int], index: int, moved: Callable[[int], None]) -> None:
        super().__init__()
        self._ids, self._index, self._moved = ids, index, moved
        self._view = 0
        self._identity, self._verdict = Static(classes="line"), Static(classes="line")
        self._main, self._diagnostics = TextPane(id="main"), TextPane("Diagnostics", id="diagnostics")

    @property
    def selection(self) -> Filter:
        return where("sample", self._ids[self._index])

    def body(self) -> ComposeResult:
        yield from (self._identity, self._verdict, Container(self._main, self._diagnostics, id="panes"))

    def reload(self) -> None:
        sample_id = self._ids[self._index]
        self.load(
            lambda session: (queries.case_of(session, sample_id), queries.attempts(session, sample_id)),
            lambda found: self._show(*found),
        )

    def action_step(self, step: int) -> None:
        self._index = max(0, min(self._index + step, len(self._ids) - 1))
        self._moved(self._ids[self._index])
        self.reload()

    def action_view(self, view: int) -> None:
        self._view = view
        self.reload()

    def action_rerun(self) -> None:
        self.app.start(partial(runs.rerun, self.app.database, self.selection, Settings()))

    def action_rerun_with(self) -> None:
        self.app.push_screen(RunDialog(self.selection, rerun=True))

    def _show(self, case: Case, attempts: Sequence[Attempt]) -> None:
        self.title_bar.show_place(f"Sample · {self._index + 1:,} of {len(self._ids):,}")
        self._identity.update(case_text.identity(case.sample))
        self._verdict.update(case_text.verdict(case.sample))
        self._main.border_title = Text("  ").join(
            Text(f"[{number + 1} {view}]", f"bold {look.ACCENT}")
            if number == self._view
            else Text(f"{number + 1} {view}")
            for number, view in enumerate(_VIEWS)
        )
        match _VIEWS[self._view]:
            case "Code":
                self._main.show(*case_text.program(case))
            case "Prompt":
                self._main.show(case_text.prompt(case))
            case "Reply":
                self._main.show(prose(case.reply.text))
            case "Attempts":
                self._main.show(case_text.history(attempts))
        self._diagnostics.show(case_text.diagnostics(case))
