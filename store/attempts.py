"""Adding attempts, and keeping each sample's verdict on its row."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import func
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from graders.model.attempt import Attempt
from graders.model.cause import MissingLibrary
from graders.model.status import UNDECIDED, Status
from graders.model.verdict import Answer
from store import bulk, encoding, scorers
from store.bulk import undecoded
from store.database import Session
from store.filter_keys import is_in_view
from store.tables import AttemptRow, VerdictRow
from store.texts import Fetch, TextWriter

OVERRIDABLE = ("status", "blame", "cause", "cause_id", "kind", "name", "summary")
"""The columns of a sample that an override sets."""
NO_TEST_RESULTS = {
    **dict.fromkeys(("tests_passed", "tests_total", "tests_skipped", "uncounted", "lookup"), 0),
    **dict.fromkeys(("failed_test", "suites", "graded_with"), ""),
}
"""The columns of a sample that say how its tests went, with their values before it is graded."""
_MEASURED = ("language", "language_source", *NO_TEST_RESULTS, "rules")
"""The columns of a sample that always show the grader's result, even when its verdict is overridden."""
_SCORED = (*(name for name in _MEASURED if name in VerdictRow.model_fields), "version")
"""The columns of a scorer's verdict that always show the scorer's result, even when it is overridden."""
_AS_JSON = ("answer", "details", "missing", "libraries")
_PLAIN = tuple(field.name for field in fields(Attempt) if field.name not in (*_AS_JSON, "read_evidence"))
_plain_values = attrgetter(*_PLAIN)
COLUMNS = (*_PLAIN, *_AS_JSON, *encoding.EVIDENCE_COLUMNS)
"""The columns that `attempt_of` takes, in the order in which it expects them."""


class _CurrentVerdict(NamedTuple):
    """The fields of a sample's current verdict that decide whether a new attempt replaces it."""

    status: Status
    rules: int
    version: int
    overridden: bool


def record(session: Session, attempts: Sequence[Attempt]) -> None:
    """Stores the grader's attempts, and makes each one its sample's verdict by that attempt's scorer.

    An overridden verdict keeps its override, and will return to this one if that is undone.
    """
    scorers.add_pending(
        session, [(attempt.sample_id, attempt.scorer) for attempt in attempts if attempt.scorer]
    )
    current = _current_verdicts(session, [attempt.sample_id for attempt in attempts])
    history, taken = [], {}
    for index, attempt in enumerate(attempts):
        before = current[key := (attempt.sample_id, attempt.scorer)]
        history.append((before.status, attempt))
        if _replaces(attempt, before):
            taken[key] = index
            current[key] = _CurrentVerdict(attempt.status, attempt.rules, attempt.version, before.overridden)
    ids = append(session, history)
    _copy(session, [(ids[index], key[1], current[key].overridden) for key, index in taken.items()])


def adopt(session: Session, attempt_ids: Sequence[int]) -> None:
    """Makes stored attempts the grader's verdicts. No two may share both a sample and a scorer."""
    sql = """SELECT attempt.id, attempt.scorer, coalesce(verdict.overridden, sample.overridden)
        FROM attempt JOIN main.sample ON sample.id = attempt.sample_id
        LEFT JOIN verdict USING (sample_id, scorer)
        WHERE attempt.id IN (SELECT value FROM json_each(?))"""
    _copy(session, session.driver.execute(sql, [json.dumps(attempt_ids)]).fetchall())


def _copy(session: Session, taken: Iterable[tuple[int, str, bool]]) -> None:
    """Copies attempts into their samples' verdicts.

    Each item is an attempt's id, its scorer, and whether the verdict is overridden.
    """
    alike: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
    for number, scorer, overridden in taken:
        alike[scorer, bool(overridden)].append(number)
    for (scorer, overridden), ids in alike.items():
        names = [*(() if overridden else OVERRIDABLE), *(_SCORED if scorer else _MEASURED)]
        columns = ", ".join(f'"{name}"' for name in names)
        table, key, is_own = ("verdict", "sample_id", "scorer = :scorer") if scorer else ("sample", "id", "1")
        chosen = "(SELECT value FROM json_each(:ids))"
        sql = f"""
            UPDATE main.{table} SET (attempt_id, graded_by, {columns}) = (
                SELECT id, coalesce(nullif(graded_by, ''), {table}.graded_by), {columns}
                FROM attempt WHERE sample_id = {table}.{key} AND +id IN {chosen}
            ) WHERE {is_own} AND {key} IN (SELECT sample_id FROM attempt WHERE id IN {chosen})
        """  # the + makes SQLite search by sample, and not try every id for each
        session.connection().exec_driver_sql(sql, {"ids": json.dumps(ids), "scorer": scorer})


