"""The durable queue: runs, their items, and the leases under which a worker holds them."""

import time
import uuid
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, exists, func, insert, literal, update
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from store.filter_keys import Condition
from store.filters import Filter
from store.status import UNDECIDED, Status
from store.tables import Attempt, Item, ItemKind, Problem, Run, RunKind, RunState, Sample

UNFINISHED = (RunState.ACTIVE, RunState.PAUSED)


def create(session: Session, kind: RunKind, selection: Filter, settings: dict[str, Any]) -> Run | None:
    """Queues the selection. A grading run takes only what is undecided and not queued already."""
    conditions = [selection.condition()]
    if kind is RunKind.GRADE:
        conditions += [col(Sample.status).in_(UNDECIDED), ~exists().where(col(Item.sample_id) == Sample.id)]
    run = Run(kind=kind, selection=str(selection), settings=settings)
    return _fill(
        session,
        run,
        ItemKind.GRADE,
        "sample_id",
        select(Sample.id).where(*conditions).order_by(col(Sample.id)),
    )


def create_trial(session: Session, sample_id: int, code: str, settings: dict[str, Any]) -> Run:
    run = Run(kind=RunKind.TRIAL, selection=f"sample:{sample_id}", settings=settings, total=1)
    session.add(run)
    session.flush()
    session.add(Item(run_id=run.id, sample_id=sample_id, payload=code))
    return run


def create_check(
    session: Session, benchmarks: Sequence[str], selection: Filter, settings: dict[str, Any], *, again: bool
) -> Run | None:
    """Queues the dataset check of the selected problems that are not queued already."""
    problems = select(Problem.id).where(
        col(Problem.benchmark).in_(benchmarks),
        selection.problem_condition(),
        ~exists().where(col(Item.problem_id) == Problem.id),
        again or ~col(Problem.checked),
    )
    run = Run(kind=RunKind.CHECK, selection=str(selection), settings=settings)
    return _fill(session, run, ItemKind.CHECK, "problem_id", problems.order_by(col(Problem.id)))


def _fill(session: Session, run: Run, kind: ItemKind, column: str, ids: SelectOfScalar[int]) -> Run | None:
    if session.exec(ids.limit(1)).first() is None:
        return None
    session.add(run)
    session.flush()
    rows = ids.add_columns(literal(run.id), literal(kind.value))
    run.total = (
        session.connection().execute(insert(Item).from_select([column, "run_id", "kind"], rows)).rowcount
    )
    return run


def runs(session: Session, states: Iterable[RunState] = RunState) -> Sequence[Run]:
    """Newest first."""
    return session.exec(
        select(Run).where(col(Run.state).in_(list(states))).order_by(col(Run.id).desc())
    ).all()


def queued(session: Session, run: Run, selection: Filter) -> int:
    """How many of a run's remaining items are in the selection."""
    items = select(func.count()).select_from(Item).join(Sample)
    return session.exec(items.where(Item.run_id == run.id, selection.condition())).one()


def withdraw(session: Session, items: Condition) -> None:
    """Takes items out of their runs, which are the shorter for it."""
    counts = session.exec(select(Item.run_id, func.count()).where(items).group_by(col(Item.run_id))).all()
    session.connection().execute(delete(Item).where(items))
    for run_id, count in counts:
        shortened = session.get_one(Run, run_id)
        shortened.total -= count
        _finish_if_done(shortened)


def set_state(session: Session, run: Run, state: RunState) -> None:
    if run.state not in UNFINISHED:
        return
    run.state = state
    if state is RunState.CANCELLED:
        run.finished_at = time.time()
        session.connection().execute(delete(Item).where(col(Item.run_id) == run.id))
    elif state is RunState.PAUSED:
        release(session, col(Item.run_id) == run.id)


def claim(session: Session, run_id: int, count: int) -> Sequence[Item]:
    waiting = select(Item).where(Item.run_id == run_id, col(Item.lease).is_(None))
    items = session.exec(waiting.order_by(col(Item.id)).limit(count)).all()
    for item in items:
        item.lease = uuid.uuid4().hex
    return items


def release(session: Session, which: Any = True) -> None:
    """Ends leases. A result that arrives under an ended lease is dropped, and the item is done again."""
    session.connection().execute(update(Item).where(col(Item.lease).is_not(None), which).values(lease=None))


def complete(session: Session, item: Item, attempt: Attempt) -> None:
    """Stores an item's attempt, if its lease still holds."""
    if _conclude(
        session, item, passed=attempt.status == Status.PASSED, ungraded=attempt.status == Status.UNGRADED
    ):
        record(session, attempt)


def complete_check(session: Session, item: Item, flaw: str | None) -> None:
    """The flaw is empty for a sound problem, and None where this machine could not tell."""
    if _conclude(session, item, passed=flaw == "", ungraded=flaw is None) and flaw is not None:
        session.get_one(Problem, item.problem_id).sqlmodel_update({"checked": True, "flaw": flaw})


def _conclude(session: Session, item: Item, *, passed: bool, ungraded: bool) -> bool:
    held = delete(Item).where(col(Item.id) == item.id, col(Item.lease) == item.lease)
    if not session.connection().execute(held).rowcount:
        return False
    run = session.get_one(Run, item.run_id)
    run.done += 1
    run.passed += passed
    run.ungraded += ungraded
    _finish_if_done(run)
    return True


def record(session: Session, attempt: Attempt) -> None:
    sample = session.get_one(Sample, attempt.sample_id)
    attempt.status_before = sample.status
    session.add(attempt)
    session.flush()
    if attempt.trial or (attempt.status == Status.UNGRADED and sample.status not in UNDECIDED):
        return
    sample.attempt_id = attempt.id
    sample.status, sample.cause, sample.summary = attempt.status, attempt.cause, attempt.summary
    sample.language, sample.language_source = attempt.language, attempt.language_source
    sample.blame = attempt.blame
    sample.tests_passed, sample.tests_total = attempt.tests_passed, attempt.tests_total


def _finish_if_done(run: Run) -> None:
    if run.done >= run.total:
        run.state, run.finished_at = RunState.DONE, time.time()


def ungraded_reasons(session: Session, run_ids: Sequence[int]) -> Sequence[tuple[str, int]]:
    """Commonest first."""
    rows = select(Attempt.summary, func.count()).filter_by(status=Status.UNGRADED)
    rows = rows.where(col(Attempt.run_id).in_(run_ids)).group_by(col(Attempt.summary))
    return session.exec(rows.order_by(func.count().desc())).all()


def transitions(session: Session, run_ids: Sequence[int]) -> Sequence[tuple[str, str, int]]:
    """How many samples went from each status to each, commonest first."""
    keys = (col(Attempt.status_before), col(Attempt.status))
    rows = select(*keys, func.count()).where(col(Attempt.run_id).in_(run_ids)).group_by(*keys)
    return session.exec(rows.order_by(func.count().desc())).all()
