"""The process that takes a build through its steps. Usage: builder DATABASE RUN."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache

from graders.llm.server import ModelServer
from graders.llm.settings import KEY_VARIABLE, STRONG_KEY_VARIABLE
from graders.model.errors import UserError
from graders.workspace.building import framing, ledger, originals, stages, writing
from graders.workspace.building.ledger import ProblemState
from graders.workspace.building.prompting import TranslationPrompter
from graders.workspace.building.settings import Build, BuildStep
from graders.workspace.building.stages import Stage
from graders.workspace.generating.process import GenerationLoop
from graders.workspace.running import process_locks
from store import generating, queue, runs
from store.database import Database, Session
from store.filters import Filter, where
from store.run import Run, RunState

_POLL_SECONDS = 0.1


class _StoppedError(Exception):
    """The run has been paused or cancelled."""


class Builder:
    def __init__(self, database: Database, run_id: int) -> None:
        self._database, self._run_id = database, run_id
        with database.read() as session:
            self._build = Build.of(runs.get(session, run_id).settings)
        self._translations = framing.selection(self._build.group) & where("paired", "yes")

    def work(self) -> None:
        with suppress(_StoppedError):
            try:
                # Old requests are dropped, since the stages ask again for whatever is still missing.
                with self._running() as (session, run):
                    queue.withdraw_from(session, run.id)
                    queue.set_state(session, runs.fed_by(session, run.id).id, RunState.ACTIVE)
                self._take_steps()
                with self._running("") as (session, run):
                    runs.finish(session, run.id)
                    runs.finish_if_done(session, runs.fed_by(session, run.id).id)
            except UserError as error:
                with self._running() as (session, run):
                    queue.stop(session, run.id, str(error))

    def _take_steps(self) -> None:
        build, steps = self._build, self._build.steps
        if BuildStep.RUN in steps:
            self._grade("step 1", originals.selection(build.group))
        with self._database.read() as session:
            functions = originals.load(session, build.group)
            languages = framing.framed_languages(session, build.group)
        if BuildStep.RUN in steps:
            writing.write_step(build, BuildStep.RUN, (function.run_row() for function in functions))
        if BuildStep.TYPE in steps:
            writing.write_step(
                build, BuildStep.TYPE, (function.type_row() for function in functions if function.observation)
            )
        if max(steps) < BuildStep.FRAME:
            return
        framings = framing.frame_all(functions, {*languages, *build.languages})
        with self._running() as (session, _):
            if BuildStep.FRAME in steps:
                framing.save(session, build, framings)
            else:
                framing.require_saved(session, build.group, framings)
        if BuildStep.FRAME in steps:
            writing.write_step(build, BuildStep.FRAME, (framing.row() for framing in framings))
        self._grade(f"step {max(BuildStep.FRAME, min(steps))}", self._translations)
        self._translate()
        if BuildStep.WRITE in steps:
            with self._database.read() as session:
                writing.write_dataset(session, build, functions, framings)

    def _translate(self) -> None:
        @cache
        def server(base_url: str) -> ModelServer:
            """Returns the client for a server, with only the API key that is meant for that server."""
            is_usual = base_url == self._build.asking.base_url
            settings = self._build.asking if is_usual else self._build.strong
            return ModelServer(settings, KEY_VARIABLE if is_usual else STRONG_KEY_VARIABLE)

        with asyncio.Runner() as runner:
            for stage in stages.stages(self._build, self._ledger):
                if prompter := self._queue(stage):
                    stage_server = server(stage.settings.base_url)
                    runner.run(GenerationLoop(self._database, self._run_id, stage_server, prompter).ask_all())
                    self._await_verdicts()

    def _queue(self, stage: Stage) -> TranslationPrompter | None:
        states = self._ledger()
        if not (missing := stages.wanted_replies(stage, self._build, states)):
            return None
        with self._running(stage.title) as (session, run):
            generating.add_requests(session, run.id, [vars(wanted) for wanted in missing])
        return TranslationPrompter(stage, states if stage.with_examples else ())

    def _ledger(self) -> Sequence[ProblemState]:
        with self._database.read() as session:
            return ledger.read(session, self._build.group)

    def _grade(self, title: str, selection: Filter) -> None:
        with self._running(title) as (session, run):
            generating.feed_undecided(session, run.id, selection)
        self._await_verdicts()

    def _await_verdicts(self) -> None:
        keeper = process_locks.Keeper(self._database)
        while True:
            with self._database.read() as session:
                grading = runs.fed_by(session, self._active(session).id)
            if grading.state == RunState.CANCELLED:
                with self._running() as (session, run):
                    queue.set_state(session, run.id, RunState.CANCELLED)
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
                runs.change(session, run.id, settings={**run.settings, "step": title})
            yield session, run

    def _active(self, session: Session) -> Run:
        if (run := runs.get(session, self._run_id)).state != RunState.ACTIVE:
            raise _StoppedError
        return run


if __name__ == "__main__":
    process_locks.run_generation(lambda database, run_id: Builder(database, run_id).work())
