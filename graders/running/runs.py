"""Starting, steering and watching runs: what a key and a command both call."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from sqlmodel import col, select

from graders import benchmarks
from graders.cluster import roster
from graders.errors import UserError
from graders.running import presence
from graders.running.presence import Keeper
from graders.running.runner import require_sandbox
from graders.running.settings import Settings
from store import queue
from store.database import Database
from store.filters import Filter, where
from store.status import Status
from store.tables import Item, Run, RunKind, RunState, Sample
from toolchains import languages

_POLL_SECONDS = 0.1


def grade(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues what is pending or ungraded, and resumes the unfinished runs that hold some of the selection."""
    require_a_place(settings)
    with database.write() as session:
        runs = []
        for run in reversed(queue.runs(session, queue.UNFINISHED)):
            wanted = queue.queued(session, run, selection)
            if run.state == RunState.PAUSED and 0 < wanted < run.total - run.done:
                chosen = col(Item.sample_id).in_(select(Sample.id).where(selection.condition()))
                queue.withdraw(session, chosen & (col(Item.run_id) == run.id))
            elif wanted:
                run.settings = _resumed(run, settings)
                queue.set_state(session, run, RunState.ACTIVE)
                runs.append(run)
        created = queue.create(session, RunKind.GRADE, selection, settings.given())
    return [*runs, created] if created else runs


def _resumed(run: Run, settings: Settings) -> dict[str, Any]:
    """A paused run goes on where the user now says, which without a cluster is here."""
    stays = run.state == RunState.ACTIVE and not settings.cluster
    own = Settings.of(run.settings)
    return (own if stays else replace(own, cluster="", tls="")).given() | settings.given()


def rerun_selection(selection: Filter) -> Filter:
    """Unless the filter picks statuses or single samples, a rerun takes what failed or is ungraded."""
    return (
        selection
        if selection.mentions("status", "id", "sample")
        else selection & where("status", "failed", Status.UNGRADED)
    )


def rerun(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues exactly the selection, past the cache."""
    require_a_place(settings)
    kind, settings = RunKind.RERUN, replace(settings, no_cache=True)
    if settings.language:
        kind, settings = RunKind.TRIAL, replace(settings, language=language_name(settings.language))
        selection &= where(
            "benchmark", *(benchmark.name for benchmark in benchmarks.ALL if benchmark.any_language)
        )
    with database.write() as session:
        created = queue.create(session, kind, selection, settings.given())
    return [created] if created else []


def language_name(word: str) -> str:
    """Nothing for nothing."""
    if (language := languages.find(word)) is None and word.strip():
        raise UserError(f"Unknown language '{word}'. The languages are {', '.join(languages.BY_NAME)}.")
    return language.name if language else ""


def try_code(database: Database, sample_id: int, code: str) -> list[Run]:
    """Queues edited code as a trial."""
    require_sandbox(Settings())
    with database.write() as session:
        return [queue.create_trial(session, sample_id, code, {})]


def check(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues the dataset check of the problems that have not had it, and resumes an unfinished one."""
    require_a_place(settings)
    checkable = [benchmark.name for benchmark in benchmarks.ALL if benchmark.check]
    with database.write() as session:
        runs = [run for run in queue.runs(session, queue.UNFINISHED) if run.kind == RunKind.CHECK]
        for run in runs:
            run.settings = _resumed(run, settings)
            queue.set_state(session, run, RunState.ACTIVE)
        created = queue.create_check(session, checkable, selection, settings.given(), again=settings.no_cache)
    return [*runs, created] if created else runs


def require_a_place(settings: Settings) -> None:
    if not settings.cluster:
        require_sandbox(settings)
    elif not any(box.languages for box in roster.look(settings.cluster, settings.tls)):
        raise UserError(f"No box at {settings.cluster} can grade. `codeeval-tui cluster status` lists them.")


def set_state(database: Database, run_ids: Sequence[int], state: RunState) -> None:
    """A run that asks a model and becomes active gets this process's API key."""
    for run_id in run_ids:
        with database.read() as session:
            if (run := session.get(Run, run_id)) is None:
                raise UserError(f"There is no run {run_id}.")
        resumes = run.asks and state is RunState.ACTIVE and run.state in queue.UNFINISHED
        if resumes and run.state == RunState.ACTIVE and presence.is_asking(database, run_id):
            continue
        with (
            presence.starting_asker(database, run) if resumes else nullcontext(),
            database.write() as session,
        ):
            queue.set_state(session, session.get_one(Run, run_id), state)


def wait(database: Database, run_ids: Sequence[int], watch: Callable[[list[Run]], None]) -> list[Run]:
    """Returns once none of the runs is active."""
    keeper = Keeper(database)
    while True:
        with database.read() as session:
            runs = [session.get_one(Run, run_id) for run_id in run_ids]
        watch(runs)
        if not any(run.state == RunState.ACTIVE for run in runs):
            return runs
        keeper.ensure([run.done for run in runs])
        time.sleep(_POLL_SECONDS)
