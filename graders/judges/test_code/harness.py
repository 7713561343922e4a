"""Running a job of test code, and reading what only a harness reports: tricks, and its own costs."""

from dataclasses import replace

from graders.languages.profiles import profile_of
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.verdict import Jobs, Verdict
from toolchains.job import Ending, Job, Outcome, Step

_COPYING_SHARE, _MORE_TIME = 0.2, 10


def outcome_of(job: Job) -> Jobs[Outcome]:
    """Runs a job.

    If it timed out mostly from copying values between two processes, runs it with more time.
    """
    harness = profile_of(job.language).harness
    if harness and harness.shortcut and (outcome := (yield from harness.shortcut(job))):
        return outcome
    outcome = yield job
    if not any(map(_ran_out_copying, outcome.runs)):
        return outcome
    (run,) = job.runs
    limits = replace(run.limits, cpu_seconds=_MORE_TIME * run.limits.cpu_seconds)
    return (yield replace(job, runs=(replace(run, limits=limits),)))


def _ran_out_copying(step: Step) -> bool:
    """Returns whether a run timed out after spending much of its time on copying values.

    The report gives the seconds spent in the tests' process. The reply's process needs about as many.
    """
    seconds = max(map(float, _reported(step, "copying")), default=0)
    return step.ending is Ending.TIME and seconds > _COPYING_SHARE * step.limits.cpu_seconds


def trick_in(step: Step) -> Verdict | None:
    for report in _reported(step, "trick"):
        name, _, evidence = report.partition(": ")
        return Verdict(Status.INVALID_ANSWER, Cause(name, kind=Kind.INVALID_ANSWER), evidence)
    return None


def _reported(step: Step, word: str) -> list[str]:
    return [report.partition(" ")[2] for report in step.reports if report.startswith(f"{word} ")]
