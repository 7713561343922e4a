"""Tests that a toolchain tells a right program from a wrong one. Each test raises FaultError otherwise."""

from collections.abc import Callable

from toolchains.job import BROKEN, FaultError, Files, Job, Limits, Outcome, ProgramRun, SourceFile, TestFile
from toolchains.language import Language
from toolchains.machine.commands import account

RunJob = Callable[[Job], Outcome]

_LIMITS = Limits(cpu_seconds=60)


def accepts_right(language: Language, run: RunJob, *, execution: bool) -> None:
    """Tests that a valid program compiles or, with `execution`, that a true check passes."""
    outcome = run(_job(language, right=True, execution=execution))
    last = outcome.steps[-1]
    if last.succeeded:
        return
    if execution and language.execution:
        advice = f"`codeeval-tui setup {language.name}` installs its test library"
        raise FaultError(BROKEN, f"{outcome.toolchain} fails a true check; {advice}.\n{account(last)}")
    raise FaultError(BROKEN, f"{outcome.toolchain} rejects a valid program: {account(last)}")


def rejects_wrong(language: Language, run: RunJob, *, execution: bool) -> None:
    """Tests that an invalid program gets a diagnostic or, with `execution`, that a false check fails."""
    outcome = run(_job(language, right=False, execution=execution))
    if execution and language.execution:
        if not outcome.runs or outcome.runs[0].succeeded:
            raise FaultError(BROKEN, f"{outcome.toolchain} does not report a false check.")
    elif outcome.steps[-1].succeeded or outcome.fault:
        raise FaultError(BROKEN, f"{outcome.toolchain} reports no error in an invalid program.")


def _job(language: Language, *, right: bool, execution: bool) -> Job:
    if execution and language.execution:
        code = language.execution.test.replace("EXPECTED", "12" if right else "7")
        return Job(language.name, _test_files(language, code), _LIMITS, (ProgramRun(limits=_LIMITS),))
    return Job(language.name, language.file(language.valid if right else language.invalid), _LIMITS)


def _test_files(language: Language, code: str) -> Files:
    if (framework := language.framework) is None:
        return language.file(code)
    beside = (SourceFile(name, text) for name, text in framework.beside_test.items())
    return (*beside, TestFile(framework.test_name, code))
