"""Grading a program by its output: compile once, and run it on each test's input."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from graders import compilation, execution
from graders.verdict import Grading, Verdict
from store.status import Status
from toolchains.job import Job, Limits, Run, Step
from toolchains.language import Language

Test = dict[str, str]

_KEPT = 10_000
_SHOWN = 600


def run_tests(language: Language, program: str, tests: Sequence[Test], limits: Limits) -> Grading:
    runs = tuple(
        Run(
            _as_typed(test["input"]),
            replace(limits, output_bytes=limits.output_bytes + 4 * len(test["output"])),
        )
        for test in tests
    )
    job = Job(language.name, language.file(program), runs=runs, optimised=True)
    outcome = yield job
    built = compilation.judge(language, job.files, outcome)
    if built.status is not Status.PASSED:
        return built

    verdicts = [_judge(language, test, step) for test, step in zip(tests, outcome.runs, strict=True)]
    passed = sum(verdict.status is Status.PASSED for verdict in verdicts)
    number, first = next(
        ((n, v) for n, v in enumerate(verdicts, 1) if v.status is not Status.PASSED), (0, built)
    )
    message = f"Test {number} of {len(tests)} failed, and {passed} passed. {first.message}" if number else ""
    details = {"tests": [_record(*each) for each in zip(tests, outcome.runs, verdicts, strict=True)]}
    return replace(
        first,
        message=message,
        summary="",
        files=job.files,
        outcome=outcome,
        details=details,
        tests=(passed, len(tests)),
    )


def _as_typed(text: str) -> str:
    """A program that reads up to a line's end must find one."""
    return text.replace("\r\n", "\n").removesuffix("\n") + "\n" if text else ""


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _judge(language: Language, test: Test, step: Step) -> Verdict:
    if not step.succeeded:
        return execution.failure(language, step)
    if _lines(step.stdout) == _lines(test["output"]):
        return Verdict(Status.PASSED)
    expected, actual = test["output"].split(), step.stdout.split()
    cause, hint = "output differs", "The output differs."
    if expected == actual:
        cause, hint = "wrong spacing", "The output differs only in its spaces or line breaks."
    elif len(expected) == len(actual) and all(map(_close, expected, actual)):
        cause, hint = "numbers close", "The numbers are close: the output differs only in their precision."
    shown = {"Input": test["input"], "Expected": test["output"], "Actual": step.stdout}
    message = hint + "".join(f"\n{name}:\n{text[:_SHOWN].rstrip()}" for name, text in shown.items())
    return Verdict(Status.WRONG_ANSWER, cause, message)


def _close(expected: str, actual: str) -> bool:
    try:
        fractional = any(mark in expected + actual for mark in ".eE")
        return expected == actual or (
            fractional and math.isclose(float(expected), float(actual), rel_tol=1e-3, abs_tol=1e-6)
        )
    except ValueError:
        return False


def _record(test: Test, step: Step, verdict: Verdict) -> dict[str, Any]:
    return {
        "status": verdict.status,
        "input": test["input"][:_KEPT],
        "expected": test["output"][:_KEPT],
        "actual": step.stdout[:_KEPT],
    }
