"""What every screen may ask of the app: the database, the state of the runs, and messages."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter
from textual.signal import Signal

from graders.benchmarks import complaints
from graders.workspace import scoring
from graders.workspace.running import progress
from graders.workspace.running.process_locks import Keeper
from graders.workspace.running.standby import Standby
from graders.workspace.watching import process
from store import runs, scorers
from store.database import Database
from store.filters import Filter
from store.run import Run, RunState
from toolchains.errors import ExpectedError
from tui.keyboard import Keyboard

T = TypeVar("T")

_POLL_SECONDS, _QUICK_POLL_SECONDS = 0.5, 0.05
_YOUNG_SECONDS = 1.5


@dataclass(frozen=True)
class Pulse:
    """The state of the runs at the app's latest poll of the database."""

    runs: Sequence[Run] = ()
    revision: object = None
    """A value that changes whenever the database does."""
    older: int = 0
    """The number of verdicts that older rules gave."""
    watches: Sequence[process.RunningWatch] = ()
    scorers: Sequence[str] = ()
    """The names of the scorers beside the main one."""

    @property
    def active(self) -> list[Run]:
        return [run for run in self.runs if run.state == RunState.ACTIVE]


@dataclass(frozen=True, eq=False)
class Notice:
    text: str
    is_error: bool = False


class _StyleEverySegment(LineFilter):
    """Gives a segment without a style an empty one.

    The plots draw such segments, and Textual's filter for NO_COLOR raises an exception on them.
    """

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style or Style.null(), control) for text, style, control in segments]


_STYLE_EVERY_SEGMENT = _StyleEverySegment()


class Shell(App[None]):
    """The base class of the app, with the services that screens use."""

    def __init__(self, database: Database, notice: str = "", standby: Standby | None = None) -> None:
        super().__init__()
        self.database = database
        self.scored = database
        """The database as the chosen scorer sees it."""
        self.pulse = Pulse()
        self.pulsed: Signal[Pulse] = Signal(self, "pulsed")
        self.notices: Sequence[Notice] = ()
        self.noticed: Signal[Sequence[Notice]] = Signal(self, "noticed")
        self.keyboard = Keyboard(self, super().on_event)
        self.animation_level = "none"
        self._notice = notice
        self._standby = standby
        self._keeper = Keeper(database, standby)
        self._watched: set[int] = set()
        self._polling = asyncio.Lock()
        self._last_trouble = ""
        self._complaints_shown = 0

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self.poll)
        self.poll()
        if self._notice:
            self.complain(self._notice)

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [_STYLE_EVERY_SEGMENT, *filters] if self.no_color else filters

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keyboard.take(event)
        else:
            await super().on_event(event)

    def tell(self, message: str, seconds: float = 4) -> None:
        """Shows a message for a while, in place of earlier ones."""
        self.notices = ()
        self._add_notice(Notice(message), seconds)

    def complain(self, message: object) -> None:
        self._add_notice(Notice(str(message), is_error=True), seconds=12)

    def clear_notices(self) -> None:
        self._show_notices(())

    def _add_notice(self, notice: Notice, seconds: float) -> None:
        self._show_notices([*self.notices, notice])
        self.set_timer(seconds, partial(self._remove_notice, notice))

    def _remove_notice(self, notice: Notice) -> None:
        if notice in self.notices:
            self._show_notices([other for other in self.notices if other is not notice])

    def _show_notices(self, notices: Sequence[Notice]) -> None:
        self.notices = notices
        self.noticed.publish(notices)

    def perform(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Runs `work` off the main thread and passes its result to `then`, even if the screen has changed."""

        async def performing() -> None:
            try:
                result = await asyncio.to_thread(work)
            except ExpectedError as error:
                self.complain(error)
            else:
                then(result)
            self.poll()

        self.run_worker(performing())

    def start(self, queue_runs: Callable[[], list[Run]], otherwise: str = "Nothing to grade.") -> None:
        def announce(started: list[Run]) -> None:
            self.watch_runs(started)
            self.tell(f"Queued {progress.waiting(started)}." if started else otherwise)

        self.perform(queue_runs, announce)

    def watch_runs(self, started: list[Run]) -> None:
        """Makes sure that the end of these runs is announced, even if they end before the next poll."""
        self._watched.update(run.id for run in started)

    def list_samples(self, selection: Filter) -> None:
        raise NotImplementedError

    def list_causes(self, selection: Filter) -> None:
        raise NotImplementedError

    def list_libraries(self, selection: Filter) -> None:
        raise NotImplementedError

    def list_problems(self, selection: Filter) -> None:
        raise NotImplementedError

    def choose_sides(self, a: str, b: str, within: Filter) -> None:
        """Opens the dialog that asks what to compare, with these texts in its fields."""
        raise NotImplementedError

    def show_trend(self, selection: Filter) -> None:
        raise NotImplementedError

    def poll(self) -> None:
        for sentence in complaints.every()[self._complaints_shown :]:
            self._complaints_shown += 1
            self.complain(sentence)
        if not self._polling.locked():
            self.run_worker(self._poll())

    async def _poll(self) -> None:
        async with self._polling:
            try:
                pulse = await asyncio.to_thread(self._read_pulse)
                await self._report_ends(pulse)
                if pulse != self.pulse:
                    self.pulse = pulse
                    self.pulsed.publish(pulse)
                if pulse.active:
                    await asyncio.to_thread(self._keeper.ensure, [(run.id, run.done) for run in pulse.active])
                    if time.time() - pulse.active[0].created_at < _YOUNG_SECONDS:  # a rerun ends at once
                        self.set_timer(_QUICK_POLL_SECONDS, self.poll)
                elif self._standby:
                    self._standby.prepare()
            except ExpectedError as error:
                if str(error) != self._last_trouble:
                    self._last_trouble = str(error)
                    self.complain(error)

    def _read_pulse(self) -> Pulse:
        revision, watches = self.database.revision(), process.listed(self.database)
        if revision == self.pulse.revision:
            return replace(self.pulse, watches=watches)
        older = scoring.count_older(self.database, Filter())
        with self.database.read() as session:
            return Pulse(runs.listed(session), revision, older, watches, scorers.names(session))

    async def _report_ends(self, pulse: Pulse) -> None:
        for run in pulse.runs:
            if run.state == RunState.ACTIVE:
                self._watched.add(run.id)
            elif run.id in self._watched:
                self._watched.remove(run.id)
                ending = await asyncio.to_thread(self._ending, run)
                if run.note:
                    self.complain(f"{ending} {run.note}")
                elif run.done or not run.feeder_id:
                    self.tell(ending, seconds=8)

    def _ending(self, run: Run) -> str:
        with self.database.through(run.settings.get("scorer", "")).read() as session:
            changes = progress.what_changed(session, run)
            # A grading run ends right after the run that feeds it, and its message replaces that run's. So it
            # repeats that run's remarks.
            remarks = progress.remarks(runs.get(session, run.feeder_id) if run.feeder_id else run)
        return " ".join(
            filter(None, [f"Run {run.id} {run.state}: {progress.tally([run])}.", changes, *remarks])
        )
