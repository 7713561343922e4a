"""Runs a completion or a chat reply with its problem's test code, or on EvalPlus's inputs."""

from dataclasses import replace

from graders.benchmarks.human_eval import oracles, vetting
from graders.benchmarks.human_eval.reading import BASE, FunctionDetails, ReplyDetails
from graders.judges import call_tests, suites
from graders.languages.python import python_source
from graders.languages.python.given_code import with_given_functions
from graders.languages.python.testing import PYTHON, python_files
from graders.model.cause import FLAWED_PROBLEM, Cause
from graders.model.kind import Kind
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import FAILED, Blame, Status
from graders.model.suite import Suite
from graders.model.verdict import Grading, Verdict
from graders.replies.continuation import program_after
from graders.replies.parsed import parse_reply
from toolchains.blob import Blob

_SECONDS, _TOTAL_SECONDS, _MEMORY_MB = 4, 60, 4096
_ORIGINAL_SECONDS = 3
"""The time limit of the original HumanEval.

It does not apply to HumanEval+ given as test code, which defines `assertion` and has a hundred times as many
tests.
"""


def grade(reply: Reply, problem: Problem, seconds: float | None) -> Grading:
    suite = _suite(problem)
    if suite.code and (flaw := vetting.flaw(suite.code.read())):  # an earlier release imported such problems
        return Verdict(Status.UNGRADED, FLAWED_PROBLEM, f"The problem cannot be used: {flaw}.")
    verdict = yield from suites.grade_found(
        reply.text,
        "python",
        {suite.entry_point},
        _start(reply, problem),
        lambda code: run(code, problem, seconds),
    )
    if verdict.status not in FAILED:
        return suites.by_part(verdict, suite)
    if (
        suite.code
        and problem.reference
        and verdict.outcome.runs
        and verdict.cause
        and verdict.cause.blame is Blame.MODEL
    ):
        right = yield from run(problem.prompt + problem.reference, problem, None)
        if right.status in FAILED and right.message == verdict.message:
            message = f"The reference solution fails in the same way. {verdict.message}"
            return replace(verdict, status=Status.UNGRADED, cause=FLAWED_PROBLEM, message=message)
    verdict = suites.by_part(verdict, suite)
    if verdict.cause and verdict.cause.blame is Blame.MODEL and verdict.suites.get(BASE) is Status.PASSED:
        cause = Cause(f"plus tests: {verdict.cause.text}", kind=Kind.PLUS_TESTS, name=verdict.cause.name)
        return replace(verdict, cause=cause, message=f"{verdict.message}\n\nIt passes the base tests.")
    return verdict


def program_of(reply: Reply, problem: Problem) -> str:
    program = program_after(
        _start(reply, problem), parse_reply(reply.text), "python", {_suite(problem).entry_point}
    )
    return program.code if program else ""


def _start(reply: Reply, problem: Problem) -> str:
    """Returns the code that the reply continues."""
    is_whole = ReplyDetails.of(reply.details).whole and python_source.parsed(reply.text)
    return "" if is_whole else problem.prompt


def _suite(problem: Problem) -> Suite:
    assert problem.suite
    return replace(problem.suite, entry_point=FunctionDetails.of(problem.details).entry_point)


def run(code: str, problem: Problem, seconds: float | None) -> Grading:
    suite = _suite(problem)
    if suite.code:
        tests = with_given_functions(suite.code.read(), problem.prompt, suite.entry_point)
        is_original = problem.group == "HumanEval" and "def assertion(" not in tests
        suite = replace(suite, code=Blob(tests), seconds=_ORIGINAL_SECONDS if is_original else 0)
        return (yield from suites.grade_program(code, "python", suite, seconds))
    rules = call_tests.CallRules(
        seconds or _SECONDS,
        oracles.oracle(problem.key, suite.entry_point, suite.tolerance),
        total_seconds=max(_TOTAL_SECONDS, seconds or 0) * len(suite.parts),
        memory_mb=_MEMORY_MB,
        reference=python_files(problem.prompt + problem.reference),
        has_fixed_time=bool(seconds),
    )
    return (yield from suites.grade_calls(PYTHON, code, suite, rules))
