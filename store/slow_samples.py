"""Which samples are likely to take long. They start first, so that a run does not end on one core."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, case, false
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from graders.model.status import Status
from store.filter_keys import Condition, among
from store.tables import ItemRow, SampleRow

SLOW = (Status.TIMEOUT, Status.MEMORY_LIMIT)


def rank(*, by_problem: bool) -> ColumnElement[Any]:
    """Returns an expression that sorts the samples likeliest to be slow first, from what is known before a
    run.

    First come those that exceeded a limit before, then other samples of the same problems, and then those
    that the benchmark's own harness failed. With `by_problem` the query must read the status of every sample.
    """
    sibling = aliased(SampleRow)
    slow_problems = select(sibling.problem_id).where(col(sibling.status).in_(SLOW))
    return case(
        (col(SampleRow.status).in_(SLOW), 0),
        (col(SampleRow.problem_id).in_(slow_problems) if by_problem else false(), 1),
        (col(SampleRow.published) == false(), 2),
        else_=3,
    )


def shares_a_problem_with(sample_ids: Collection[int]) -> Condition:
    """Builds the condition that an item's sample answers the same problem as one of these."""
    slow = aliased(SampleRow)
    problems = select(slow.problem_id).where(among(col(slow.id), sample_ids))
    return col(ItemRow.sample_id).in_(select(SampleRow.id).where(col(SampleRow.problem_id).in_(problems)))
