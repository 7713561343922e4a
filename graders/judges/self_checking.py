"""Judging a program of a known form whose last statements are its check.

Exit status 0 is no evidence that the check ran, so the program also reports that it is past it.
"""

import re
from dataclasses import replace

from graders.judges import compilation, execution
from graders.languages.profiles import convention_of
from graders.languages.testing import VARIABLE, Convention
from graders.model.cause import CHECK_FAILED
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict
from toolchains.job import Job, ProgramRun
from toolchains.language import Language

_PROOF = re.compile(rf"\n(?=[^\n]{{0,400}}?(?:{VARIABLE}|\\nchecked-[0-9a-f]{{12}}))[^\n]*+")
"""Matches a line that `proved` has added. The second form is in the stored attempts of earlier releases."""


def proved(code: str, convention: Convention) -> str | None:
    """Adds a statement after the program's check, which reports that the check is over.

    Returns None if the program does not end with the closing brackets that are usual in its language.
    """
    body = code.rstrip()
    for closer in reversed(convention.closers.split()):
        if not body.endswith(closer):
            return None
        body = body.removesuffix(closer).rstrip()
    rest = code[len(body) :].removeprefix("\n")
    return convention.able_to_report(f"{body}\n{convention.report('end')}\n{rest}".rstrip() + "\n")


def without_proof(code: str) -> str:
    return _PROOF.sub("", code)


def run(language: Language, code: str, seconds: float | None, *, batchable: bool = False) -> Grading:
    """Runs a program that `proved` has returned."""
    runs = (ProgramRun(limits=execution.limits(seconds)),)
    job = Job(language.name, language.file(code), runs=runs, batchable=batchable)
    outcome = yield job
    verdict = compilation.judge(language, job.files, outcome)
    if verdict.status is not Status.PASSED:
        return verdict
    (step,) = outcome.runs
    if step.succeeded:
        verdict = verdict if step.reports else execution.EARLY_EXIT
    elif not step.breached and convention_of(language.name).check_failed(step.code, step.output):
        message = f"The check failed.\n{execution.shortened(step.output.strip())}".strip()
        verdict = Verdict(Status.WRONG_ANSWER, CHECK_FAILED, message)
    else:
        verdict = execution.failure(language, step)
    return replace(verdict, files=job.files, outcome=outcome)
