"""Setting samples' verdicts in place of the grader's, and taking that back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import select as select_columns
from sqlmodel import col

from graders.model.attempt import Action, Attempt
from graders.model.status import Status
from store import attempts
from store.attempts import OVERRIDABLE
from store.database import Session
from store.filters import Filter
from store.tables import AttemptRow, SampleRow


def put(session: Session, history: Sequence[tuple[str, Attempt]]) -> None:
    """Stores attempts that set or undo an override, and applies them.

    Each comes with the status that it replaces.
    """
    scorer = session.database.scorer
    restore(
        session, attempts.append(session, [(s, replace(attempt, scorer=scorer)) for s, attempt in history])
    )


def restore(session: Session, attempt_ids: Iterable[int]) -> None:
    """Puts stored overrides, or undoings of them, into effect. No attempt is added."""
    shown = ", ".join(f'shown."{name}"' for name in OVERRIDABLE)
    none = [Status.PENDING if name == "status" else "" for name in OVERRIDABLE]
    sql = f"""SELECT chosen.sample_id, chosen.scorer, chosen."action" = :override, {shown}
        FROM attempt chosen JOIN main.sample ON sample.id = chosen.sample_id
        LEFT JOIN verdict ON verdict.sample_id = sample.id AND verdict.scorer = chosen.scorer
        LEFT JOIN attempt shown ON shown.id = CASE
            WHEN chosen."action" = :override THEN chosen.id
            WHEN chosen.scorer = '' THEN sample.attempt_id
            ELSE verdict.attempt_id END
        WHERE chosen.id IN (SELECT value FROM json_each(:ids))"""
    wanted = {"ids": json.dumps(list(attempt_ids)), "override": Action.OVERRIDE.value}
    main, by_scorers = [], []
    for sample_id, scorer, overridden, *values in session.driver.execute(sql, wanted).fetchall():
        row = (*(values if values[0] else none), overridden, sample_id)
        if scorer:
            by_scorers.append((*row, scorer))
        else:
            main.append(row)
    changes = ", ".join(f'"{name}" = ?' for name in (*OVERRIDABLE, "overridden"))
    session.driver.executemany(f"UPDATE main.sample SET {changes} WHERE id = ?", main)
    session.driver.executemany(f"UPDATE verdict SET {changes} WHERE sample_id = ? AND scorer = ?", by_scorers)


def undo(session: Session, selection: Filter) -> list[Attempt]:
    """Returns the selected overridden samples to the grader's latest verdict, or to pending if there is none.

    The result holds the attempt that records this for each of them.
    """
    graded = (getattr(AttemptRow, name) for name in OVERRIDABLE)
    rows = (
        select_columns(col(SampleRow.id), col(SampleRow.status), *graded)
        .outerjoin(AttemptRow, col(AttemptRow.id) == SampleRow.attempt_id)
        .where(selection.condition(), col(SampleRow.overridden))
    )
    history = []
    for sample_id, before, *values in session.connection().execute(rows).all():
        verdict = dict(zip(OVERRIDABLE, values, strict=True)) if values[0] else {"status": Status.PENDING}
        history.append((before, Attempt(sample_id=sample_id, action=Action.UNDO, **verdict)))
    put(session, history)
    return [attempt for _, attempt in history]
