"""What the full screens have in common."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar, TypeVar

from sqlmodel import Session
from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer
from textual.worker import Worker

from graders.errors import EXPECTED
from store.filters import Filter
from tui.screens.export import ExportDialog
from tui.screens.new_run import RunDialog
from tui.shell import Pulse, Shell
from tui.widgets.title_bar import TitleBar

T = TypeVar("T")

# A binding's tooltip is its line in the help and its entry in the command palette.
BACK = Binding("escape", "back", "Back", tooltip="Go back")
IMPORT = Binding("i", "app.open('import')", "Import", tooltip="Import files")
NEW_RUN = Binding("n", "new_run", "New run", tooltip="Grade what is pending or ungraded")
RUNS = Binding("u", "app.open('runs')", "Runs", tooltip="Show the runs")
EXPORT = Binding("x", "export", "Export", tooltip="Export what the filter selects")
TOOLCHAINS = Binding("t", "app.open('toolchains')", "Tools", tooltip="Show the toolchains")
HELP = Binding("question_mark", "app.help", "Help", tooltip="List the keys")
QUIT = Binding("q", "app.quit", "Quit", tooltip="Quit; runs go on")


def keys(*shown: Binding) -> list[BindingType]:
    """The footer shows these, in order. The keys that work everywhere follow unseen."""
    taken = {binding.key for binding in shown}
    common = (BACK, IMPORT, NEW_RUN, RUNS, EXPORT, TOOLCHAINS, HELP, QUIT)
    return [*shown, *(replace(binding, show=False) for binding in common if binding.key not in taken)]


class Page(Screen[None]):
    app = getters.app(Shell)
    PLACE: ClassVar[str] = ""

    def __init__(self) -> None:
        super().__init__()
        self.title_bar = TitleBar()
        self._revision: object = None
        self._loading: Worker[None] | None = None

    @property
    def selection(self) -> Filter:
        """What a new run and an export start from."""
        return Filter()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Verdicts or imports have changed."""

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield from self.body()
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.title_bar.show_place(self.PLACE)
        self.app.pulsed.subscribe(self, self.take_pulse)
        self._revision = self.app.pulse.revision
        self.reload()

    def on_screen_resume(self) -> None:
        self.take_pulse(self.app.pulse)

    def take_pulse(self, pulse: Pulse) -> None:
        self.title_bar.show_activity(pulse)
        busy = self._loading is not None and not self._loading.is_finished
        if self.is_current and not busy and pulse.revision != self._revision:
            self._revision = pulse.revision
            self.reload()

    def load(self, query: Callable[[Session], T], show: Callable[[T], object]) -> None:
        """Queries off the main thread. A later load replaces an earlier one."""

        def read() -> T:
            with self.app.database.read() as session:
                return query(session)

        async def loading() -> None:
            try:
                show(await asyncio.to_thread(read))
            except EXPECTED as error:
                self.app.complain(error)
            self._loading = None
            self.take_pulse(self.app.pulse)

        self._loading = self.run_worker(loading(), group="load", exclusive=True)

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def action_new_run(self) -> None:
        self.app.push_screen(RunDialog(self.selection))

    def action_export(self) -> None:
        self.app.push_screen(ExportDialog(self.selection))
