"""Keeping a failure off the model, or a flaw off a problem, when the sandbox may have caused it.

A program that is refused something may hide the error, exit with 0 and give a wrong result. Only its judge
can tell that, so this rule is applied around every judge.
"""

from dataclasses import replace
from typing import TypeVar

from graders.model.cause import cause_of
from graders.model.status import FAILED, Status
from graders.model.verdict import Checking, Grading, Jobs, Verdict
from toolchains.job import Fault

T = TypeVar("T")


def graded(grading: Grading) -> Grading:
    """Runs a grading, and turns a failure into `ungraded` if the sandbox may have caused it."""
    verdict, excuse = yield from _with_excuse(grading)
    if not (excuse and verdict.status in FAILED):
        return verdict
    return Verdict(
        Status.UNGRADED,
        cause_of(excuse),
        f"{excuse.message}\n\n{verdict.message}".strip(),
        files=verdict.files,
        outcome=replace(verdict.outcome, fault=excuse),
        inputs=verdict.inputs,
    )


def checked(checking: Checking) -> Checking:
    """Runs a dataset check, and returns None in place of a flaw that the sandbox may have caused."""
    flaw, excuse = yield from _with_excuse(checking)
    return None if flaw and excuse else flaw


def _with_excuse(jobs: Jobs[T]) -> Jobs[tuple[T, Fault | None]]:
    """Runs the jobs, and returns their result with the first excuse that any of their runs had."""
    excuse = None
    try:
        job = next(jobs)
        while True:
            outcome = yield job
            excuse = excuse or next((run.excuse for run in outcome.runs if run.excuse), None)
            job = jobs.send(outcome)
            del outcome  # it may hold large outputs
    except StopIteration as end:
        return end.value, excuse
