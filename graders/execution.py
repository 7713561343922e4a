"""What execute grading has in common across benchmarks."""

import re
import signal
from collections.abc import Callable
from dataclasses import replace

from graders import compilation
from graders.analysis.normalising import normalise
from graders.verdict import Grading, Verdict, breach
from store.status import Status
from toolchains.job import Ending, Files, Job, Limits, Run, Step
from toolchains.language import Language

DEFAULT_SECONDS = 10.0
_MEMORY_MB = 2048
_SHOWN = 4000


def limits(seconds: float | None) -> Limits:
    return Limits(cpu_seconds=seconds or DEFAULT_SECONDS, memory_mb=_MEMORY_MB)


def run(
    language: Language,
    files: Files,
    seconds: float | None,
    token: str,
    check_failed: Callable[[int, str], bool],
) -> Grading:
    """Of a program that checks itself, and then prints the token, if there is one, as a line.

    `check_failed` is given the exit status and the output.
    """
    job = Job(language.name, files, runs=(Run(limits=limits(seconds)),))
    outcome = yield job
    verdict = compilation.judge(language, job.files, outcome)
    if verdict.status is not Status.PASSED:
        return verdict
    (step,) = outcome.runs
    lines = step.output.split("\n")
    output = "\n".join(line for line in lines if not token or line != token).strip()
    if step.succeeded and (not token or token in lines):
        return verdict
    if step.succeeded:
        found = Verdict(
            Status.INVALID_ANSWER, "no check ran", "The program succeeded without running its check."
        )
    elif not step.breached and check_failed(step.code, output):
        found = Verdict(
            Status.WRONG_ANSWER, "check failed", f"The check failed.\n{_shortened(output)}".strip()
        )
    else:
        found = failure(language, replace(step, stdout=step.stdout.replace(token, "")))
    return replace(found, files=job.files, outcome=outcome)


def _shortened(output: str) -> str:
    return output if len(output) <= _SHOWN else f"{output[: _SHOWN // 2]}\n…\n{output[-_SHOWN // 2 :]}"


def failure(language: Language, step: Step) -> Verdict:
    """The verdict on a run that passed a limit or crashed."""
    if step.breached:
        return breach(step, "Execution")
    if step.ending is Ending.SIGNALLED:
        ending = f"ended by {signal.strsignal(step.code) or f'signal {step.code}'}".lower()
    else:
        ending = f"exit status {step.code}"
    output = _shortened(step.output.strip())
    found = re.search(language.execution.crash, output, re.MULTILINE) if language.execution else None
    line = " ".join(filter(None, found.groups())) if found else ""
    cause = normalise(line, language.diagnostics.names) or ending
    return Verdict(Status.RUNTIME_ERROR, cause, f"{output}\n({ending})".strip(), line or ending)
