"""Stores and reads the findings of audits."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import delete, func, update
from sqlmodel import col, select

from graders.model.finding import FLAKY_FLAW, Finding, FindingKind, Strength
from store import bulk
from store.database import Session
from store.filter_keys import Condition, among
from store.filters import Filter
from store.tables import FindingRow, ProblemRow

IS_UNAUDITED = ~col(ProblemRow.checked) | (
    col(ProblemRow.suite).is_not(None)
    & col(ProblemRow.mutants).is_(None)
    & col(ProblemRow.flaky).is_not(True)
)
"""The condition for the problems that a deep check takes.

It includes those that had no passing solution, since they may have one by now.
"""


def replace(
    session: Session, problem_id: int, kinds: Collection[FindingKind], findings: Iterable[Finding]
) -> None:
    """Replaces a problem's findings of these kinds with new ones."""
    outdated = (col(FindingRow.problem_id) == problem_id) & among(col(FindingRow.kind), kinds)
    session.connection().execute(delete(FindingRow).where(outdated))
    bulk.insert(session, FindingRow, [dict(vars(finding)) for finding in findings], problem_id=problem_id)


def replace_all(
    session: Session,
    problem_ids: Collection[int],
    kind: FindingKind,
    findings: Mapping[int, Iterable[Finding]],
) -> None:
    """Replaces the findings of one kind for many problems.

    A finding that concerns a problem that has been deleted meanwhile is dropped.
    """
    outdated = among(col(FindingRow.problem_id), problem_ids) & (col(FindingRow.kind) == kind)
    session.connection().execute(delete(FindingRow).where(outdated))
    present = {None, *session.exec(select(ProblemRow.id))} if findings else set()
    rows = [
        {**vars(finding), "problem_id": problem_id}
        for problem_id, problem_findings in findings.items()
        for finding in problem_findings
        if problem_id in present and finding.other_id in present
    ]
    bulk.insert(session, FindingRow, rows)


def of_problem(session: Session, problem_id: int) -> list[Finding]:
    return _read(session, col(FindingRow.problem_id) == problem_id).get(problem_id, [])


def by_problem(
    session: Session, selection: Filter, kinds: Collection[FindingKind] = tuple(FindingKind)
) -> dict[int, list[Finding]]:
    """Returns the findings of the selected problems that have any, by the problems' ids."""
    return _read(session, _selected(selection) & among(col(FindingRow.kind), kinds))


def problem_counts(session: Session, selection: Filter) -> dict[FindingKind, int]:
    """Returns how many of the selected problems have a finding of each kind."""
    rows = select(FindingRow.kind, func.count(col(FindingRow.problem_id).distinct()))
    counts = dict(session.exec(rows.where(_selected(selection)).group_by(col(FindingRow.kind))).all())
    return {kind: counts[kind] for kind in FindingKind if kind in counts}


def strengths(session: Session, selection: Filter) -> dict[int, Strength]:
    """Returns the test strength of each selected problem that has been audited, by the problem's id."""
    audited = select(ProblemRow.id, ProblemRow.mutants, ProblemRow.mutants_caught, ProblemRow.caught_by_part)
    rows = session.exec(audited.where(col(ProblemRow.mutants).is_not(None), selection.problem_condition()))
    return {number: Strength(total or 0, caught or 0, parts or {}) for number, total, caught, parts in rows}


def unaudited(session: Session, selection: Filter) -> int:
    """Counts the selected problems that a deep check would take."""
    rows = select(func.count()).select_from(ProblemRow)
    return session.exec(rows.where(IS_UNAUDITED, selection.problem_condition())).one()


def set_strength(session: Session, problem_id: int, strength: Strength) -> None:
    counts = {"mutants": strength.mutants, "mutants_caught": strength.caught}
    bulk.update(
        session, ProblemRow, [{"id": problem_id, **counts, "caught_by_part": dict(strength.caught_by_part)}]
    )


def mark_flaky(session: Session, problem_id: int, finding: Finding) -> None:
    """Marks a problem as flaky and flawed.

    It stays so until it changes, since a later run may just be lucky.
    """
    replace(session, problem_id, [FindingKind.FLAKY], [finding])
    flaw = func.coalesce(func.nullif(ProblemRow.flaw, ""), FLAKY_FLAW)
    session.connection().execute(update(ProblemRow).filter_by(id=problem_id).values(flaky=True, flaw=flaw))


def mark_steady(session: Session, problem_id: int) -> None:
    """Records that repeated gradings agreed, unless the problem is already known to be flaky."""
    unknown = update(ProblemRow).filter_by(id=problem_id, flaky=None)
    session.connection().execute(unknown.values(flaky=False))


def forget(session: Session, problem_ids: Collection[int]) -> None:
    """Deletes all audit results of these problems, because they have changed or are about to be deleted."""
    if not problem_ids:
        return
    session.flush()
    ids = [json.dumps(list(problem_ids))]
    for column in ("problem_id", "other_id"):
        session.driver.execute(f"DELETE FROM finding WHERE {column} IN (SELECT value FROM json_each(?))", ids)
    session.driver.execute(
        """UPDATE problem SET flaky = NULL, mutants = NULL, mutants_caught = NULL, caught_by_part = NULL,
            flaw = CASE WHEN flaw = ? THEN '' ELSE flaw END
        WHERE id IN (SELECT value FROM json_each(?))""",
        [FLAKY_FLAW, *ids],
    )


def _selected(selection: Filter) -> Condition:
    return col(FindingRow.problem_id).in_(select(ProblemRow.id).where(selection.problem_condition()))


def _read(session: Session, condition: Condition) -> dict[int, list[Finding]]:
    findings: defaultdict[int, list[Finding]] = defaultdict(list)
    for row in session.exec(select(FindingRow).where(condition).order_by(col(FindingRow.id))):
        findings[row.problem_id].append(Finding(row.kind, row.summary, row.evidence, row.other_id))
    return dict(findings)
