"""Allowing for code that is newer than the compiler, or the standard, that tests usually run with.

Every program is first run the usual way, so code that only an older standard accepts still passes. This rule
is applied around every judge, and leaves alone the jobs that only compile: `compilation` handles those.
"""

from dataclasses import dataclass, replace
from typing import TypeVar

from graders.judges import language_versions
from graders.judges.compilation.compiler_age import setup_advice
from graders.judges.compilation.errors import errors_in
from graders.judges.libraries import lacking
from graders.model.cause import COMPILER_TOO_OLD
from graders.model.kind import Kind
from graders.model.newer_code import NewerCode
from graders.model.status import Status
from graders.model.verdict import Checking, Grading, Jobs, Verdict
from toolchains import languages
from toolchains.job import TOO_OLD, Job, Outcome, SourceFile
from toolchains.language import Language

T = TypeVar("T")

_MAY_COME_FROM_AGE = (Status.COMPILE_ERROR, Status.RUNTIME_ERROR, Status.UNGRADED)


@dataclass(frozen=True)
class _Retrial:
    """The result of retrying a failed job with newer toolchains."""

    outcome: Outcome
    """The outcome that says most about the code, on any toolchain."""
    reason: str = ""
    """Why the usual toolchain is too old for the code, or "" if it is not."""
    is_current: bool = False
    """Whether the outcome comes from a toolchain that is new enough."""


def graded(grading: Grading, rule: NewerCode, prompt: str) -> Grading:
    """Runs a grading, and treats code that is too new for the usual toolchain by the rule."""
    verdict, reasons = yield from _with_retries(grading, rule, prompt)
    reason = next((reasons[file] for file in verdict.files if file in reasons), "")
    if not reason or verdict.status not in _MAY_COME_FROM_AGE:
        return verdict
    if verdict.cause and verdict.cause.kind is Kind.TRUNCATED:
        return verdict
    outcome = verdict.outcome
    details = outcome.compile.output if outcome.compile and _is_rejected(outcome) else verdict.message
    message = f"{reason}\n\n{details}"
    return replace(verdict, status=Status.UNGRADED, cause=COMPILER_TOO_OLD, message=message, summary="")


def checked(checking: Checking, rule: NewerCode, prompt: str) -> Checking:
    """Runs a dataset check, and returns None in place of a flaw that the toolchain's age may explain."""
    flaw, reasons = yield from _with_retries(checking, rule, prompt)
    return None if flaw and reasons else flaw


def _with_retries(jobs: Jobs[T], rule: NewerCode, prompt: str) -> Jobs[tuple[T, dict[SourceFile, str]]]:
    """Runs the jobs, and retries the failed ones by the rule.

    Returns their result, and a mapping from the main file of each program that was too new to the reason.
    """
    reasons: dict[SourceFile, str] = {}
    try:
        job = next(jobs)
        while True:
            outcome = yield job
            if job.runs and _has_failed(outcome) and rule is not NewerCode.FAILS:
                outcome, reason = yield from _by_the_rule(job, outcome, rule, prompt)
                if reason:
                    reasons[job.files[0]] = reason
            job = jobs.send(outcome)
            del outcome  # it may hold large outputs
    except StopIteration as end:
        return end.value, reasons


def _by_the_rule(job: Job, outcome: Outcome, rule: NewerCode, prompt: str) -> Jobs[tuple[Outcome, str]]:
    """Returns the outcome to judge, with the reason why its failure does not count, if there is one."""
    toolchain = languages.of_toolchain(job.language)
    if toolchain.is_latest or job.virtualenv:  # A user who names an environment has chosen its version.
        return outcome, ""
    # A framework is set up for the usual compiler only.
    language = (
        replace(toolchain, name=toolchain.language_name, latest=None) if toolchain.framework else toolchain
    )
    if not (_is_rejected(outcome) or language_versions.unknown_when_run(language, outcome)):
        return outcome, ""
    asked = language_versions.asked_in(prompt, language, outcome)
    if rule is NewerCode.RUNS or asked is language_versions.AskedVersion.NEWER:
        retrial = yield from _retry(language, job, outcome, prompt)
        return retrial.outcome, "" if retrial.is_current else retrial.reason
    # A later standard's headers include more of each other, which would hide a forgotten `#include`.
    if asked is language_versions.AskedVersion.USUAL or language_versions.forgets_an_import(
        language, outcome
    ):
        return outcome, ""
    retrial = yield from _retry(language, job, outcome, prompt)
    if not retrial.is_current:
        return outcome, retrial.reason
    if _is_rejected(retrial.outcome):
        return outcome, ""
    return outcome, f"{retrial.reason} This benchmark keeps to the version that its tests were written for."


