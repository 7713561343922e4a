"""Proving that a toolchain tells a right program from a wrong one. Each test raises FaultError otherwise."""

from collections.abc import Callable

from toolchains.job import FaultError, Job, Limits, Outcome, Run
from toolchains.language import Language
from toolchains.locate import BROKEN
from toolchains.orders import account

_LIMITS = Limits(cpu_seconds=60)


def of_check(language: Language, run: Callable[[Job], Outcome]) -> None:
    valid, invalid = (
        run(Job(language.name, language.file(code), _LIMITS)) for code in (language.valid, language.invalid)
    )
    assert valid.compile and invalid.compile
    if not valid.compile.succeeded:
        raise FaultError(BROKEN, f"{valid.toolchain} rejects a valid program: {account(valid.compile)}")
    if invalid.compile.succeeded or invalid.fault:
        raise FaultError(BROKEN, f"{valid.toolchain} reports no error in an invalid program.")


def of_execution(language: Language, run: Callable[[Job], Outcome]) -> None:
    if language.execution is None:
        return
    true, false = (
        run(Job(language.name, language.file(code), _LIMITS, (Run(limits=_LIMITS),)))
        for code in (language.execution.test.replace("EXPECTED", value) for value in ("12", "7"))
    )
    if not (true.runs and true.runs[0].succeeded):
        advice = f"`codeeval-tui setup {language.name}` installs its test library"
        raise FaultError(BROKEN, f"{true.toolchain} fails a true check; {advice}.\n{account(true.steps[-1])}")
    if not false.runs or false.runs[0].succeeded:
        raise FaultError(BROKEN, f"{true.toolchain} does not report a false check.")
