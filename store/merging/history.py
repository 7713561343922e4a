"""Merging the attempts of the samples that both databases have, and choosing each sample's verdict."""

from typing import NamedTuple

from graders.model.attempt import Action
from graders.model.status import Status
from store import attempts, overrides
from store.database import Session
from store.merging.copying import alike, copy_rows, last_id
from store.run import RunKind, RunState

_SAME_ATTEMPT = f"ours.sample_id = map.ours AND {alike(('created_at', 'action', 'status', 'host', 'scorer'))}"
_BATCH = 10_000


class Merged(NamedTuple):
    attempts: int
    """The number of the grader's attempts that were added."""
    overrides: int
    """The number of attempts added that set or undo an override."""
    disagreements: int
    """The number of samples on which their verdict differs from ours."""
    inapplicable: int
    """The number of pending samples whose verdict was not taken, because our problem or tests differ."""


def merge(session: Session, tables: str) -> Merged:
    """Adds the attempts that we lack, without their runs.

    `tables` names the benchmark of users' own tables.
    """
    last, execute = last_id(session, "attempt"), session.driver.execute
    _add_scorers(session)
    _add_rubrics(session)
    lacking = f"""JOIN sample_map map ON map.theirs = theirs.sample_id
        WHERE NOT EXISTS (SELECT 1 FROM main.attempt ours WHERE {_SAME_ATTEMPT}) ORDER BY theirs.id"""
    added = copy_rows(session, "attempt", lacking, id="NULL", sample_id="map.ours", run_id="NULL")
    execute(
        "UPDATE sample_map SET changed = 1 WHERE ours IN (SELECT sample_id FROM main.attempt WHERE id > ?)",
        [last],
    )
    _list_verdicts(session, tables)
    (disagreements,) = execute(
        f"""SELECT count(*) FROM rivals
        JOIN main.attempt ours ON ours.id = rivals.ours
        JOIN main.attempt theirs ON theirs.id = rivals.theirs
        WHERE applies AND theirs.id > ? AND theirs.scorer = '' AND ours.status != theirs.status
        AND '{Status.UNGRADED}' NOT IN (ours.status, theirs.status)""",
        [last],
    ).fetchone()
    (inapplicable,) = execute(
        "SELECT count(*) FROM rivals WHERE ours IS NULL AND scorer = '' AND NOT applies AND NOT superseded"
    ).fetchone()
    _take_verdicts(session)
    by_hand = _take_overrides(session, last)
    return Merged(added - by_hand, by_hand, disagreements, inapplicable)


def _add_scorers(session: Session) -> None:
    """Gives each of our samples a pending verdict for every scorer that their sample has, and copies the
    published one.
    """
    session.driver.execute(
        """INSERT INTO main.verdict (sample_id, scorer, graded_by, published)
        SELECT map.ours, scorer, graded_by, published
        FROM sample_map map JOIN other.verdict theirs ON theirs.sample_id = map.theirs WHERE 1
        ON CONFLICT (sample_id, scorer) DO UPDATE SET published = coalesce(published, excluded.published)"""
    )


def _add_rubrics(session: Session) -> None:
    """Copies the runs that hold the text of a user's rubric. They arrive as ended, so that none resumes."""
    lacking = f"""WHERE theirs.kind = '{RunKind.JUDGE}' AND json_array_length(theirs.settings, '$.rubric')
        AND NOT EXISTS (SELECT 1 FROM main.run ours WHERE {alike(("kind", "created_at"))})
        ORDER BY theirs.id"""
    copy_rows(
        session,
        "run",
        lacking,
        id="NULL",
        feeder_id="NULL",
        state=f"'{RunState.DONE}'",
        total="theirs.done",
        finished_at="coalesce(theirs.finished_at, theirs.created_at)",
        note="'Merged from another database, for its rubric'",
    )


def _list_verdicts(session: Session, tables: str) -> None:
    """Fills the table `rivals` with our verdict and theirs for each sample.

    Theirs applies only if both answer the same problem.
    """
    session.driver.execute(
        f"""CREATE TEMP TABLE rivals AS SELECT
            CASE theirs.scorer WHEN '' THEN our_sample.attempt_id ELSE (
                SELECT attempt_id FROM main.verdict WHERE sample_id = our_sample.id AND scorer = theirs.scorer
            ) END AS ours,
            theirs.scorer,
            (SELECT max(ours.id) FROM main.attempt ours WHERE {_SAME_ATTEMPT}) AS theirs,
            our_sample.superseded,
            our_sample.benchmark = their_sample.benchmark AND CASE our_sample.benchmark
                WHEN ? THEN our_sample.fixed_language = their_sample.fixed_language AND (
                    (SELECT suite FROM main.reply WHERE sample_id = our_sample.id) IS NOT NULL
                    OR our_problem.suite IS their_problem.suite
                )
                ELSE our_problem.id IS problem_map.ours AND NOT coalesce(problem_map.differs, 0)
                    OR {alike(("digest", "reference", "details"), "our_problem", "their_problem")}
            END AND NOT EXISTS (
                SELECT 1 FROM other_supplements
                WHERE {alike(("benchmark", "group", "key"), "other_supplements", "our_sample")}
            ) AS applies
        FROM sample_map map
        JOIN main.sample our_sample ON our_sample.id = map.ours
        JOIN other.sample their_sample ON their_sample.id = map.theirs
        JOIN other.attempt theirs ON theirs.id IN (
            SELECT their_sample.attempt_id
            UNION ALL SELECT attempt_id FROM other.verdict WHERE sample_id = their_sample.id
        )
        LEFT JOIN main.problem our_problem ON our_problem.id = our_sample.problem_id
        LEFT JOIN other.problem their_problem ON their_problem.id = their_sample.problem_id
        LEFT JOIN problem_map ON problem_map.theirs = their_sample.problem_id""",
        [tables],
    )


def _take_verdicts(session: Session) -> None:
    rows = session.driver.execute(
        f"""SELECT theirs.id FROM rivals JOIN main.attempt theirs ON theirs.id = rivals.theirs
        LEFT JOIN main.attempt ours ON ours.id = rivals.ours
        WHERE applies AND (ours.id IS NULL OR {_rank("theirs")} > {_rank("ours")})"""
    )
    taken = [number for (number,) in rows]
    for start in range(0, len(taken), _BATCH):
        attempts.adopt(session, taken[start : start + _BATCH])


def _rank(row: str) -> str:
    """Returns the SQL that ranks verdicts as grading does: any verdict beats a machine's fault, then newer
    rules win, and then the later time.
    """
    decided = f"{row}.status != '{Status.UNGRADED}'"
    return f"({decided} OR {row}.due_to_reply, {row}.rules, {row}.version, {decided}, {row}.created_at)"


def _take_overrides(session: Session, last: int) -> int:
    """Applies the latest override, or undoing of one, to each sample that gained any.

    Returns how many were gained.
    """
    by_hand = f"""main.attempt WHERE "action" != '{Action.GRADE}'"""
    latest = session.driver.execute(
        f"""SELECT (
            SELECT id FROM {by_hand} AND (sample_id, scorer) = (added.sample_id, added.scorer)
            ORDER BY created_at DESC, id DESC LIMIT 1
        ) FROM (SELECT sample_id, scorer FROM {by_hand} AND id > ?) added""",
        [last],
    ).fetchall()
    overrides.restore(session, {number for (number,) in latest})
    return len(latest)
