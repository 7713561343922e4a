"""The screen that lists the runs, with live progress."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from graders.model.errors import UserError
from graders.workspace import scoring
from graders.workspace.judging.starting import scorers_in
from graders.workspace.running import control, progress
from store.filters import parse, where
from store.run import UNFINISHED, Run, RunKind, RunState
from tui import look
from tui.screens import page
from tui.screens.yields import YieldScreen
from tui.shell import Pulse
from tui.widgets.grid import Grid, fitted
from tui.widgets.lines import Lines
from tui.widgets.loader import Loader

_HEADINGS = ("run", "kind", "state", "progress", "", "left", "passed", "failed", "ungraded")
_WIDE = 140
_COLOURS = {RunState.ACTIVE: look.ACCENT, RunState.PAUSED: look.WARNING, RunState.CANCELLED: look.QUIET}


class RunsScreen(page.Page):
    PLACE = "Runs"
    BINDINGS: ClassVar[list[BindingType]] = page.keys(
        page.BACK,
        Binding(
            "enter", "samples", show=False, tooltip="Show its samples, an audit's problems or a build's yield"
        ),
        Binding("f", "samples(True)", "Failures", tooltip="List this run's failures"),
        page.NEW_RUN,
        Binding("p", "pause", "Pause/resume", tooltip="Pause or resume this run"),
        Binding("c", "cancel", "Cancel run", tooltip="Cancel this run; its verdicts so far are kept"),
        page.HELP,
    )

    def __init__(self) -> None:
        super().__init__()
        self._runs: Sequence[Run] = ()
        self._grid = Grid()
        self._details = Lines(classes="details")
        self._detail_loader = Loader(self)

    def body(self) -> ComposeResult:
        yield from (self._grid, self._details)

    def take_pulse(self, pulse: Pulse) -> None:
        super().take_pulse(pulse)
        self._runs = pulse.runs
        is_wide = self.size.width >= _WIDE
        rows = [_row(run, bar_width=40 if is_wide else 10) for run in self._runs]
        headings = (*_HEADINGS, " filter") if is_wide else _HEADINGS
        self._grid.fill(fitted(headings, rows, right=("run", "passed", "failed", "ungraded")), rows)

    def action_samples(self, failed: bool = False) -> None:
        if (run := self._current()) and run.settings.get("deep") and not failed:
            self.app.list_problems(parse(run.selection))
        elif run and run.kind == RunKind.CHECK:
            self.app.list_samples(where("flawed", "yes"))
        elif run and run.kind == RunKind.BUILD and not failed:
            self.app.push_screen(YieldScreen(run))
        elif run:
            if (judged := scorers_in([run])) and self.app.scored.scorer not in judged:
                with suppress(UserError):  # its samples have been deleted
                    self.app.scored = scoring.through(self.app.database, judged[0])
            chosen = parse(run.selection) if run.kind == RunKind.BUILD else where("run", run.id)
            self.app.list_samples(chosen & where("status", "failed") if failed else chosen)

    def action_pause(self) -> None:
        if run := self._current():
            self._set(run, RunState.ACTIVE if run.state == RunState.PAUSED else RunState.PAUSED)

    def action_cancel(self) -> None:
        if run := self._current():
            self._set(run, RunState.CANCELLED)

    def _set(self, run: Run, state: RunState) -> None:
        if run.state in UNFINISHED:
            self.app.perform(partial(control.set_state, self.app.database, [run.id], state), lambda _: None)
        else:
            self.app.tell(f"Run {run.id} has ended.")

    def _current(self) -> Run | None:
        return self._runs[self._grid.row] if self._runs else None

    def on_grid_moved(self) -> None:
        if (run := self._current()) is None:
            self._details.show("No runs yet. Press n to start one.")
            return
        settings = ", ".join(
            name if value is True else f"{name} {value}"
            for name, value in run.settings.items()
            if value and not isinstance(value, dict | list)
        )
        facts = look.joined(run.kind, f"{progress.duration(run.busy_seconds)} of work", settings)
        known = (
            facts,
            look.line(run.note, look.WARNING) or look.line(run.selection or "everything", look.QUIET),
        )
        self._detail_loader.load(
            lambda session: progress.what_changed(session, run) or progress.tally([run]),
            lambda said: self._details.show(look.lines(*known, look.line(said))),
        )


def _row(run: Run, bar_width: int) -> list[Text]:
    failed = run.done - run.passed - run.ungraded
    verdicts = ((run.passed, look.GOOD), (failed, look.BAD), (run.ungraded, look.WARNING))
    return [
        Text(str(run.id)),
        Text(run.kind),
        Text(run.state, _COLOURS.get(RunState(run.state), look.GOOD)),
        look.bar(run.done / run.total if run.total else 1, bar_width),
        Text(f"{run.done}/{run.total}"),
        Text(f"{progress.time_left([run]):7}"),
        *(Text(str(count) if run.gives_verdicts else "", colour) for count, colour in verdicts),
        Text(" ") + look.line(run.selection or "everything"),
    ]
