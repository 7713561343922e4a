"""What each kind of queue item asks of the worker. Reading and storing are done for many at once."""

from collections.abc import Generator, Sequence
from typing import Any

from sqlmodel import Session

from graders.running import grader
from graders.running.settings import Settings
from store import queries, queue
from store.queue import Lease
from store.tables import ItemKind, Problem
from toolchains.job import Job, Outcome

Task = Generator[Job, Outcome, Any]
"""It is driven outside any transaction, and returns what is to be stored."""


def tasks_of(session: Session, leases: Sequence[Lease], settings: Settings) -> list[tuple[Lease, Task]]:
    cases = queries.cases_by_id(session, [lease.sample_id for lease in leases if lease.sample_id])

    def task(lease: Lease) -> Task:
        if lease.sample_id:
            return grader.grade(cases[lease.sample_id], settings, lease.run_id, lease.payload)
        return grader.check(session.get_one(Problem, lease.problem_id), settings)

    return [(lease, task(lease)) for lease in leases]


def store(session: Session, results: Sequence[tuple[Lease, Any]]) -> None:
    for kind, complete in ((ItemKind.GRADE, queue.complete), (ItemKind.CHECK, queue.complete_checks)):
        if own := [(lease, result) for lease, result in results if lease.kind == kind]:
            complete(session, own)
