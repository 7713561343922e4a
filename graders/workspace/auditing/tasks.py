"""Makes the queue's task for the deep check of one problem, and stores its result."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from graders.audit.auditing import Audit, audit
from graders.audit.solution import Solution
from graders.benchmarks import grading, registry
from graders.model.finding import FLAKY_FLAW, OF_STRENGTH
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.unchecked import Unchecked
from graders.model.verdict import Jobs
from store import cases, findings, flips, queue, supplements
from store.database import Session
from store.queue import Lease


class DeepCheck(NamedTuple):
    flaw: str | Unchecked | None
    """The problem's flaw, in the form that the plain check returns."""
    audit: Audit


def deep_check(session: Session, problem: Problem, seconds: float | None) -> Jobs[DeepCheck]:
    """Reads what the audit needs now, and returns a task that needs no database."""
    benchmark = registry.get(problem.benchmark)
    by_problem = supplements.by_problem(session, problem.benchmark, {problem.key})
    added = by_problem.get((problem.group, problem.key), ())
    reference = Reply(
        group=problem.group, fixed_language=problem.language, key=problem.key, text=problem.reference
    )
    ids = flips.samples_to_repeat(session, problem.id)
    cases_by_id = cases.by_id(session, ids)
    replies = [(reference, None), *((cases_by_id[number].reply, number) for number in ids)]
    return _check([Solution(benchmark, problem, reply, number, added, seconds) for reply, number in replies])


def _check(solutions: Sequence[Solution]) -> Jobs[DeepCheck]:
    reference = solutions[0]
    benchmark, problem = reference.benchmark, reference.problem
    flaw = yield from grading.check(benchmark, problem, reference.seconds)
    try:
        has_tests = problem.suite is not None and problem.suite.has_tests
        is_tested = has_tests and benchmark.graded_by(reference.reply, problem, "") is GradedBy.TESTS
        audited = (yield from audit(solutions)) if is_tested else Audit()
    except Exception as error:  # one problem must not end a run
        logging.exception("%s, problem %s", benchmark.name, problem.key)
        return DeepCheck(flaw or Unchecked(f"{problem.key}: the audit failed: {error!r:.200}"), Audit())
    if audited.flaky or problem.flaw == FLAKY_FLAW:
        flaw = FLAKY_FLAW
    elif flaw is None and audited.strength:  # there is no reference, but a reply has passed in its place
        flaw = problem.flaw
    return DeepCheck(flaw, audited)


def complete(session: Session, checked: Sequence[tuple[Lease, DeepCheck]]) -> None:
    """Stores the results whose leases are still valid."""
    valid_leases = queue.complete_checks(session, [(lease, result.flaw) for lease, result in checked])
    for lease, (_, audited) in checked:
        if lease not in valid_leases or lease.problem_id is None:
            continue
        if audited.flaky:
            findings.mark_flaky(session, lease.problem_id, audited.flaky)
        elif audited.is_steady:
            findings.mark_steady(session, lease.problem_id)
        if audited.strength:
            findings.set_strength(session, lease.problem_id, audited.strength)
        if audited.strength or audited.findings:
            findings.replace(session, lease.problem_id, OF_STRENGTH, audited.findings)
