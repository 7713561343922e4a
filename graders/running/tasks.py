"""What each kind of queue item asks of the worker."""

from collections.abc import Callable
from functools import partial

from sqlmodel import Session

from graders.running.grader import Grader
from store import queries, queue
from store.tables import Item, ItemKind, Problem

Result = Callable[[Session], None]
"""Stores what a task found, in the worker's transaction."""
Task = Callable[[], Result]
"""Runs on a thread of its own, outside any transaction."""


def task_of(session: Session, item: Item, grader: Grader) -> Task:
    if item.kind == ItemKind.CHECK:
        problem = session.get_one(Problem, item.problem_id)
        return lambda: partial(queue.complete_check, item=item, flaw=grader.check(problem))
    assert item.sample_id
    case = queries.case_of(session, item.sample_id)
    return lambda: partial(queue.complete, item=item, attempt=grader.grade(case, item.run_id, item.payload))