def _retry(language: Language, job: Job, usual: Outcome, prompt: str) -> Jobs[_Retrial]:
    """Runs a failed job with a current standard, and then with a current compiler if that may help."""
    newest = best = usual
    if _is_rejected(usual) and language.execution and language.execution.current_standard:
        newest = yield replace(job, current_standard=True)
        if _has_run(newest):
            return _Retrial(newest, "The code compiles only with a later standard.", is_current=True)
        if not _is_rejected(newest):
            return _Retrial(usual)
        best = min(usual, newest, key=lambda outcome: _error_count(language, outcome))
    reason = _why_too_old(language, job, newest, prompt)
    if language.latest is None or not (reason or _is_worth_retrying(language, job, newest)):
        return _Retrial(best, reason + setup_advice(language, usual) if reason else "")
    latest = yield replace(job, language=language.latest.name)
    if not (_has_run(latest) or _is_rejected(latest)):
        return _Retrial(best, reason + setup_advice(language, usual) if reason else "")
    if _lacks_a_library(language, latest):
        return _Retrial(best, reason and f"{reason} {latest.toolchain} lacks a library that the test needs.")
    if not reason:
        has_gained = _has_run(latest) if _is_rejected(newest) else not _has_failed(latest)
        reason = f"The code works with {latest.toolchain}, and not with {usual.toolchain}."
        return _Retrial(latest, reason, is_current=True) if has_gained else _Retrial(best)
    if still := _why_too_old(replace(language.latest, name=language.name), job, latest, prompt):
        return _Retrial(latest, still)
    unknown = language_versions.unknown_when_run(language, latest)
    if unknown and unknown == language_versions.unknown_when_run(language, newest):
        return _Retrial(best)
    return _Retrial(latest, reason, is_current=True)


def _why_too_old(language: Language, job: Job, outcome: Outcome, prompt: str) -> str:
    if outcome.fault:
        return outcome.fault.message.partition("\n")[0]
    if _is_rejected(outcome):
        return language_versions.why_compiler_too_old(language, outcome, job.files, prompt) or ""
    return language_versions.why_interpreter_too_old(language, outcome) or ""


def _is_worth_retrying(language: Language, job: Job, outcome: Outcome) -> bool:
    """Returns whether a failure that no known feature explains is worth a try with a current compiler."""
    if outcome.compile and _is_rejected(outcome):
        errors = errors_in(outcome.compile.output, language, job.files)
        return bool(errors) and errors[0].kind is Kind.SYNTAX
    unknown = language_versions.unknown_when_run(language, outcome)
    return bool(unknown and unknown.owner)


def _lacks_a_library(language: Language, outcome: Outcome) -> bool:
    """Returns whether a run failed for a missing library.

    Libraries are installed for the usual compiler, and may not suit a current one.
    """
    reports = (report for run in outcome.runs for report in run.reports)
    crash = Verdict(Status.RUNTIME_ERROR, outcome=outcome)
    return any(report.startswith("lacking ") for report in reports) or bool(
        lacking.at_run_time(language, crash)
    )


def _error_count(language: Language, outcome: Outcome) -> int:
    return len(language.diagnostics.errors(outcome.compile.output)) if outcome.compile else 0


def _has_failed(outcome: Outcome) -> bool:
    return not all(step.succeeded for step in outcome.steps)


def _has_run(outcome: Outcome) -> bool:
    return outcome.fault is None and bool(outcome.runs)


def _is_rejected(outcome: Outcome) -> bool:
    """Returns whether the compiler found errors in the code."""
    if outcome.fault:
        return outcome.fault.cause == TOO_OLD
    return outcome.compile is not None and not (outcome.compile.succeeded or outcome.compile.breached)
