"""Starting and resuming generation: what a key and a command both call."""

import json
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from sqlmodel import Session

from graders.benchmarks import cruxeval_x
from graders.errors import UserError
from graders.generation import slots
from graders.generation.requests import Requests
from graders.generation.settings import KEY_VARIABLE, Generation
from graders.running import presence, runs
from graders.running.settings import Settings
from store import generating, imports, queries, queue
from store.database import Database
from store.filters import Filter, where
from store.tables import Run, RunKind, RunState


def generate(database: Database, selection: Filter, settings: Generation, grading: Settings) -> list[Run]:
    """The generating run and the one that grades its replies; none if every reply is there.

    An unfinished run for the same replies is resumed, under these settings.
    """
    require_url(settings.base_url)
    runs.require_a_place(grading)
    with database.write() as session:
        run = _unfinished(session, selection, settings)
        if run is None:
            if not (wanted := _checked(session, selection, settings)):
                return []
            run = generating.create(session, RunKind.GENERATE, selection)
            generating.add_requests(session, run, [vars(slot) for slot in wanted])
        both = settled(database, session, run, asdict(settings), grading)
    runs.set_state(database, [each.id for each in both], RunState.ACTIVE)
    return both


def settled(
    database: Database, session: Session, run: Run, settings: dict[str, Any], grading: Settings
) -> list[Run]:
    """The run and its grading, under these settings unless it is under way."""
    if run.state == RunState.PAUSED or not presence.is_asking(database, run.id):
        run.settings = settings
    graded = generating.grading_of(session, run)
    graded.settings = grading.given()
    return [run, graded]


def _checked(session: Session, selection: Filter, settings: Generation) -> list[slots.Slot]:
    """What is wanted, once every template that it needs has been seen to work."""
    wanted, requests = slots.wanted(session, selection, settings), Requests(settings)
    for slot in {(slot.benchmark, slot.group): slot for slot in wanted}.values():
        requests.of(session, slot)
    return wanted


def nothing_to_do(settings: Generation) -> str:
    if settings.repair:
        return f"No failure of {settings.stored_name} here lacks its next round."
    return f"{settings.stored_name} has a reply to every one of these problems."


def warnings(session: Session, selection: Filter, settings: Generation) -> list[str]:
    if settings.repair:
        return []
    problems = imports.catalogue(session, selection & where("benchmark", cruxeval_x.NAME))
    examples = queries.supplements(session, cruxeval_x.NAME).values()
    lacking = {row.language for row in problems} - {each["language"] for own in examples for each in own}
    names = ", ".join(sorted(lacking))
    warning = f"CRUXEval-X's examples for {names} are not imported, so the prompts show none."
    return [warning] * bool(lacking)


def extra_fields(text: str) -> dict[str, Any]:
    try:
        if isinstance(found := json.loads(text.strip() or "{}"), dict):
            return found
    except (ValueError, RecursionError):
        pass
    raise UserError('The extra fields must be a JSON object, such as {"seed": 1}.')


def _unfinished(session: Session, selection: Filter, settings: Generation) -> Run | None:
    def aim(own: Generation) -> tuple[object, ...]:
        return own.stored_name, own.samples, own.repair

    same = (
        run
        for run in queue.runs(session, queue.UNFINISHED)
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
