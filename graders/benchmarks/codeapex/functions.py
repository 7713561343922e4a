"""Code generation: the function in its harness, on every test."""

from collections.abc import Generator
from dataclasses import replace

from graders import comparing, compilation
from graders.benchmarks.codeapex import splicing
from graders.replies.blocks import blocks
from graders.verdict import TRUNCATED, Grading, Verdict
from store.queries import Case
from store.status import Blame, Status
from toolchains import languages
from toolchains.job import Job, Limits, Outcome, Run

_CPP = languages.BY_NAME["cpp"]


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
    tests: list[comparing.Test] = list(facts["tests"])
    tests += [test for file in case.supplements for test in file if test not in facts["tests"]]
    if not tests:
        message = "The problem has no tests. Import some of your own."
        return Verdict(Status.UNGRADED, "no tests", message, blame=Blame.DATASET)
    limits = Limits(seconds or facts["time_limit"] / 1000, facts["memory_limit"])
    return (yield from comparing.run_tests(_CPP, program, tests, limits))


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
