"""Reading runs, and changing their state."""

import json
import time
from collections.abc import Iterable, Mapping
from typing import Any

from sqlmodel import col, select

from graders.model.errors import UserError
from store.database import Database, Session
from store.run import UNFINISHED, Run, RunKind, RunState
from store.tables import RunRow


def create(
    session: Session, kind: RunKind, selection: str, settings: Mapping[str, Any], **fields: Any
) -> int:
    """Creates a run with no items yet, and returns its id."""
    row = RunRow(kind=kind, selection=selection, settings=dict(settings), **fields)
    session.add(row)
    session.flush()
    return row.id


def get(session: Session, run_id: int) -> Run:
    if (row := session.get(RunRow, run_id)) is None:
        raise UserError(f"There is no run {run_id}.")
    return _run(row)


def listed(session: Session, states: Iterable[RunState] = RunState) -> list[Run]:
    """Returns the runs in these states, newest first."""
    rows = select(RunRow).where(col(RunRow.state).in_(list(states))).order_by(col(RunRow.id).desc())
    return [_run(row) for row in session.exec(rows)]


def is_any_active(database: Database, run_ids: Iterable[int]) -> bool:
    """Says whether one of these runs is active. It is cheap enough to be asked a hundred times a second."""
    sql = "SELECT 1 FROM run WHERE state = ? AND id IN (SELECT value FROM json_each(?))"
    return bool(database.look_up(sql, RunState.ACTIVE, json.dumps(list(run_ids))))


def fed_by(session: Session, run_id: int) -> Run:
    """Returns the run that grades the replies of this one."""
    return _run(session.exec(select(RunRow).filter_by(feeder_id=run_id)).one())


def change(session: Session, run_id: int, **fields: Any) -> None:
    """Sets fields of a run. Nothing is written if their values are unchanged."""
    row = session.get_one(RunRow, run_id)
    for name, value in fields.items():
        setattr(row, name, value)
    session.flush()


def increase(session: Session, run_id: int, **amounts: float) -> None:
    """Adds to a Run's counters. It is called several times for each generated reply, so it loads no row."""
    session.flush()
    if added := {name: amount for name, amount in amounts.items() if amount}:
        sums = ", ".join(f"{name} = {name} + ?" for name in added)
        session.driver.execute(f"UPDATE run SET {sums} WHERE id = ?", [*added.values(), run_id])


def finish(session: Session, run_id: int) -> None:
    if get(session, run_id).state in UNFINISHED:
        change(session, run_id, state=RunState.DONE, preparing="", finished_at=time.time())


def finish_if_done(session: Session, run_id: int) -> None:
    """Marks a run as done if all its items are, unless an active run is still feeding it.

    A build is left alone. It gets its items in stages, so only its own process knows when it is done.
    """
    run = get(session, run_id)
    is_fed = run.feeder_id and get(session, run.feeder_id).state == RunState.ACTIVE
    if run.done >= run.total and not is_fed and run.kind != RunKind.BUILD:
        finish(session, run_id)


def _run(row: RunRow) -> Run:
    return Run(**{name: getattr(row, name) for name in RunRow.model_fields})
