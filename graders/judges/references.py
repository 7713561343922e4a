"""Checking a problem against its own reference solution."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from graders.model.cause import FLAWED_PROBLEM
from graders.model.status import FAILED, Blame, Status
from graders.model.verdict import Checking, Grading, Verdict

Run = Callable[[str], Grading]
"""Grades a whole program on the problem's tests."""


def unless_flawed(verdict: Verdict, references: Sequence[str], run: Run) -> Grading:
    """Leaves a failure ungraded if no reference solution passes here either."""
    if verdict.status not in FAILED or verdict.status is Status.NO_CODE:
        return verdict
    if not (flaw := (yield from _flaw(references, run))):
        return verdict
    message = f"The problem is flawed: {flaw}.\n\n{verdict.message}"
    return replace(verdict, status=Status.UNGRADED, cause=FLAWED_PROBLEM, summary="", message=message)


def check_by_reference(references: Sequence[str], wrong: str, run: Run) -> Checking:
    """Checks that a problem's reference solution passes its tests, and that the `wrong` program fails."""
    if (flaw := (yield from _flaw(references, run))) or (flaw is None and references):
        return flaw
    if wrong and (yield from run(wrong)).status is Status.PASSED:
        return "it accepts a wrong answer"
    return flaw


def _flaw(references: Sequence[str], run: Run) -> Checking:
    flaw = None
    for reference in references:
        verdict = yield from run(reference)
        if verdict.status is Status.PASSED:
            return ""
        if verdict.cause is None or verdict.cause.blame in (Blame.MACHINE, Blame.DEPENDENCY):
            return None
        flaw = f"its reference fails here ({verdict.cause.text})"
    return flaw
