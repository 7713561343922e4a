"""Asking a checker program of the user's whether outputs are right. It runs in the sandbox too."""

from collections.abc import Sequence

from graders.judges import compilation, execution
from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.suite import Checker, StdinTest
from graders.model.verdict import Jobs, Verdict
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Ending, Job, ProgramRun, Step

_BROKEN = Cause("checker failed", Blame.DATASET, Kind.FLAWED_PROBLEM)
_REJECTS = Cause("checker rejects")
_REJECTIONS = (1, 2)
"""The exit statuses with which testlib reports a wrong answer and a wrong format."""
_NONSENSE = "This-is-no-answer\n"
_NAMES = ("input", "output", "answer")


def verdicts(checker: Checker, answered: Sequence[tuple[StdinTest, str]]) -> Jobs[list[Verdict]]:
    """Runs the checker on each output, and returns a verdict for each.

    The checker is first given a nonsense answer. If it accepts that, it counts as broken.
    """
    language = languages.BY_NAME[checker.language]
    data: list[tuple[str, Blob]] = []
    runs = []
    for number, (test, output) in enumerate([(answered[0][0], _NONSENSE), *answered]):
        names = tuple(f"{name}-{number}.txt" for name in _NAMES)
        data += zip(names, (test.input, Blob(output), test.output), strict=True)
        arguments = (names[0], names[2], names[1]) if checker.prints_score else names
        runs.append(ProgramRun(limits=execution.limits(None), arguments=arguments))
    files = language.file(language.source(checker.code.read()))
    outcome = yield Job(language.name, files, runs=tuple(runs), optimised=True, data=tuple(data))
    built = compilation.judge(language, files, outcome)
    if built.status is Status.UNGRADED:
        return [Verdict(Status.UNGRADED, built.cause, built.message)] * len(answered)
    if built.status is not Status.PASSED:
        return [_broken(f"The checker does not compile.\n{built.message}")] * len(answered)
    on_nonsense, *on_outputs = (
        _by_score(step) if checker.prints_score else _verdict(step, language.name) for step in outcome.runs
    )
    if on_nonsense.status is Status.PASSED:
        how = "print 0" if checker.prints_score else "exit with 1"
        return [_broken(f"The checker accepts nonsense. To reject, it must {how}.")] * len(answered)
    return on_outputs


def _by_score(step: Step) -> Verdict:
    score = step.stdout.strip().removesuffix(".0")
    if step.succeeded and score in ("1", "100"):
        return Verdict(Status.PASSED)
    if step.succeeded and score.replace(".", "", 1).isdecimal():
        return Verdict(Status.WRONG_ANSWER, _REJECTS, f"The checker gives it the score {score[:20]}.")
    return _broken(f"The checker gave no score.\n{execution.shortened(step.output)}".strip())


def _verdict(step: Step, language: str) -> Verdict:
    output = execution.shortened(step.output)
    if step.succeeded:
        return Verdict(Status.PASSED)
    # An uncaught exception also exits with 1. A failed assertion is a way to reject.
    is_crash = execution.crash_line(languages.BY_NAME[language], output) and _shows_trace(output)
    if (
        step.ending is Ending.EXITED
        and step.code in _REJECTIONS
        and not (is_crash and "Assertion" not in output)
    ):
        return Verdict(Status.WRONG_ANSWER, _REJECTS, f"The checker rejects it. {output}".strip())
    how = "crashed" if is_crash else f"gave no verdict ({step.ending}, status {step.code})"
    return _broken(f"The checker {how}.\n{output}".strip())


def _shows_trace(output: str) -> bool:
    return any(sign in output for sign in ("Traceback (", "\n    at ", "\n\tat ", "panic", "main."))


def _broken(message: str) -> Verdict:
    return Verdict(Status.UNGRADED, _BROKEN, message)
