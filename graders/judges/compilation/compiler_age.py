"""Retrying code that is too new for the usual compiler with a current one, or else leaving it ungraded."""

from collections.abc import Callable
from dataclasses import replace

from graders.judges.compilation.compiling import Compiler
from graders.judges.language_versions import why_compiler_too_old
from graders.model.cause import COMPILER_TOO_OLD
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict
from toolchains.job import Outcome
from toolchains.language import Language

_EXPLAINED = (Kind.FRAGMENT, Kind.MISSING_IMPORT, Kind.TRUNCATED)


def allowing_for_age(compiler: Compiler, grade: Callable[[Compiler], Grading], prose: str) -> Grading:
    """Grades with the usual compiler, and again with a current one if the usual one may be too old.

    `prose` is the text in which the prompt or the reply may name a version.
    """
    verdict = yield from grade(compiler)
    reason = _why_too_old(compiler, verdict, prose)
    latest = compiler.latest()
    if latest and (reason or (verdict.cause and verdict.cause.kind is Kind.SYNTAX)):
        latest.seeks_causes = reason is not None
        again = yield from grade(latest)
        if again.status is Status.PASSED:
            return again
        if reason and again.outcome.compile:
            still = _why_too_old(latest, again, prose)
            return _too_old(again, still) if still else again
    if not reason:
        return verdict
    return _too_old(verdict, reason + setup_advice(compiler.language, verdict.outcome))


def setup_advice(language: Language, outcome: Outcome) -> str:
    """Returns a sentence on how to install a newer compiler, or "" if `setup` offers none."""
    if not (language.latest or outcome.outdated):
        return ""
    return f" `codeeval-tui setup {(language.latest or language).name}` installs a current one."


def _why_too_old(compiler: Compiler, verdict: Verdict, prose: str) -> str | None:
    cause = verdict.cause
    if cause is None or cause.kind in _EXPLAINED:
        return None
    if cause == COMPILER_TOO_OLD:
        return verdict.message.partition("\n")[0]
    is_rejected = verdict.status is Status.COMPILE_ERROR
    return (
        why_compiler_too_old(compiler.language, verdict.outcome, verdict.files, prose)
        if is_rejected
        else None
    )


def _too_old(verdict: Verdict, reason: str) -> Verdict:
    output = verdict.outcome.compile.output if verdict.outcome.compile else ""
    message = f"{reason}\n\n{output}".strip()
    return replace(verdict, status=Status.UNGRADED, cause=COMPILER_TOO_OLD, message=message, summary="")
