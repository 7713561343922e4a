"""Finding flaky tests, by grading one solution again and again."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from graders.audit.solution import NONCE, Solution, TrialResult
from graders.model.finding import Finding, FindingKind, is_plain_failure
from graders.model.status import Status
from graders.model.verdict import Jobs
from toolchains.job import Job

REPEATS = 10
"""Tests that flip a coin give the same verdict this often once in 512 audits."""
_FEWEST_REPEATS, _ENOUGH_SECONDS = 3, 30
_SHOWN = 2000


class Repeats(NamedTuple):
    """How a solution has done in several gradings. One that a limit or the machine ended is not counted."""

    passed: TrialResult | None
    """The slowest pass."""
    counted: int
    finding: Finding | None


def repeat(solution: Solution) -> Jobs[Repeats]:
    """Only the reference gets other seeds, since a reply that depends on one says nothing of the tests."""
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
    evidence = "\n".join([*lines, "", "The first failure:", failure.message[:_SHOWN]])
    return Repeats(passed, len(lines), Finding(FindingKind.FLAKY, summary, evidence))


def _repeated(job: Job, seed: int) -> Job:
    return replace(job, nonce=NONCE, seed=seed, shares_build=True)


def _seconds(result: TrialResult) -> float:
    return sum(run.cpu_seconds for run in result.runs)
