"""Starts and resumes generation, for both the app and the commands."""

from collections import defaultdict
from dataclasses import asdict
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from graders.benchmarks import registry
from graders.engine.settings import Settings
from graders.llm.settings import KEY_VARIABLE, Generation
from graders.model.errors import UserError
from graders.workspace.generating import planning
from graders.workspace.running import control, process_locks
from store import generating, problems, runs, supplements
from store.database import Database, Session
from store.filters import Filter
from store.run import UNFINISHED, Run, RunKind, RunState


class Started(NamedTuple):
    runs: list[Run]
    """The generating run and the run that grades its replies. There are none if no reply is missing."""
    model: str
    """The name under which the replies are stored."""
    notes: list[str]


def generate(database: Database, selection: Filter, settings: Generation, grading: Settings) -> Started:
    """Starts generating. An unfinished run for the same replies is resumed, under these settings."""
    require_url(settings.base_url)
    control.require_a_place(grading)
    with database.write() as session:
        plan = planning.plan(session, selection, settings)
        settings, wanted = plan.settings, plan.wanted
        if run := _unfinished(session, selection, settings):
            if run.state == RunState.ACTIVE and process_locks.is_generating(database, run.id):
                plan = planning.GenerationPlan(settings, [])  # its process goes on with the limit that it has
            queued = {
                fields.get("replaces") for _, fields in generating.requests(session, run.id, 0, run.total)
            }
            wanted = [
                request for request in plan.wanted if request.replaces and request.replaces not in queued
            ]
        planning.raise_limits(session, plan)
        if not (run or wanted):
            return Started([], settings.stored_name, [*plan.notes, _nothing_to_do(settings)])
        run = run or generating.create(session, RunKind.GENERATE, selection)
        generating.add_requests(session, run.id, [vars(request) for request in wanted])
        both = settled(database, session, run, asdict(settings), grading)
    control.set_state(database, [started.id for started in both], RunState.ACTIVE)
    return Started(both, settings.stored_name, plan.notes)


def settled(
    database: Database, session: Session, run: Run, settings: dict[str, Any], grading: Settings
) -> list[Run]:
    """Stores the settings of a run and of its grading run, and returns both runs.

    The first keeps its old settings if its process is already under way.
    """
    if run.state == RunState.PAUSED or not process_locks.is_generating(database, run.id):
        runs.change(session, run.id, settings=settings)
    runs.change(session, runs.fed_by(session, run.id).id, settings=grading.given())
    return [runs.get(session, run.id), runs.fed_by(session, run.id)]


def _nothing_to_do(settings: Generation) -> str:
    if settings.repair:
        by_scorer = f" by {settings.scorer}" if settings.scorer else ""
        return f"No failure of {settings.stored_name}{by_scorer} here lacks its next round."
    return f"{settings.stored_name} has a reply to every one of these problems."


def warnings(session: Session, selection: Filter, settings: Generation) -> list[str]:
    """Returns what the benchmarks want the user to know about their prompts."""
    asked: defaultdict[str, set[str]] = defaultdict(set)
    for problem in () if settings.repair else problems.outlines(session, selection):
        asked[problem.benchmark].add(problem.language)
    return [
        warning
        for name, languages in asked.items()
        for warning in registry.get(name).prompt_warnings(languages, supplements.of_benchmark(session, name))
    ]


def extra_fields(text: str) -> dict[str, Any]:
    """Parses the user's additions to each request."""
    try:
        return TypeAdapter(dict[str, Any]).validate_json(text.strip() or "{}")
    except ValidationError as error:
        raise UserError('The extra fields must be a JSON object, such as {"seed": 1}.') from error


def _unfinished(session: Session, selection: Filter, settings: Generation) -> Run | None:
    def aim(generation: Generation) -> tuple[object, ...]:
        return generation.stored_name, generation.samples, generation.repair, generation.scorer

    same = (
        run
        for run in runs.listed(session, UNFINISHED)
        if run.kind == RunKind.GENERATE
        and run.selection == str(selection)
        and aim(Generation.of(run.settings)) == aim(settings)
    )
    return next(same, None)


def require_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_whole = (
            parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
        )
    except ValueError:
        is_whole = False
    if not is_whole:
        raise UserError("The server's address must be like http://127.0.0.1:8000/v1.")
    if parts.username or parts.query:
        raise UserError(f"The address is stored, so it may hold no login and no query. Use {KEY_VARIABLE}.")
