"""A generating run in the queue, and the run that grades its replies. One process has all its items."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import delete
from sqlmodel import Session, col, select

from store import bulk, queue
from store.filter_keys import among
from store.filters import Filter
from store.tables import BatchRequest, Item, ItemKind, Run, RunKind, RunState


def create(
    session: Session, selection: Filter, settings: dict[str, Any], requests: Sequence[dict[str, Any]]
) -> Run:
    grading = Run(kind=RunKind.GRADE, selection=str(selection), settings={})
    run = Run(kind=RunKind.GENERATE, selection=str(selection), settings=settings, total=len(requests))
    for each in (grading, run):  # in this order, so that `cancel` takes the generating one
        session.add(each)
        session.flush()
    grading.feeder_id = run.id
    items = [{"run_id": run.id, "kind": ItemKind.GENERATE, "payload": json.dumps(each)} for each in requests]
    bulk.insert(session, Item, items)
    return run


def grading_of(session: Session, run: Run) -> Run:
    return session.exec(select(Run).filter_by(feeder_id=run.id)).one()


def requests(session: Session, run_id: int, after: int, count: int) -> list[tuple[int, dict[str, Any]]]:
    """Each with the id of its item."""
    items = select(Item.id, Item.payload).where(Item.run_id == run_id, Item.id > after).order_by(col(Item.id))
    return [(number, json.loads(payload or "")) for number, payload in session.exec(items.limit(count))]


def conclude(session: Session, run: Run, item_id: int, failure: str = "") -> None:
    if session.connection().execute(delete(Item).filter_by(id=item_id, run_id=run.id)).rowcount:
        run.done += 1
        run.passed += not failure
        run.ungraded += bool(failure)
        run.note = failure or run.note
        queue.finish_if_done(session, run)


def feed(session: Session, run: Run, sample_ids: Collection[int]) -> None:
    grading = grading_of(session, run)
    if sample_ids and grading.state != RunState.CANCELLED:
        session.add_all(Item(run_id=grading.id, sample_id=number) for number in sample_ids)
        grading.total += len(sample_ids)
        if grading.state == RunState.DONE:
            grading.state, grading.finished_at = RunState.ACTIVE, None


def remember(session: Session, batch: Sequence[dict[str, Any]]) -> None:
    """Rows of BatchRequest."""
    ids = among(col(BatchRequest.custom_id), (row["custom_id"] for row in batch))
    session.connection().execute(delete(BatchRequest).where(ids))
    bulk.insert(session, BatchRequest, batch)


def remembered(session: Session, custom_ids: Iterable[str]) -> dict[str, BatchRequest]:
    rows = select(BatchRequest).where(among(col(BatchRequest.custom_id), custom_ids))
    return {request.custom_id: request for request in session.exec(rows)}
