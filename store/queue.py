"""The durable queue: runs, their items, and the leases under which a worker holds them."""

import time
import uuid
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, false, func, insert, literal, true, update
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from graders.model.attempt import Attempt
from graders.model.finding import FLAKY_FLAW
from graders.model.status import UNDECIDED, Status
from graders.model.unchecked import Unchecked
from store import attempts, findings, runs, scorers, slow_samples
from store.database import Session
from store.filter_keys import Condition, among, is_in_view
from store.filters import OLDER, Filter
from store.run import UNFINISHED, ItemKind, Run, RunKind, RunState
from store.tables import AttemptRow, ItemRow, ProblemRow, SampleRow, VerdictRow

_MOST_REASONS = 20


def create(
    session: Session,
    kind: RunKind,
    selection: Filter,
    settings: dict[str, Any],
    versions: Mapping[str, int] = {},
) -> Run | None:
    """Creates a run that grades the selected samples, or returns None if there are none.

    Samples are queued language by language, so that warm compilers stay busy, and the likely slow ones first.

    A run of kind GRADE takes only those that are undecided and not overridden; with `all_tests`, also those
    whose tests are uncounted. A REGRADE takes those that older rules have graded. Both also take a sample for
    the sake of its scorers' verdicts, given the scorers' present `versions`. Neither takes any that are
    queued already.
    """
    conditions = [selection.condition()]
    if kind in (RunKind.GRADE, RunKind.REGRADE):
        conditions.append(_is_due(kind, settings, versions))
        conditions.append(~exists().where(col(ItemRow.sample_id) == SampleRow.id))
    slow_first = slow_samples.rank(by_problem=kind in (RunKind.GRADE, RunKind.REGRADE))
    order = col(SampleRow.language), slow_first, col(SampleRow.id)
    ids = select(SampleRow.id).where(*conditions).order_by(*order)
    return _queue(session, kind, selection, settings, ids)


class Due(NamedTuple):
    """Which of a sample's verdicts a run is to give: the main one, and which scorers'."""

    main: bool
    scorers: Mapping[str, bool]
    """For each of the sample's scorers, whether the run is to give that scorer's verdict."""


def due(session: Session, run: Run, sample_ids: Sequence[int], versions: Mapping[str, int]) -> dict[int, Due]:
    """Returns which verdicts a run is to give for each sample. Its other verdicts are left as they are."""
    if only := run.settings.get("scorer"):
        by_scorer = scorers.by_sample(session, sample_ids, col(VerdictRow.scorer) == only)
        return {number: Due(False, by_scorer.get(number, {})) for number in sample_ids}
    by_scorer = scorers.by_sample(session, sample_ids, _is_scorer_due(run.kind, versions))
    for_scorers = [number for number, is_due in by_scorer.items() if any(is_due.values())]
    main_not_due = select(SampleRow.id).where(
        among(col(SampleRow.id), for_scorers), ~_is_main_due(run.kind, run.settings)
    )
    settled = set(session.exec(main_not_due)) if for_scorers else set()
    return {number: Due(number not in settled, by_scorer.get(number, {})) for number in sample_ids}


def count_due(
    session: Session,
    kind: RunKind,
    selection: Filter,
    settings: Mapping[str, Any],
    versions: Mapping[str, int],
) -> dict[str, int]:
    """Counts by language the samples that a run would take only for the sake of their scorers' verdicts."""
    rows = select(SampleRow.language, func.count()).where(
        selection.condition(), scorers.has(_is_scorer_due(kind, versions)), ~_is_main_due(kind, settings)
    )
    return dict(session.exec(rows.group_by(col(SampleRow.language))).all())


def _is_due(kind: str, settings: Mapping[str, Any], versions: Mapping[str, int]) -> Condition:
    is_main_due = _is_main_due(kind, settings)
    return is_main_due | scorers.has(_is_scorer_due(kind, versions)) if versions else is_main_due


