"""Usage: builder DATABASE RUN. Takes a build through its steps, and ends. It is that run's asker."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache

from sqlmodel import Session, col

from graders.building import framing, ledger, originals, stages, writing
from graders.building.ledger import Standing
from graders.building.prompting import Prompter
from graders.building.settings import Build, Step
from graders.building.stages import Stage
from graders.errors import UserError
from graders.generation.asker import Asker
from graders.generation.server import Server
from graders.generation.settings import KEY_VARIABLE, STRONG_KEY_VARIABLE
from graders.running import presence
from store import generating, queue
from store.database import Database
from store.filters import Filter, where
from store.tables import Item, Run, RunState

_POLL_SECONDS = 0.1


class _StoppedError(Exception):
    """The run has been paused or cancelled."""


class Builder:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id
        with database.read() as session:
            self._build = Build.of(session.get_one(Run, run_id).settings)
        self._translations = framing.selection(self._build.group) & where("paired", "yes")

    def work(self) -> None:
        with suppress(_StoppedError):
            try:
                with self._running() as (session, run):  # the stages ask again for what is still wanted
                    queue.withdraw(session, col(Item.run_id) == run.id)
                    queue.set_state(session, generating.grading_of(session, run), RunState.ACTIVE)
                self._take_steps()
                with self._running("") as (session, run):
                    queue.finish(run)
                    queue.finish_if_done(session, generating.grading_of(session, run))
            except UserError as error:
                with self._running() as (session, run):
                    queue.stop(session, run, str(error))

    def _take_steps(self) -> None:
        build, steps = self._build, self._build.steps
        if Step.RUN in steps:
            self._grade("step 1", originals.selection(build.group))
        with self._database.read() as session:
            functions = originals.load(session, build.group)
            languages = framing.framed_languages(session, build.group)
        if Step.RUN in steps:
            writing.write_step(build, Step.RUN, (each.run_row() for each in functions))
        if Step.TYPE in steps:
            writing.write_step(build, Step.TYPE, (each.type_row() for each in functions if each.observation))
        if max(steps) < Step.FRAME:
            return
        framings = framing.frame_all(functions, {*languages, *build.languages})
        with self._running() as (session, _):
            if Step.FRAME in steps:
                framing.save(session, build, framings)
            else:
                framing.require_saved(session, build.group, framings)
        if Step.FRAME in steps:
            writing.write_step(build, Step.FRAME, (each.row() for each in framings))
        self._grade(f"step {max(Step.FRAME, min(steps))}", self._translations)
        self._translate()
        if Step.WRITE in steps:
            with self._database.read() as session:
                writing.write_dataset(session, build, functions, framings)

    def _translate(self) -> None:
        @cache
        def server(base_url: str) -> Server:
            """A key goes only to the server that it is meant for."""
            is_usual = base_url == self._build.asking.base_url
            settings = self._build.asking if is_usual else self._build.strong
            return Server(settings, KEY_VARIABLE if is_usual else STRONG_KEY_VARIABLE)

        with asyncio.Runner() as runner:
            for stage in stages.stages(self._build, self._ledger):
                if prompter := self._queue(stage):
                    own = server(stage.settings.base_url)
                    runner.run(Asker(self._database, self._run_id, own, prompter.request).ask_all())
                    self._await_verdicts()

    def _queue(self, stage: Stage) -> Prompter | None:
        standings = self._ledger()
        if not (wanted := stages.slots(stage, self._build, standings)):
            return None
        with self._running(stage.title) as (session, run):
            generating.add_requests(session, run, [vars(slot) for slot in wanted])
        return Prompter(stage.settings, standings if stage.with_examples else ())

    def _ledger(self) -> Sequence[Standing]:
        with self._database.read() as session:
            return ledger.read(session, self._build.group)

    def _grade(self, title: str, selection: Filter) -> None:
        with self._running(title) as (session, run):
            generating.feed_undecided(session, run, selection)
        self._await_verdicts()

    def _await_verdicts(self) -> None:
        keeper = presence.Keeper(self._database)
        while True:
            with self._database.read() as session:
                grading = generating.grading_of(session, self._active(session))
            if grading.state == RunState.CANCELLED:
                with self._running() as (session, run):
                    queue.set_state(session, run, RunState.CANCELLED)
                raise _StoppedError
            if grading.done >= grading.total:
                return
            keeper.ensure(grading.done)
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _running(self, title: str | None = None) -> Iterator[tuple[Session, Run]]:
        with self._database.write() as session:
            run = self._active(session)
            if title is not None:
                run.settings = run.settings | {"step": title}
            yield session, run

    def _active(self, session: Session) -> Run:
        if (run := session.get_one(Run, self._run_id)).state != RunState.ACTIVE:
            raise _StoppedError
        return run


if __name__ == "__main__":
    presence.be_asker(lambda database, run_id: Builder(database, run_id).work())
