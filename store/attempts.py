"""Adding attempts, and keeping each sample's verdict on its row."""

from collections.abc import Sequence

from sqlalchemy import func
from sqlmodel import Session, col, select

from store import bulk
from store.filter_keys import among
from store.records import AttemptRecord
from store.status import UNDECIDED, Status
from store.tables import Attempt, Sample

_VERDICT = (
    "status",
    "blame",
    "cause",
    "summary",
    "language",
    "language_source",
    "tests_passed",
    "tests_total",
)


def record(session: Session, attempts: Sequence[AttemptRecord]) -> None:
    """Neither a trial nor an ungraded attempt displaces a verdict."""
    samples = select(Sample.id, Sample.status).where(among(col(Sample.id), (a.sample_id for a in attempts)))
    statuses = dict(session.exec(samples).all())
    rows, verdicts = [], []
    for number, attempt in enumerate(attempts, (session.exec(select(func.max(Attempt.id))).one() or 0) + 1):
        before = statuses[attempt.sample_id]
        rows.append(vars(attempt) | {"id": number, "status_before": before})
        if not attempt.trial and (attempt.status != Status.UNGRADED or before in UNDECIDED):
            statuses[attempt.sample_id] = attempt.status
            verdict = {name: getattr(attempt, name) for name in _VERDICT}
            verdicts.append(verdict | {"id": attempt.sample_id, "attempt_id": number})
    bulk.insert(session, Attempt, rows)
    bulk.update(session, Sample, verdicts)
