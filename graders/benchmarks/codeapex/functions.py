"""Grades code generation: the reply's function is put into its harness and run on every test."""

from dataclasses import replace

from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.codeapex import splicing
from graders.benchmarks.codeapex.reading import DriverDetails
from graders.judges import compilation, stdin_tests
from graders.judges.readings import grade_extracted
from graders.model.cause import FLAWED_PROBLEM, NO_TESTS
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.score import Metric, Metrics, Score
from graders.model.status import Status
from graders.model.verdict import Grading, Jobs, Verdict
from graders.replies.parsed import parse_reply
from graders.replies.program import find_program
from toolchains import languages
from toolchains.job import Job, Limits, ProgramRun

_CPP = languages.BY_NAME["cpp"]


def grade(reply: Reply, problem: Problem, context: GradingContext) -> Grading:
    harness = DriverDetails.of(problem.details)

    def run(code: str) -> Grading:
        verdict = yield from run_tests(problem, splicing.splice(harness.context, code), context)
        if verdict.status is not Status.COMPILE_ERROR:
            return verdict
        return (yield from _unless_harness_fails(verdict, harness.context, harness.declaration, code))

    wanted = {splicing.function_name(harness.declaration)}
    return grade_extracted(find_program(parse_reply(reply.text), _CPP.name, wanted), run)


def run_tests(problem: Problem, program: str, context: GradingContext) -> Grading:
    """Runs a whole program on the problem's public examples, and on any tests of the user's."""
    assert problem.suite
    harness, public = DriverDetails.of(problem.details), problem.suite.stdin_tests
    added = (
        test
        for supplement in context.supplements
        if supplement.suite
        for test in supplement.suite.stdin_tests
    )
    tests = [*public, *(test for test in added if test not in public)]
    if not tests:
        message = "The problem has no tests. Import some of your own."
        return Verdict(Status.UNGRADED, NO_TESTS, message)
    limits = Limits(context.seconds or harness.time_limit / 1000, harness.memory_limit)
    rules = stdin_tests.StdinRules(limits, runs_all=True)  # its AC Rate counts them
    return (yield from stdin_tests.run_tests(_CPP, _CPP.file(program), tests, rules))


def metrics(score: Score) -> Metrics:
    """Returns CodeApex's four figures, in which each problem weighs the same."""
    counts, total = score.tests.items(), score.total
    figures = [
        Metric("compilable", "Compilable", score.tests.total() / total),
        Metric("ac@1", "AC@1", sum(count for (passed, _), count in counts if passed) / total),
        Metric("ac@all", "AC@all", sum(count for (passed, run), count in counts if passed == run) / total),
        Metric("ac_rate", "AC Rate", sum(count * passed / run for (passed, run), count in counts) / total),
    ]
    return Metrics(figures, "on public examples and any tests of your own")


def _builds(program: str) -> Jobs[bool]:
    job = Job(_CPP.name, _CPP.file(program), runs=(ProgramRun(),))
    return compilation.judge(_CPP, job.files, (yield job)).status is Status.PASSED


def _unless_harness_fails(built: Verdict, context: str, declaration: str, code: str) -> Grading:
    """Turns a compile error into `ungraded` if the problem's harness is at fault and not the reply.

    Some harnesses do not fit the function that their problem declares.
    """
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
        cause=FLAWED_PROBLEM,
        message=message,
        summary="",
    )
