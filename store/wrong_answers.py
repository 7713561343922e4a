"""Reads what the models have answered to the problems whose tests may be at fault."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import case, false, func, select
from sqlmodel import col

from graders.model.graded_by import GradedBy
from graders.model.status import FAILED, Status
from graders.model.verdict import Answer, TestResult
from store import encoding
from store.bulk import undecoded
from store.database import Session
from store.filters import Filter
from store.tables import AttemptRow, ProblemRow, SampleRow


class GraderVerdict(NamedTuple):
    """The grader's verdict on a sample, whether or not it is overridden."""

    model: str
    status: Status
    tests_passed: int
    uncounted: bool
    failures: Sequence[TestResult]
    answer: Answer | None
    """The sample's answer, if it is graded by an answer key."""


def problem_ids(session: Session, selection: Filter) -> Sequence[int]:
    """Lists the selected problems that have a wrong answer from several models, or one and no pass."""
    is_wrong = (col(SampleRow.status) == Status.WRONG_ANSWER) | col(SampleRow.overridden)
    problem_id = func.coalesce(SampleRow.problem_id, 0)
    models = func.count(case((is_wrong, SampleRow.model)).distinct())
    is_solved = func.max(col(SampleRow.status) == Status.PASSED)
    doubtful = select(problem_id).where(Filter().condition()).group_by(problem_id)
    doubtful = doubtful.having((models > 1) | ((models == 1) & (is_solved == false())))
    rows = select(col(ProblemRow.id)).where(col(ProblemRow.id).in_(doubtful), selection.problem_condition())
    return session.connection().execute(rows).scalars().all()


def of_problem(session: Session, problem_id: int) -> Iterator[GraderVerdict]:
    """Yields the verdict on each sample of a problem that has passed or failed."""
    tests, answer = undecoded(AttemptRow, ("tests", "answer"))
    status = col(AttemptRow.status)
    rows = select(
        *(col(SampleRow.model), status, col(AttemptRow.tests_passed), col(AttemptRow.uncounted)),
        case((status != Status.PASSED, tests)),
        case((col(SampleRow.graded_by) == GradedBy.KEY, answer)),
    ).join_from(SampleRow, AttemptRow, col(AttemptRow.id) == SampleRow.attempt_id)
    rows = rows.where(
        Filter().condition(), col(SampleRow.problem_id) == problem_id, status.in_([Status.PASSED, *FAILED])
    )
    for model, verdict, passed, uncounted, results, given in session.connection().execute(rows):
        every = encoding.results_of(results, session.database.text)
        failures = [result for result in every if result.status in FAILED]
        yield GraderVerdict(
            model, verdict, passed, uncounted, failures, given and Answer(**json.loads(given))
        )
