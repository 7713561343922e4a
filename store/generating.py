"""Storing a run that asks a model, and the run that grades its replies.

All requests of such a run are made by one process.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, func, update
from sqlmodel import col, select

from graders.model.reply import Provenance
from graders.model.status import UNDECIDED, Status
from store import bulk, queue, runs
from store.database import Session
from store.filter_keys import among
from store.filters import Filter
from store.run import ItemKind, Run, RunKind, RunState
from store.tables import BatchRequestRow, ItemRow, SampleRow


class BatchRequest(NamedTuple):
    """A record of how a prompt in a batch file was made, since the file of results will not say."""

    custom_id: str
    model: str
    provenance: Provenance


def create(session: Session, kind: RunKind, selection: Filter) -> Run:
    """Creates a run that asks a model, together with the run that grades its replies.

    The asking run starts out paused, because it has no process yet.
    """
    grading_id = runs.create(session, RunKind.GRADE, str(selection), {})
    # This run is created last, because `cancel` takes the newest run by default.
    run_id = runs.create(session, kind, str(selection), {}, state=RunState.PAUSED)
    runs.change(session, grading_id, feeder_id=run_id)
    return runs.get(session, run_id)


def add_requests(session: Session, run_id: int, requests: Sequence[dict[str, Any]]) -> None:
    items = [
        {"run_id": run_id, "kind": ItemKind.GENERATE, "payload": json.dumps(request)} for request in requests
    ]
    bulk.insert(session, ItemRow, items)
    runs.increase(session, run_id, total=len(items))


def requests(session: Session, run_id: int, after: int, count: int) -> list[tuple[int, dict[str, Any]]]:
    """Returns up to `count` queued requests that follow the item `after`, each with its item's id."""
    items = (
        select(ItemRow.id, ItemRow.payload)
        .where(ItemRow.run_id == run_id, ItemRow.id > after)
        .order_by(col(ItemRow.id))
    )
    return [(number, json.loads(payload or "")) for number, payload in session.exec(items.limit(count))]


def postpone(session: Session, item_id: int) -> None:
    """Moves a request to the end of its run's queue."""
    last = session.exec(select(func.max(ItemRow.id))).one() or 0
    session.connection().execute(update(ItemRow).filter_by(id=item_id).values(id=last + 1))


def withdraw(session: Session, run_id: int, item_id: int) -> None:
    """Takes a request out of the queue, as if it had never been there."""
    queue.withdraw(session, (col(ItemRow.id) == item_id) & (col(ItemRow.run_id) == run_id))


def conclude(
    session: Session, run_id: int, item_id: int, failure: str = "", status: Status = Status.PASSED
) -> None:
    """Takes a request out of the queue, and counts it as answered or as failed.

    A judge's request is counted by the `status` of its verdict.
    """
    status = Status.UNGRADED if failure else status
    if session.connection().execute(delete(ItemRow).filter_by(id=item_id, run_id=run_id)).rowcount:
        runs.increase(
            session, run_id, done=1, passed=int(status == Status.PASSED), ungraded=int(status in UNDECIDED)
        )
        if failure:
            runs.change(session, run_id, note=failure)
        runs.finish_if_done(session, run_id)


def feed(session: Session, run_id: int, sample_ids: Collection[int]) -> None:
    """Queues samples in the run that grades this run's replies."""
    grading = runs.fed_by(session, run_id)
    if sample_ids and grading.state != RunState.CANCELLED:
        session.add_all(ItemRow(run_id=grading.id, sample_id=number) for number in sample_ids)
        runs.increase(session, grading.id, total=len(sample_ids))
        if grading.state == RunState.DONE:
            runs.change(session, grading.id, state=RunState.ACTIVE, finished_at=None)


def feed_undecided(session: Session, run_id: int, selection: Filter) -> None:
    """Queues the selection's undecided samples in the run that grades this run's replies."""
    queued = select(ItemRow.sample_id).filter_by(run_id=runs.fed_by(session, run_id).id)
    undecided = col(SampleRow.status).in_(UNDECIDED) & col(SampleRow.id).not_in(queued)
    rows = select(SampleRow.id).where(selection.condition(), undecided)
    feed(session, run_id, session.exec(rows.order_by(col(SampleRow.language), col(SampleRow.id))).all())


def remember(session: Session, batch: Sequence[BatchRequest]) -> None:
    """Stores how the prompts of a batch file were made, for when its results are imported."""
    ids = among(col(BatchRequestRow.custom_id), (request.custom_id for request in batch))
    session.connection().execute(delete(BatchRequestRow).where(ids))
    rows = [
        {"custom_id": name, "model": model, "generation": provenance.stored()}
        for name, model, provenance in batch
    ]
    bulk.insert(session, BatchRequestRow, rows)


def remembered(session: Session, custom_ids: Iterable[str]) -> dict[str, BatchRequest]:
    rows = session.exec(select(BatchRequestRow).where(among(col(BatchRequestRow.custom_id), custom_ids)))
    return {
        row.custom_id: BatchRequest(row.custom_id, row.model, Provenance(**row.generation)) for row in rows
    }
