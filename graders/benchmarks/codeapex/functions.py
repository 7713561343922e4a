"""Code generation: compile once, and run every test."""

import math
from collections.abc import Generator
from dataclasses import replace
from typing import Any

from graders import compilation, execution
from graders.benchmarks.codeapex import splicing
from graders.replies.blocks import blocks
from graders.verdict import TRUNCATED, Grading, Verdict
from store.queries import Case
from store.status import Blame, Status
from toolchains import languages
from toolchains.job import Job, Limits, Outcome, Run, Step

Test = dict[str, str]

_CPP = languages.BY_NAME["cpp"]
_KEPT = 10_000
_SHOWN = 600


def grade(case: Case, seconds: float | None) -> Grading:
    assert case.problem
    context, declaration = case.problem.details["context"], case.problem.details["declaration"]
    found = blocks(case.reply.text)
    if not found:
        return Verdict(Status.NO_CODE, "no code", "The reply holds no code.")
    main, code = splicing.choose(found, splicing.function_name(declaration))
    verdict = yield from run_tests(case, splicing.splice(context, code), seconds)
    if verdict.status is not Status.COMPILE_ERROR:
        return verdict
    if not main.closed and main.code.count("{") > main.code.count("}"):
        return replace(verdict, cause=TRUNCATED)
    return (yield from _unless_harness_fails(verdict, context, declaration, code))


def run_tests(case: Case, program: str, seconds: float | None) -> Grading:
    assert case.problem
    facts = case.problem.details
    tests: list[Test] = list(facts["tests"])
    tests += [test for file in case.supplements for test in file if test not in facts["tests"]]
    if not tests:
        message = "The problem has no tests. Import some of your own."
        return Verdict(Status.UNGRADED, "no tests", message, blame=Blame.DATASET)
    limits = Limits(seconds or facts["time_limit"] / 1000, facts["memory_limit"])
    runs = tuple(
        Run(
            _as_typed(test["input"]),
            replace(limits, output_bytes=limits.output_bytes + 4 * len(test["output"])),
        )
        for test in tests
    )
    job = Job(_CPP.name, _CPP.file(program), runs=runs, optimised=True)
    outcome = yield job
    built = compilation.judge(_CPP, job.files, outcome)
    if built.status is not Status.PASSED:
        return built

    verdicts = [_judge(test, step) for test, step in zip(tests, outcome.runs, strict=True)]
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


def _builds(program: str) -> Generator[Job, Outcome, bool]:
    job = Job(_CPP.name, _CPP.file(program), runs=(Run(),))
    return compilation.judge(_CPP, job.files, (yield job)).status is Status.PASSED


def _unless_harness_fails(built: Verdict, context: str, declaration: str, code: str) -> Grading:
    """Some harnesses do not fit the function that their problem declares."""
    stub = splicing.splice(context, f"{declaration.strip().rstrip(';{')} {{ _Exit(0); }}")
    alone = splicing.splice(splicing.up_to_gap(context), code) + "\nint main() {}"
    ending = len(splicing.up_to_gap(built.files[0].text).split("\n"))
    in_harness = all(error.line > ending for error in _CPP.diagnostics.errors(built.message))
    if (
        not in_harness
        or (yield from _builds(f"#include <bits/stdc++.h>\n{stub}"))
        or not (yield from _builds(alone))
    ):
        return built
    message = f"The reply compiles, but the problem's harness does not fit its declaration.\n{built.message}"
    return replace(
        built,
        status=Status.UNGRADED,
        blame=Blame.DATASET,
        cause="flawed problem",
        message=message,
        summary="",
    )


def _as_typed(text: str) -> str:
    """A program that reads up to a line's end must find one."""
    return text.replace("\r\n", "\n").removesuffix("\n") + "\n" if text else ""


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _judge(test: Test, step: Step) -> Verdict:
    if not step.succeeded:
        return execution.failure(_CPP, step)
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