def _is_main_due(kind: str, settings: Mapping[str, Any]) -> Condition:
    if kind == RunKind.GRADE:
        return _is_to_grade(all_tests=bool(settings.get("all_tests")))
    return OLDER.facet_condition(SampleRow) if kind == RunKind.REGRADE else true()


def _is_scorer_due(kind: str, versions: Mapping[str, int]) -> Condition:
    if kind == RunKind.GRADE:
        return scorers.is_undecided()
    if kind == RunKind.REGRADE:
        return scorers.is_older(versions)
    return false() if kind == RunKind.TRIAL else true()


def _is_to_grade(*, all_tests: bool) -> Condition:
    is_undecided = col(SampleRow.status).in_(UNDECIDED)
    is_wanted = is_undecided | col(SampleRow.uncounted) if all_tests else is_undecided
    return is_wanted & ~col(SampleRow.overridden)


def create_trial(session: Session, sample_id: int, code: str) -> Run:
    """Queues edited code, to be graded in place of a sample's."""
    run_id = runs.create(session, RunKind.TRIAL, f"sample:{sample_id}", {}, total=1)
    session.add(ItemRow(run_id=run_id, sample_id=sample_id, payload=code))
    return runs.get(session, run_id)


def create_check(
    session: Session, benchmarks: Sequence[str], selection: Filter, settings: dict[str, Any], *, again: bool
) -> Run | None:
    """Queues the dataset check of the selected problems that are not queued already."""
    problems = select(ProblemRow.id).where(
        col(ProblemRow.benchmark).in_(benchmarks),
        selection.problem_condition(),
        ~exists().where(col(ItemRow.problem_id) == ProblemRow.id),
        again or (findings.IS_UNAUDITED if settings.get("deep") else ~col(ProblemRow.checked)),
    )
    ids = problems.order_by(col(ProblemRow.language), col(ProblemRow.id))
    return _queue(session, RunKind.CHECK, selection, settings, ids)


def _queue(
    session: Session, kind: RunKind, selection: Filter, settings: dict[str, Any], ids: SelectOfScalar[int]
) -> Run | None:
    """Makes a run with an item for each id, or none if there is no id."""
    if session.exec(ids.order_by(None).limit(1)).first() is None:
        return None
    run_id = runs.create(session, kind, str(selection), settings)
    column, item = ("problem_id", ItemKind.CHECK) if kind is RunKind.CHECK else ("sample_id", ItemKind.GRADE)
    rows = ids.add_columns(literal(run_id), literal(item.value))
    added = session.connection().execute(insert(ItemRow).from_select([column, "run_id", "kind"], rows))
    runs.change(session, run_id, total=added.rowcount)
    return runs.get(session, run_id)


def queued(session: Session, run_id: int, selection: Filter) -> int:
    """Returns how many of a run's remaining items are in the selection."""
    items = select(func.count()).select_from(ItemRow).join(SampleRow)
    return session.exec(items.where(ItemRow.run_id == run_id, selection.condition())).one()


def left_by_language(session: Session, run_id: int) -> dict[str, int]:
    """Returns how many of a run's items remain in each language."""
    language = func.coalesce(SampleRow.language, ProblemRow.language, "")
    items = select(language, func.count()).select_from(ItemRow).where(ItemRow.run_id == run_id)
    for table, column in ((SampleRow, ItemRow.sample_id), (ProblemRow, ItemRow.problem_id)):
        items = items.outerjoin(table, col(table.id) == column)
    return dict(session.exec(items.group_by(language)).all())


def withdraw(session: Session, items: Condition) -> None:
    """Removes items from the queue, and lowers the totals of their runs accordingly."""
    counts = session.exec(
        select(ItemRow.run_id, func.count()).where(items).group_by(col(ItemRow.run_id))
    ).all()
    session.connection().execute(delete(ItemRow).where(items))
    for run_id, count in counts:
        runs.increase(session, run_id, total=-count)
        runs.finish_if_done(session, run_id)


