"""CodeApex: C++ functions and multiple choice, in English and Chinese."""

from collections.abc import Sequence
from typing import Any

from graders.benchmarks.benchmark import Asked, Benchmark, Prompt
from graders.benchmarks.codeapex import choices, functions, reading
from graders.replies.language import Decider, Resolution
from graders.verdict import Grading, Verdict
from store.queries import Case
from store.records import ReplyRecord
from store.status import Blame, Status
from store.tables import Problem

NAME = "codeapex"


def language(reply: ReplyRecord, problem: Problem | None) -> Resolution:
    return (
        Resolution("cpp", Decider.DATASET) if reply.group in reading.CODE else Resolution("", Decider.NOTHING)
    )


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    if case.sample.group in reading.CHOICE:
        return choices.grade(case)
    if case.problem is None:
        message = f"No imported problem of {case.sample.group} has this id. Import the problems."
        return Verdict(Status.UNGRADED, "no problem", message, blame=Blame.DATASET)
    return (yield from functions.grade(case, seconds))


def prompt(problem: Asked, supplements: Sequence[Any]) -> Prompt:
    facts = {name: problem.details.get(name) for name in ("declaration", "context", "tests")}
    return Prompt(f"{NAME}-{problem.group}", facts)


BENCHMARK = Benchmark(
    name=NAME,
    read_problems=reading.read_problems,
    read_replies=reading.read_replies,
    language=language,
    grade=grade,
    try_code=lambda case, language, code, seconds: functions.run_tests(case, code, seconds),
    prompt=prompt,
    needs_problem=lambda reply: True,
    level_name=lambda group, level: choices.CATEGORIES.get(level) if group in reading.CHOICE else None,
    test_basis=lambda group: "on public examples and any tests of your own" if group in reading.CODE else "",
)
