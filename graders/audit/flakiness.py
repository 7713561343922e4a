"""Finds flaky tests by grading one solution several times."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from graders.audit.solution import NONCE, Solution, TrialResult
from graders.model.finding import Finding, FindingKind, is_plain_failure
from graders.model.status import Status
from graders.model.verdict import Jobs
from toolchains.job import Job

REPEATS = 10
"""How often a solution is graded.

Tests that pass or fail like a coin toss give the same verdict this many times in only one of 512 audits.
"""
_FEWEST_REPEATS, _ENOUGH_SECONDS = 3, 30
_MAX_MESSAGE_LENGTH = 2000


class Repeats(NamedTuple):
    """The results of grading one solution several times.

    A grading that a limit or the machine ended is not counted.
    """

    passed: TrialResult | None
    """The slowest of the gradings that passed."""
    counted: int
    finding: Finding | None


def repeat(solution: Solution) -> Jobs[Repeats]:
    """Grades a solution several times, and reports the tests as flaky if it both passes and fails.

    Only the reference gets a new seed each time, since a model's reply that depends on the seed says nothing
    about the tests.
    """
    passed, failure, lines, passes, seconds = None, None, list[str](), 0, 0.0
    for number in range(REPEATS):
        seed = number if solution.sample_id is None else 0
        result = yield from solution.grade(partial(_repeated, seed=seed))
        verdict = result.verdict
        if verdict.status is Status.PASSED:
            passed, passes = max(passed or result, result, key=_seconds), passes + 1
        elif is_plain_failure(verdict.status, verdict.cause.id if verdict.cause else "", result.runs):
            failure = failure or verdict
        else:
            break
        lines.append(f"Run {number + 1}, seed {seed}: {'failed' if verdict.cause else 'passed'}")
        seconds += _seconds(result)
        if seconds > _ENOUGH_SECONDS and len(lines) >= _FEWEST_REPEATS:
            break
    if not (passed and failure):
        return Repeats(passed, len(lines), None)
    summary = f"{solution.name} passed {passes} of {len(lines)} runs"
    evidence = "\n".join([*lines, "", "The first failure:", failure.message[:_MAX_MESSAGE_LENGTH]])
    return Repeats(passed, len(lines), Finding(FindingKind.FLAKY, summary, evidence))


def _repeated(job: Job, seed: int) -> Job:
    return replace(job, nonce=NONCE, seed=seed, shares_build=True)


def _seconds(result: TrialResult) -> float:
    return sum(run.cpu_seconds for run in result.runs)
