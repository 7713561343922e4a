"""What each kind of queue item asks of the worker. Reading and storing are done for many at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sqlmodel import Session

from graders.running.grader import Grader
from store import queries, queue
from store.queue import Lease
from store.tables import ItemKind, Problem

Task = Callable[[], Any]
"""Runs on a thread of its own, outside any transaction."""


def tasks_of(session: Session, leases: Sequence[Lease], grader: Grader) -> list[tuple[Lease, Task]]:
    cases = queries.cases_by_id(session, [lease.sample_id for lease in leases if lease.sample_id])

    def task(lease: Lease) -> Task:
        if lease.sample_id:
            return partial(grader.grade, cases[lease.sample_id], lease.run_id, lease.payload)
        return partial(grader.check, session.get_one(Problem, lease.problem_id))

    return [(lease, task(lease)) for lease in leases]


def store(session: Session, results: Sequence[tuple[Lease, Any]]) -> None:
    for kind, complete in ((ItemKind.GRADE, queue.complete), (ItemKind.CHECK, queue.complete_checks)):
        if own := [(lease, result) for lease, result in results if lease.kind == kind]:
            complete(session, own)
