"""Finding the verdicts that a judge model must give, and those that it has given."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import case, func, literal, select
from sqlmodel import col

from graders.model.attempt import Attempt
from graders.model.graded_by import GradedBy
from graders.model.status import Status
from store import attempts
from store.bulk import undecoded
from store.database import Session
from store.filter_keys import among
from store.filters import CELL, Filter
from store.tables import IS_BY_JUDGE, AttemptRow, SampleRow, VerdictRow, VerdictTallyRow


class Item(NamedTuple):
    """One verdict that a judge is to be asked for, as it is stored in a run's queue."""

    sample_id: int
    digest: str
    scorer: str


class JudgedCount(NamedTuple):
    """A count of the samples in one cell of the scores that share a judge's verdict, a published verdict and
    an override.
    """

    cell: tuple[str, ...]
    graded_with: str
    passed: bool
    """What the judge has said, even where an override hides it."""
    published: bool | None
    override: Status | None
    samples: int


def by_rubric(session: Session, selection: Filter, scorer: str) -> list[Item]:
    """Returns an item for every selected sample."""
    rows = select(col(SampleRow.id), col(SampleRow.digest), literal(scorer)).where(selection.condition())
    return list(map(Item._make, session.connection().execute(rows.order_by(col(SampleRow.id)))))


def left_open(session: Session, selection: Filter, scorer: str = "") -> list[Item]:
    """Returns an item for each selected verdict that no rule has given, by one scorer or by all."""
    rows = (
        select(col(SampleRow.id), col(SampleRow.digest), col(VerdictRow.scorer))
        .join(VerdictRow, col(VerdictRow.sample_id) == SampleRow.id)
        .where(selection.condition())
        .where((col(VerdictRow.graded_by) == GradedBy.JUDGE) | col(VerdictRow.attempt_id).is_(None))
    )
    if scorer:
        rows = rows.where(col(VerdictRow.scorer) == scorer)
    return list(map(Item._make, session.connection().execute(rows.order_by(col(SampleRow.id)))))


def still_there(session: Session, items: Sequence[Item]) -> list[tuple[int, str]]:
    """Returns the sample id and the scorer of each item whose sample has not been deleted."""
    rows = select(col(SampleRow.id)).where(among(col(SampleRow.id), (item.sample_id for item in items)))
    present = set(session.connection().execute(rows).scalars())
    return [(item.sample_id, item.scorer) for item in items if item.sample_id in present]


def keys(session: Session, sample_ids: Iterable[int]) -> dict[tuple[int, str], str]:
    """Returns the key of the question that each verdict answers, by sample id and scorer."""
    rows = (
        select(col(VerdictRow.sample_id), col(VerdictRow.scorer), col(AttemptRow.cache_key))
        .join(AttemptRow, col(AttemptRow.id) == VerdictRow.attempt_id)
        .where(among(col(VerdictRow.sample_id), sample_ids))
    )
    return {(number, scorer): key for number, scorer, key in session.connection().execute(rows)}


def answered(session: Session, key: str) -> Attempt | None:
    """Finds a verdict that a judge has given on the question with this key, about any sample."""
    rows = select(*undecoded(AttemptRow, attempts.COLUMNS)).where(
        IS_BY_JUDGE, col(AttemptRow.cache_key) == key
    )
    row = session.connection().execute(rows.limit(1)).first()
    return attempts.attempt_of(row, session.database.text) if row else None


def has_rules(session: Session, scorer: str) -> bool:
    """Tells whether any of a scorer's verdicts is by a rule."""
    rows = select(col(VerdictTallyRow.scorer)).filter_by(scorer=scorer, graded_by=GradedBy.RULE)
    return session.connection().execute(rows.limit(1)).first() is not None


def counts(session: Session, selection: Filter) -> list[JudgedCount]:
    """Counts the selected samples that have a judge's verdict, and a published one or an override too."""
    facets = [
        *(getattr(SampleRow, name) for name in CELL),
        col(AttemptRow.graded_with),
        col(AttemptRow.status) == Status.PASSED,
        col(SampleRow.published),
        case((col(SampleRow.overridden), col(SampleRow.status))),
    ]
    rows = (
        select(*facets, func.count())
        .select_from(SampleRow)
        .join(AttemptRow, col(AttemptRow.id) == SampleRow.attempt_id)
        .where(selection.condition(), col(SampleRow.graded_by) == GradedBy.JUDGE)
        .where(col(AttemptRow.status) != Status.UNGRADED)
        .where(col(SampleRow.published).is_not(None) | col(SampleRow.overridden))
    )
    result: Iterable[Any] = session.connection().execute(rows.group_by(*facets))
    return [JudgedCount(tuple(row[: len(CELL)]), *row[len(CELL) :]) for row in result]
