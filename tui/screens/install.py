"""Installing libraries: the plan, then the work, then what the rerun changed."""

import threading
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from graders.engine.settings import Settings
from graders.workspace import libraries
from graders.workspace.libraries import NeededLibrary, Rerun
from graders.workspace.running import progress
from store.filters import Filter
from store.run import RunState
from toolchains.errors import ExpectedError
from toolchains.libraries.library import LibrarySource
from toolchains.sandbox.launch import StoppedError
from toolchains.setup.libraries.installation import Installation, InstallResult
from toolchains.setup.libraries.plan import LibraryPlan
from tui import look
from tui.screens.dialog import Dialog
from tui.shell import Pulse


class _Stage(Enum):
    """A stage of the dialog. Its value is the hint that lists the keys of that stage."""

    PLANNING = "d changes the source · Esc cancels"
    PLANNED = "Enter installs · d changes the source · Esc cancels"
    INSTALLING = "Esc stops, and leaves an unfinished set as it was"
    RERUNNING = "Esc closes, and the run goes on"
    ENDED = "Enter closes · d plans it from the other source"


class InstallDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("d", "other_source"),
        Binding("j,down", "scroll(1)"),
        Binding("k,up", "scroll(-1)"),
    ]

    def __init__(self, selection: Filter, needs: Sequence[NeededLibrary]) -> None:
        super().__init__("Install libraries", _Stage.PLANNING.value)
        self._selection, self._needs = selection, needs
        self._source = libraries.usual_source(needs)
        self._stage, self._plan = _Stage.PLANNING, LibraryPlan()
        self._installation: Installation | None = None
        self._rerun: Rerun | None = None
        self._results: list[Text] = []
        self._text = Static(classes="report")

    def body(self) -> ComposeResult:
        yield self._text

    def on_mount(self) -> None:
        self.app.pulsed.subscribe(self, self._take_pulse)
        self._start_planning()

    def on_unmount(self) -> None:
        if self._installation:
            self._installation.stop()

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def action_other_source(self) -> None:
        if self._stage in (_Stage.PLANNING, _Stage.PLANNED, _Stage.ENDED):
            self._source = (
                LibrarySource.REGISTRY if self._source is LibrarySource.DEBIAN else LibrarySource.DEBIAN
            )
            self._start_planning()

    def action_submit(self) -> None:
        if self._stage is _Stage.ENDED:
            self.dismiss()
        elif self._stage is _Stage.PLANNED:
            self._show_step("Starting…")
            self._in_background(partial(self._install, self._plan))

    def _start_planning(self) -> None:
        self._results = []
        self._show(_Stage.PLANNING, look.plain("Making the plan…", look.QUIET))
        self._in_background(partial(self._make_plan, self._source))

    def _make_plan(self, source: LibrarySource) -> None:
        installation = Installation()
        planned = libraries.plan_for(installation, libraries.refreshed(self._needs), source)
        self.call_later(self._show_plan, source, installation, planned)

    def _show_plan(self, source: LibrarySource, installation: Installation, planned: LibraryPlan) -> None:
        if source is self._source and self._stage is _Stage.PLANNING:
            self._installation, self._plan = installation, planned
            where = "Debian's packages" if source is LibrarySource.DEBIAN else "each language's own registry"
            heading = look.plain(f"The source is {where}. The samples are then rerun.\n", "bold")
            self._show(
                _Stage.PLANNED, heading, *map(look.plain, planned.lines() or ["Nothing needs installing."])
            )

    def _install(self, planned: LibraryPlan) -> None:
        assert self._installation
        results = []
        for result in self._installation.carry_out(planned, partial(self.call_later, self._show_step)):
            results.append(result)
            self.call_later(self._add_result, result)
        samples = libraries.affected(self._selection, results, self._needs)
        self.call_later(self._follow, Rerun(self.app.database, samples, Settings()) if samples else None)

    def _show_step(self, step: str) -> None:
        self._show(_Stage.INSTALLING, look.plain(f"{step}\n", "bold"), *self._results)

    def _add_result(self, result: InstallResult) -> None:
        self._results.append(look.plain(result.message, "" if result.succeeded else look.BAD))

    def _follow(self, rerun: Rerun | None) -> None:
        self._rerun = rerun
        if rerun and rerun.runs:
            self._show(_Stage.RERUNNING, look.plain("Rerunning…", look.QUIET), *self._results)
            self._take_pulse(self.app.pulse)
            self.app.poll()
        else:
            self._show(_Stage.ENDED, *self._results or [look.plain("Nothing was installed.")])

    def _take_pulse(self, pulse: Pulse) -> None:
        if self._stage is not _Stage.RERUNNING or self._rerun is None:
            return
        run = next((run for run in pulse.runs if run.id == self._rerun.runs[0].id), None)
        if run and run.state == RunState.ACTIVE:
            line = f"Rerunning {run.done:,}/{run.total:,}: {progress.tally([run])}\n"
            self._show(_Stage.RERUNNING, look.plain(line, "bold"), *self._results)
        elif run:
            self.app.perform(self._rerun.summary, self._show_summary)

    def _show_summary(self, lines: Sequence[str]) -> None:
        if self.is_attached:
            self.app.clear_notices()
            self._show(_Stage.ENDED, look.plain("\n".join(lines) + "\n", "bold"), *self._results)

    def _show(self, stage: _Stage, *lines: Text) -> None:
        self._stage = stage
        self.query_one(VerticalScroll).border_subtitle = stage.value
        self._text.update(Text("\n").join(lines))

    def _in_background(self, work: Callable[[], None]) -> None:
        """Runs work on a thread for which quitting does not wait. It shows things through `call_later`."""
        source = self._source

        def working() -> None:
            try:
                work()
            except StoppedError:
                pass
            except (ExpectedError, OSError) as error:
                self.call_later(self._fail, source, error)

        threading.Thread(target=working, daemon=True).start()

    def _fail(self, source: LibrarySource, error: Exception) -> None:
        if source is self._source:
            self._show(_Stage.ENDED, *self._results, look.plain(error, look.BAD))