def withdraw_from(session: Session, run_id: int, selection: Filter | None = None) -> None:
    """Removes the selected samples from a run. Without a selection, it removes all of the run's items."""
    items = col(ItemRow.run_id) == run_id
    if selection is not None:
        items &= col(ItemRow.sample_id).in_(select(SampleRow.id).where(selection.condition()))
    withdraw(session, items)


def set_state(session: Session, run_id: int, state: RunState) -> None:
    """Resumes, pauses or cancels a run. One that has ended stays as it is."""
    if runs.get(session, run_id).state not in UNFINISHED:
        return
    runs.change(session, run_id, state=state, preparing="")
    if state is RunState.ACTIVE:
        runs.change(session, run_id, note="")
    elif state is RunState.CANCELLED:
        runs.change(session, run_id, finished_at=time.time())
        session.connection().execute(delete(ItemRow).filter_by(run_id=run_id))
    elif state is RunState.PAUSED:
        release_run(session, run_id)


def stop(session: Session, run_id: int, reason: str) -> None:
    """Pauses a run that cannot go on."""
    if runs.get(session, run_id).state == RunState.ACTIVE:
        set_state(session, run_id, RunState.PAUSED)
        runs.change(session, run_id, note=reason)


class Lease(NamedTuple):
    """A queue item that a worker has claimed, with the token that proves the claim."""

    item_id: int
    token: str
    run_id: int
    kind: str
    sample_id: int | None
    problem_id: int | None
    payload: str | None


def claim(
    session: Session,
    run_id: int,
    count: int,
    except_languages: Sequence[str] = (),
    only: Condition | None = None,
) -> list[Lease]:
    """Leases the next items of a run, or the next that meet a condition."""
    token = uuid.uuid4().hex
    columns = [col(getattr(ItemRow, name)) for name in Lease._fields[2:]]
    waiting = select(ItemRow.id, *columns).where(ItemRow.run_id == run_id, col(ItemRow.lease).is_(None))
    if only is not None:
        waiting = waiting.where(only)
    if except_languages:
        for table, column in ((SampleRow, ItemRow.sample_id), (ProblemRow, ItemRow.problem_id)):
            waiting = waiting.where(
                ~exists().where(col(table.id) == column, col(table.language).in_(except_languages))
            )
    rows = session.connection().execute(waiting.order_by(col(ItemRow.id)).limit(count))
    leases = [Lease._make((row[0], token, *row[1:])) for row in rows.all()]
    taken = among(col(ItemRow.id), (lease.item_id for lease in leases))
    session.connection().execute(update(ItemRow).where(taken).values(lease=token))
    return leases


def release(session: Session, which: Any = True) -> None:
    """Ends leases. A result that arrives under an ended lease is dropped, and the item is done again."""
    session.connection().execute(
        update(ItemRow).where(col(ItemRow.lease).is_not(None), which).values(lease=None)
    )


def release_run(session: Session, run_id: int) -> None:
    release(session, col(ItemRow.run_id) == run_id)


def give_back(session: Session, leases: Iterable[Lease]) -> None:
    """Ends these leases without a result, so that their items can be claimed again."""
    for lease in leases:
        release(session, (col(ItemRow.id) == lease.item_id) & (col(ItemRow.lease) == lease.token))


class ItemResult(NamedTuple):
    """The result of grading one queued sample."""

    status: Status
    """The status under which the run counts it."""
    attempts: Sequence[Attempt]
    for_judge: Sequence[str] = ()
    """The scorers that leave their verdict to a judge."""


def complete(session: Session, graded: Sequence[tuple[Lease, ItemResult]]) -> None:
    """Stores the attempts whose leases are still valid, and removes their items from the queue."""
    leased = _conclude(session, [(lease, result.status) for lease, result in graded])
    kept = [(lease.sample_id or 0, result) for lease, result in graded if lease in leased]
    attempts.record(session, [attempt for _, result in kept for attempt in result.attempts])
    scorers.leave_to_judge(session, [(number, name) for number, result in kept for name in result.for_judge])


