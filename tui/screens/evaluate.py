"""Opening a run file, and taking its benchmarks in turn."""

import asyncio
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.widgets import Static

from graders.llm.settings import KEY_VARIABLE
from graders.model.errors import UserError
from graders.model.text import counted
from store import runs
from store.run import Run, RunState
from toolchains.errors import ExpectedError
from tui import look
from tui.screens.dialog import Dialog
from tui.shell import Shell
from tui.widgets.inputs import LineInput, PathLine, field

if TYPE_CHECKING:
    from graders.workspace.evaluating.run_file import RunFileEntry

_POLL_SECONDS = 0.5
_GROUP = "evaluation"
_ABOUT = (
    "This gets the file's datasets, asks a served model, and grades its replies. model-card is a built-in "
    "run file. For problems that you have imported already, use N instead."
)


class EvaluateDialog(Dialog):
    def __init__(self) -> None:
        super().__init__("Evaluate", "Enter starts · Tab completes · ↑↓ field · Esc cancels")
        self._file = PathLine("", "a run file, benchmark file, table or dataset's name")
        self._server = LineInput("", f"by default a run file's, with {KEY_VARIABLE}")
        self._model = LineInput("", "by default a run file's")
        self._summary = Static(look.plain(_ABOUT, look.QUIET), classes="note")

    def body(self) -> ComposeResult:
        yield from (field("File", self._file), field("Server", self._server), field("Model", self._model))
        yield self._summary

    def on_input_changed(self) -> None:
        self.show_error()
        try:
            entries = self._read()
        except ExpectedError:  # Enter says why
            self._summary.update(look.plain(_ABOUT, look.QUIET))
        else:
            titles = ", ".join(entry.title for entry in entries)
            self._summary.update(look.plain(f"{entries[0].asking.stored_name} on {titles}."))

    def action_submit(self) -> None:
        try:
            entries = self._read()
            if any(worker.group == _GROUP and not worker.is_finished for worker in self.app.workers):
                raise UserError("An evaluation is under way. u shows its runs, and can cancel them.")
        except ExpectedError as error:
            self.show_error(error)
            return
        self.app.run_worker(_evaluate(self.app, entries), group=_GROUP)
        self.dismiss()

    def _read(self) -> list["RunFileEntry"]:
        from graders.workspace.evaluating import run_file  # only here, since it would slow the app's start

        if not self._file.value.strip():
            raise UserError("Name a run file, a benchmark file, a table or a dataset.")
        path = run_file.locate(str(self._file.path))
        return run_file.read(path, model=self._model.value.strip(), base_url=self._server.value.strip())


async def _evaluate(app: Shell, entries: Sequence["RunFileEntry"]) -> None:
    from graders.workspace.datasets.getting import DownloadStoppedError
    from graders.workspace.evaluating import steps

    database, has_ended = app.database, threading.Event()

    def progress(done: int, total: int, note: str) -> None:
        if has_ended.is_set():
            raise DownloadStoppedError

    try:
        every, failed = [], 0
        for entry in entries:
            app.tell(f"Getting {entry.title}…", seconds=3600)
            every.append(await asyncio.to_thread(steps.bring, database, entry, progress))
        for number, imported in enumerate(every, 1):
            started = await asyncio.to_thread(steps.generate, database, imported)
            app.tell(
                " ".join([f"{imported.entry.title}, {number} of {len(every)}.", *started.notes]), seconds=8
            )
            failed += sum(run.ungraded for run in await _finished(app, started.runs) if run.asks)
            await _finished(app, await asyncio.to_thread(steps.grade_the_rest, database, imported, started))
        app.tell(f"Evaluated {counted(len(every), 'benchmark')}.", seconds=12)
        if failed:
            app.complain(f"{counted(failed, 'request')} failed. Open the run file again to make them.")
    except (ExpectedError, OSError) as error:
        app.clear_notices()
        app.complain(error)
    finally:
        has_ended.set()


async def _finished(app: Shell, started: Sequence[Run]) -> list[Run]:
    """Waits for runs to end. Raises UserError if one has been paused or cancelled."""

    def read() -> list[Run]:
        with app.database.read() as session:
            return [runs.get(session, run.id) for run in started]

    app.poll()
    while any(run.state == RunState.ACTIVE for run in await asyncio.to_thread(read)):
        await asyncio.sleep(_POLL_SECONDS)
    ended = await asyncio.to_thread(read)
    # The app announces each run's end, which must not take the place of what we say next.
    while {run.id for run in ended} & {run.id for run in app.pulse.active}:
        await asyncio.sleep(_POLL_SECONDS)
    for run in ended:
        if run.state != RunState.DONE:
            said = (f"Run {run.id} was {run.state}.", run.note, "Open the run file again to go on.")
            raise UserError(" ".join(filter(None, said)))
    return ended
