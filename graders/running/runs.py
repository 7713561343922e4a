"""Starting, steering and watching runs: what a key and a command both call."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlmodel import col, select

from graders import benchmarks
from graders.errors import UserError
from graders.running.grader import machine_for
from graders.running.presence import Keeper
from graders.running.settings import Settings
from graders.text import counted
from store import queue
from store.database import Database
from store.filters import Filter, where
from store.status import Status
from store.tables import Item, Run, RunKind, RunState, Sample
from toolchains.job import FaultError

_POLL_SECONDS = 0.1


def grade(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues what is pending or ungraded, and resumes the unfinished runs that hold some of the selection."""
    require_sandbox(database, settings)
    with database.write() as session:
        runs = []
        for run in reversed(queue.runs(session, queue.UNFINISHED)):
            wanted = queue.queued(session, run, selection)
            if run.state == RunState.PAUSED and 0 < wanted < run.total - run.done:
                chosen = col(Item.sample_id).in_(select(Sample.id).where(selection.condition()))
                queue.withdraw(session, chosen & (col(Item.run_id) == run.id))
            elif wanted:
                run.settings = run.settings | settings.given()
                queue.set_state(session, run, RunState.ACTIVE)
                runs.append(run)
        created = queue.create(session, RunKind.GRADE, selection, settings.given())
    return [*runs, created] if created else runs


def rerun_selection(selection: Filter) -> Filter:
    """Unless the filter picks statuses or single samples, a rerun takes what failed or is ungraded."""
    return (
        selection
        if selection.mentions("status", "id", "sample")
        else selection & where("status", "failed", Status.UNGRADED)
    )


def rerun(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues exactly the selection, past the cache."""
    require_sandbox(database, settings)
    with database.write() as session:
        created = queue.create(session, RunKind.RERUN, selection, replace(settings, no_cache=True).given())
    return [created] if created else []


def check(database: Database, selection: Filter, settings: Settings) -> list[Run]:
    """Queues the dataset check of the problems that have not had it, and resumes an unfinished one."""
    require_sandbox(database, settings)
    checkable = [benchmark.name for benchmark in benchmarks.ALL if benchmark.check]
    with database.write() as session:
        runs = [run for run in queue.runs(session, queue.UNFINISHED) if run.kind == RunKind.CHECK]
        for run in runs:
            queue.set_state(session, run, RunState.ACTIVE)
        created = queue.create_check(session, checkable, selection, settings.given(), again=settings.no_cache)
    return [*runs, created] if created else runs


def require_sandbox(database: Database, settings: Settings) -> None:
    try:
        machine_for(database, settings).sandbox.probe()
    except FaultError as error:
        raise UserError(
            f"{error}\nModel code is not graded without a sandbox, unless you pass --no-sandbox."
        ) from error


def set_state(database: Database, run_ids: Sequence[int], state: RunState) -> None:
    with database.write() as session:
        for run_id in run_ids:
            run = session.get(Run, run_id)
            if run is None:
                raise UserError(f"There is no run {run_id}.")
            queue.set_state(session, run, state)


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


def seconds_left(run: Run) -> float | None:
    if run.state != RunState.ACTIVE or not run.done:
        return None
    return run.busy_seconds / run.done * (run.total - run.done)


def time_left(runs: Sequence[Run]) -> str:
    """Empty until there is something to go by."""
    seconds = sum(seconds_left(run) or 0 for run in runs)
    return duration(seconds) if seconds else ""


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}h {minutes % 60:02}m"
        if minutes >= 60
        else f"{minutes}m {rest:02}s"
        if minutes
        else f"{rest}s"
    )


def tally(runs: Sequence[Run]) -> str:
    done, passed, ungraded = (
        sum(getattr(run, name) for run in runs) for name in ("done", "passed", "ungraded")
    )
    if all(run.kind == RunKind.CHECK for run in runs):
        return f"{passed:,} sound, {done - passed - ungraded:,} flawed, {ungraded:,} unchecked"
    return f"{passed:,} passed, {done - passed - ungraded:,} failed, {ungraded:,} ungraded"


def waiting(runs: Sequence[Run]) -> str:
    noun = "problem" if all(run.kind == RunKind.CHECK for run in runs) else "sample"
    return counted(sum(run.total - run.done for run in runs), noun)


HEADINGS = ("run", "kind", "state", "done", "left", "verdicts", "filter")


def texts(run: Run) -> tuple[str, ...]:
    """Under HEADINGS."""
    left = time_left([run])
    return str(run.id), run.kind, run.state, f"{run.done}/{run.total}", left, tally([run]), run.selection


def why_ungraded(database: Database, run_ids: Sequence[int], most: int = 8) -> list[str]:
    with database.read() as session:
        reasons = queue.ungraded_reasons(session, run_ids)
    return [f"  {count:,} ungraded: {summary}" for summary, count in reasons[:most]]
