"""Decides whether a translation may become a problem.

It must pass the problem's check and the varied ones, and fail a check with a wrong value.
"""

from dataclasses import replace

from graders.benchmarks.cruxeval_x import dialects, programs
from graders.benchmarks.cruxeval_x.dialect import HOLE, Dialect
from graders.benchmarks.cruxeval_x.grading import run
from graders.benchmarks.cruxeval_x.translation import extraction, frames
from graders.benchmarks.cruxeval_x.translation.details import ExtractedFunction
from graders.benchmarks.cruxeval_x.translation.frames import Frame
from graders.model.cause import NO_CODE, Cause
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import SUCCEEDED, Blame, Status
from graders.model.verdict import Grading, Verdict

DIFFERS = Cause("differs from the original")


def grade(reply: Reply, problem: Problem, seconds: float | None) -> Grading:
    dialect, frame = dialects.BY_LANGUAGE[problem.language], Frame.of(problem.details)
    if problem.language == "python":
        verdict = yield from _judge(
            f"{reply.text}\n\n", frame.model_copy(update={"varied": ()}), dialect, seconds
        )
        return verdict.blaming(Blame.DATASET)
    return (yield from grade_reply(reply.text, frame, dialect, seconds))


def grade_reply(reply: str, frame: Frame, dialect: Dialect, seconds: float | None) -> Grading:
    """Grades a translation. A passing verdict's details hold the program up to its tail."""
    function = extraction.extract(reply, frame.signature, dialect)
    if function is None:
        return Verdict(Status.NO_CODE, NO_CODE, "The reply holds no function.")
    code = function.code[: len(programs.mask(function.code, dialect).rstrip())]
    if frames.closes_the_function(dialect) and not code.endswith("}"):
        return Verdict(
            Status.INVALID_ANSWER, Cause("no closing brace"), "The code must end with a function's `}`."
        )
    verdict = yield from _judge(frames.head(function.imports, code, dialect), frame, dialect, seconds)
    extracted = ExtractedFunction(
        function="\n".join([*function.imports, code]),
        head=ExtractedFunction.of(verdict.details).head,
    )
    return replace(verdict, details=extracted.stored())


def _judge(head: str, frame: Frame, dialect: Dialect, seconds: float | None) -> Grading:
    code = head + frame.tail(dialect)
    verdict = yield from run(code, dialect, seconds)
    if verdict.status is not Status.PASSED:
        return _explained(verdict, frame.check)
    if code.find(dialect.marker) < len(head) or HOLE in head or "```" in head:
        message = f"The code may hold neither {HOLE}, nor three backticks, nor `{dialect.marker.strip()}`."
        return replace(
            verdict, status=Status.INVALID_ANSWER, cause=Cause("reads as the check"), message=message
        )
    for trial in (
        _on_varied_inputs(head, frame, dialect, seconds),
        _on_a_wrong_value(code, dialect, seconds),
    ):
        if (tried := (yield from trial)).status is not Status.PASSED:
            return tried
    return replace(verdict, details=ExtractedFunction(head=head).stored())


def _on_varied_inputs(head: str, frame: Frame, dialect: Dialect, seconds: float | None) -> Grading:
    """Runs the checks on varied inputs, all in one program.

    Only if that fails are they run one by one, to say which of them is the cause.
    """
    if not frame.varied:
        return Verdict(Status.PASSED)
    checks = [frame.check, *(check for check, _ in frame.varied)] * dialect.notation.repeats
    together = yield from run(head + frame.tail(dialect, checks), dialect, seconds)
    if together.status in (Status.PASSED, Status.UNGRADED):
        return together
    for check, in_python in frame.varied:
        alone = yield from run(head + frame.tail(dialect, [check]), dialect, seconds)
        if alone.status is Status.UNGRADED:
            return alone
        if alone.status is not Status.PASSED:
            message = f"It differs from the original, where {in_python}\n{_explained(alone, check).message}"
            return replace(alone, cause=DIFFERS, message=message, summary="")
    message = f"Its results change when it is called again.\n{together.message}"
    return replace(together, cause=Cause("varies between calls"), message=message, summary="")


def _on_a_wrong_value(code: str, dialect: Dialect, seconds: float | None) -> Grading:
    wrong = yield from run(programs.with_wrong_value(code, dialect), dialect, seconds)
    if wrong.status in SUCCEEDED:
        message = "With this code, the check also holds for a wrong value."
        return replace(
            wrong,
            status=Status.INVALID_ANSWER,
            cause=Cause("disables the check"),
            message=message,
            summary="",
        )
    return wrong if wrong.status is Status.UNGRADED else Verdict(Status.PASSED)


def _explained(verdict: Verdict, check: str) -> Verdict:
    if verdict.status is not Status.WRONG_ANSWER:
        return verdict
    return replace(verdict, message=f"{verdict.message}\n\nThe check: {check.strip()}")
