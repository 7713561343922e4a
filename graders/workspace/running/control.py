"""Starts, pauses, resumes and watches runs, for both the app and the commands."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from graders.benchmarks import registry
from graders.engine.runner import require_sandbox
from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.model.graded_by import GradedBy
from graders.model.status import Status
from graders.workspace import scoring
from graders.workspace.auditing.review import review
from graders.workspace.running import process_locks
from graders.workspace.running.process_locks import Keeper
from graders.workspace.running.standby import Standby
from store import queue, runs
from store.database import Database, Session
from store.filters import OLDER, Filter, where
from store.run import UNFINISHED, Run, RunKind, RunState
from toolchains import languages

_POLL_SECONDS, _POLLS_BETWEEN_READS = 0.01, 45


def grade(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues what is pending or ungraded, and resumes the unfinished runs that hold some of the selection."""
    return _resume_and_queue(database, RunKind.GRADE, selection, settings)


def regrade(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues the selected samples whose verdicts older rules gave, and resumes the runs that hold any."""
    return _resume_and_queue(database, RunKind.REGRADE, selection, settings)


def _resume_and_queue(database: Database, kind: RunKind, selection: Filter, settings: Settings) -> list[Run]:
    require_a_place(settings)
    with database.main.write() as session:
        scoring.enrol(session)
        resumed, taken = [], selection & OLDER if kind is RunKind.REGRADE else selection
        for run in reversed(runs.listed(session, UNFINISHED)):
            wanted = queue.queued(session, run.id, run_selection := selection if run.kind == kind else taken)
            if run.state == RunState.PAUSED and 0 < wanted < run.total - run.done:
                queue.withdraw_from(session, run.id, run_selection)
            elif wanted:
                resumed.append(_resume(session, run, settings))
        created = queue.create(session, kind, selection, settings.given(), scoring.versions(session))
    return [*resumed, created] if created else resumed


def _resume(session: Session, run: Run, settings: Settings) -> Run:
    """Makes a run active again, with the given settings laid over its own.

    A paused run leaves its cluster and continues on this machine, unless the new settings name a cluster.
    """
    stays = run.state == RunState.ACTIVE and not settings.cluster
    stored = Settings.of(run.settings)
    kept = stored if stays else replace(stored, cluster="", tls="")
    runs.change(session, run.id, settings=kept.given() | settings.given())
    queue.set_state(session, run.id, RunState.ACTIVE)
    return runs.get(session, run.id)


def rerun_selection(selection: Filter) -> Filter:
    """Returns what a rerun takes: what failed or is ungraded, unless the filter picks statuses or samples."""
    return (
        selection
        if selection.mentions("status", "id", "sample")
        else selection & where("status", "failed", Status.UNGRADED)
    )


def rerun(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues exactly the selected samples to be graded again, without using the cache.

    If the database is viewed through a scorer, only that scorer's verdicts are given again. Those that come
    from a judge model are skipped.
    """
    require_a_place(settings)
    kind, settings = RunKind.RERUN, replace(settings, no_cache=True, scorer=database.scorer)
    if database.scorer:
        selection &= where("graded_by", GradedBy.JUDGE).negated()
    if settings.language:
        kind, settings = (
            RunKind.TRIAL,
            replace(settings, language=language_name(settings.language), scorer=""),
        )
        selection &= where(
            "benchmark", *(benchmark.name for benchmark in registry.every() if benchmark.any_language)
        )
    with database.write() as session:
        created = queue.create(session, kind, selection, settings.given())
    return [created] if created else []


def language_name(word: str) -> str:
    """Returns the language that a name or alias stands for. An empty word gives an empty name."""
    if (language := languages.find(word)) is None and word.strip():
        raise UserError(f"Unknown language '{word}'. The languages are {', '.join(languages.BY_NAME)}.")
    return language.name if language else ""


def try_code(database: Database, sample_id: int, code: str) -> list[Run]:
    """Queues edited code as a trial."""
    require_sandbox(Settings())
    with database.write() as session:
        return [queue.create_trial(session, sample_id, code)]


def check(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues the dataset check of the problems that have not had it, and resumes an unfinished one."""
    require_a_place(settings)
    if settings.deep:
        review(database, selection)
    checkable = [benchmark.name for benchmark in registry.every() if benchmark.can_check or settings.deep]
    with database.write() as session:
        unfinished = runs.listed(session, UNFINISHED)
        resumed = [_resume(session, run, settings) for run in unfinished if run.kind == RunKind.CHECK]
        created = queue.create_check(session, checkable, selection, settings.given(), again=settings.no_cache)
    return [*resumed, created] if created else resumed


def require_a_place(settings: Settings) -> None:
    """Raises UserError unless jobs can run somewhere: in the sandbox here, or on a box of the cluster."""
    if not settings.cluster:
        require_sandbox(settings)
        return
    from graders.cluster import roster

    if not any(box.languages for box in roster.fetch_boxes(settings.cluster, settings.tls)):
        raise UserError(f"No box at {settings.cluster} can grade. `codeeval-tui cluster status` lists them.")


def set_state(database: Database, run_ids: Sequence[int], state: RunState) -> None:
    """Resumes, pauses or cancels runs.

    Resuming a run that asks a model starts its generation process, which gets this process's API key.
    """
    for run_id in run_ids:
        with database.read() as session:
            run = runs.get(session, run_id)
        resumes = run.asks and state is RunState.ACTIVE and run.state in UNFINISHED
        if resumes and run.state == RunState.ACTIVE and process_locks.is_generating(database, run_id):
            continue
        with (
            process_locks.starting_generation(database, run) if resumes else nullcontext(),
            database.write() as session,
        ):
            queue.set_state(session, run_id, state)


def wait(
    database: Database,
    run_ids: Sequence[int],
    watch: Callable[[list[Run]], None],
    standby: Standby | None = None,
) -> list[Run]:
    """Waits until none of the runs is active, and returns them. It calls `watch` as they advance."""
    keeper = Keeper(database, standby)
    while True:
        with database.read() as session:
            current = [runs.get(session, run_id) for run_id in run_ids]
        watch(current)
        if not any(run.state == RunState.ACTIVE for run in current):
            return current
        keeper.ensure([run.done for run in current])
        for _ in range(_POLLS_BETWEEN_READS):
            time.sleep(_POLL_SECONDS)
            if not runs.is_any_active(database, run_ids):
                break