def append(session: Session, history: Sequence[tuple[str, Attempt]]) -> range:
    """Adds attempts, each with the status that it follows, and returns their ids. No sample is changed."""
    first = (session.exec(select(func.max(AttemptRow.id))).one() or 0) + 1
    with session.writing_texts() as texts:
        rows = [
            _columns(attempt, texts) | {"id": number, "status_before": before}
            for number, (before, attempt) in enumerate(history, first)
        ]
    bulk.insert(session, AttemptRow, rows)
    return range(first, first + len(rows))


def _current_verdicts(session: Session, sample_ids: Sequence[int]) -> dict[tuple[int, str], _CurrentVerdict]:
    """Returns the current verdicts of these samples, by sample id and scorer."""
    status = f"coalesce((SELECT status FROM attempt WHERE id = own.attempt_id), '{Status.PENDING}')"
    chosen = "(SELECT value FROM json_each(:ids))"
    sql = f"""SELECT id, '', {status}, rules, 0, overridden FROM main.sample own WHERE id IN {chosen}
        UNION ALL SELECT sample_id, scorer, {status}, rules, version, overridden
        FROM verdict own WHERE sample_id IN {chosen}"""
    session.flush()
    rows = session.driver.execute(sql, {"ids": json.dumps(sample_ids)})
    return {(number, scorer): _CurrentVerdict(Status(word), *rest) for number, scorer, word, *rest in rows}


def _replaces(attempt: Attempt, before: _CurrentVerdict) -> bool:
    """Whether an attempt becomes the grader's verdict. A trial never does.

    An ungraded attempt replaces a real verdict only if newer rules find that the reply cannot be graded.
    """
    if attempt.trial:
        return False
    if attempt.status != Status.UNGRADED or before.status in UNDECIDED:
        return True
    return attempt.due_to_reply and (before.rules, before.version) < (attempt.rules, attempt.version)


def of_sample(session: Session, sample_id: int) -> list[Attempt]:
    """Returns a sample's attempts by the session's scorer, newest first."""
    rows = select_columns(*undecoded(AttemptRow, COLUMNS)).where(
        col(AttemptRow.sample_id) == sample_id, is_in_view()
    )
    newest_first = (col(AttemptRow.created_at).desc(), col(AttemptRow.id).desc())  # a merge adds older ones
    result = session.connection().execute(rows.order_by(*newest_first))
    return [attempt_of(row, session.database.text) for row in result]


def attempt_of(row: Sequence[Any], fetch: Fetch) -> Attempt:
    answer, details, missing, libraries, *evidence = row[len(_PLAIN) :]
    return Attempt(
        **dict(zip(_PLAIN, row, strict=False)),
        answer=Answer(**json.loads(answer)) if answer else None,
        details={} if details == "{}" else json.loads(details),
        missing=[MissingLibrary(*library) for library in json.loads(missing)] if missing else (),
        libraries=json.loads(libraries) if libraries else {},
        read_evidence=partial(encoding.evidence_of, evidence, fetch),
    )


def _columns(attempt: Attempt, texts: TextWriter) -> dict[str, Any]:
    return {
        **dict(zip(_PLAIN, _plain_values(attempt), strict=True)),
        "answer": attempt.answer and vars(attempt.answer),
        "details": dict(attempt.details),
        "missing": attempt.missing or None,
        "libraries": attempt.libraries or None,
        **encoding.evidence_columns(attempt.read_evidence(), texts),
    }