def complete_checks(session: Session, checked: Sequence[tuple[Lease, str | Unchecked | None]]) -> set[Lease]:
    """Stores the results of dataset checks whose leases are still valid, and returns those leases.

    Each result is a flaw. It is empty for a sound problem, and None if this machine could not tell. The
    first reasons why it could not go into the run's note.
    """
    leased = _conclude(session, [(lease, _status_of_check(flaw)) for lease, flaw in checked])
    for lease, flaw in checked:
        if lease in leased and isinstance(flaw, str):
            row = session.get_one(ProblemRow, lease.problem_id)
            row.sqlmodel_update({"checked": True, "flaw": flaw or (FLAKY_FLAW if row.flaky else "")})
        elif lease in leased and isinstance(flaw, Unchecked):
            earlier = runs.get(session, lease.run_id).note.splitlines()
            runs.change(session, lease.run_id, note="\n".join([*earlier, flaw.reason][:_MOST_REASONS]))
    return leased


def _status_of_check(flaw: str | Unchecked | None) -> Status:
    if not isinstance(flaw, str):
        return Status.UNGRADED
    return Status.WRONG_ANSWER if flaw else Status.PASSED


def _conclude(session: Session, ended: Sequence[tuple[Lease, str]]) -> set[Lease]:
    """Removes the items whose leases are still valid from the queue, and counts them in their runs."""
    items = select(ItemRow.id, ItemRow.lease).where(
        among(col(ItemRow.id), (lease.item_id for lease, _ in ended))
    )
    tokens = {row[0]: row[1] for row in session.connection().execute(items).all()}
    leased = {lease: status for lease, status in ended if tokens.get(lease.item_id) == lease.token}
    session.connection().execute(
        delete(ItemRow).where(among(col(ItemRow.id), (lease.item_id for lease in leased)))
    )
    for (run_id, status), count in Counter(
        (lease.run_id, status) for lease, status in leased.items()
    ).items():
        passed, ungraded = count * (status == Status.PASSED), count * (status in UNDECIDED)
        runs.increase(session, run_id, done=count, passed=passed, ungraded=ungraded)
        runs.finish_if_done(session, run_id)
    return set(leased)


def _is_counted_by(run_ids: Sequence[int]) -> Condition:
    """Builds the condition that an attempt is one of these runs', and by the scorer that the session sees."""
    return col(AttemptRow.run_id).in_(run_ids) & is_in_view()


def ungraded_reasons(session: Session, run_ids: Sequence[int]) -> Sequence[tuple[str, int]]:
    """Counts these runs' ungraded attempts by reason, with the commonest reason first."""
    rows = select(AttemptRow.summary, func.count()).filter_by(status=Status.UNGRADED)
    rows = rows.where(_is_counted_by(run_ids)).group_by(col(AttemptRow.summary))
    return session.exec(rows.order_by(func.count().desc())).all()


def transitions(session: Session, run_ids: Sequence[int]) -> Sequence[tuple[str, str, int]]:
    """Counts these runs' attempts by the status before and after, with the commonest pair first."""
    keys = (col(AttemptRow.status_before), col(AttemptRow.status))
    rows = select(*keys, func.count()).where(_is_counted_by(run_ids)).group_by(*keys)
    return session.exec(rows.order_by(func.count().desc())).all()


def kept_verdicts(session: Session, run_id: int) -> int:
    """Counts the samples that a run could not grade, and that kept an earlier verdict."""
    rows = (
        select(func.count())
        .select_from(AttemptRow)
        .filter_by(status=Status.UNGRADED)
        .where(_is_counted_by([run_id]))
    )
    rows = rows.join(SampleRow).where(col(SampleRow.attempt_id) < AttemptRow.id)
    return session.exec(rows).one()
