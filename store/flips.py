"""Finds the programs that have both passed and failed in the same job, and the replies worth repeating."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import case, func
from sqlalchemy import select as select_columns
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from graders.model.attempt import Action, Attempt
from graders.model.cause import FLAWED_PROBLEM
from graders.model.finding import PLAIN_FAILURES
from graders.model.status import Status
from store import attempts
from store.bulk import undecoded
from store.database import Session
from store.filter_keys import Condition, among
from store.filters import Filter
from store.tables import AttemptRow, ProblemRow, SampleRow


class Flip(NamedTuple):
    """A pass and a failure under the same rules, of jobs with the same key.

    The key covers the program, its tests, the limits, the toolchain and the libraries.
    """

    problem_id: int
    passed: Attempt
    failed: Attempt
    passes: int
    runs: int
    """`passes` and `runs` count only the attempts that the cache did not answer."""
    has_steady_solution: bool
    """Whether an audit has repeated a solution of the problem, and that passed every time."""


def of_problems(session: Session, selection: Filter) -> Iterator[Flip]:
    return _flips(session, selection.problem_condition())


def of_samples(session: Session, sample_ids: Sequence[int]) -> Iterator[Flip]:
    """Yields the flips on these samples' problems."""
    sample = aliased(SampleRow)
    answered = select(sample.problem_id).where(among(col(sample.id), sample_ids))
    return _flips(session, col(ProblemRow.id).in_(answered))


def _flips(session: Session, problems: Condition) -> Iterator[Flip]:
    """Yields the flips on these problems.

    It skips problems that are already marked as flaky, and jobs on which no sample's current verdict rests.
    """
    is_pass, is_run = col(AttemptRow.status) == Status.PASSED, ~col(AttemptRow.cached)
    is_failure = col(AttemptRow.status).in_(PLAIN_FAILURES) | (col(AttemptRow.cause_id) == FLAWED_PROBLEM.id)
    last_pass, last_failure = (func.max(case((which, AttemptRow.id))) for which in (is_pass, is_failure))
    unmarked = select(ProblemRow.id).where(problems, col(ProblemRow.flaky).is_not(True)).correlate(None)
    passes_run, all_run = (func.count(case((which, 1))) for which in (is_pass & is_run, is_run))
    rows = (
        select_columns(col(SampleRow.problem_id), last_pass, last_failure, passes_run, all_run)
        .select_from(SampleRow)
        .join(AttemptRow, col(AttemptRow.sample_id) == SampleRow.id)
        .where(col(SampleRow.problem_id).in_(unmarked), ~col(SampleRow.superseded), is_pass | is_failure)
        .where(
            col(AttemptRow.action) == Action.GRADE, ~col(AttemptRow.trial), col(AttemptRow.cache_key) != ""
        )
        .where(col(AttemptRow.scorer) == "")
        .group_by(col(SampleRow.problem_id), col(AttemptRow.cache_key), col(AttemptRow.rules))
        .having(last_pass.is_not(None), last_failure.is_not(None))
        .having(func.count(case((col(AttemptRow.id) == SampleRow.attempt_id, 1))) > 0)
    )
    session.flush()
    for problem_id, passed, failed, passes, runs in session.connection().execute(rows).all():
        assert problem_id
        # An audit counts mutants only of a solution that has passed every repeat.
        mutants = session.exec(select(ProblemRow.mutants).filter_by(id=problem_id)).one()
        both = _attempt(session, passed), _attempt(session, failed)
        yield Flip(problem_id, *both, passes, runs, has_steady_solution=mutants is not None)


def _attempt(session: Session, attempt_id: int) -> Attempt:
    row = select_columns(*undecoded(AttemptRow, attempts.COLUMNS)).where(col(AttemptRow.id) == attempt_id)
    return attempts.attempt_of(session.connection().execute(row).one(), session.database.text)


def samples_to_repeat(session: Session, problem_id: int) -> list[int]:
    """Returns a problem's first passing sample, or else the first that has failed its tests.

    The cache gives identical replies one verdict, so flaky tests may have failed them all.
    """
    live = select(SampleRow.id).filter_by(problem_id=problem_id, superseded=False, overridden=False)
    tested = live.where(col(SampleRow.status).in_((Status.PASSED, *PLAIN_FAILURES)))
    return list(
        session.exec(tested.order_by(col(SampleRow.status) != Status.PASSED, col(SampleRow.id)).limit(1))
    )
