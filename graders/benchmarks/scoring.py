"""Finds a reply's scorers, and gets their verdicts. It needs no database."""

import logging
from collections.abc import Generator
from functools import cache
from importlib.metadata import entry_points

from graders.benchmarks import complaints, grading
from graders.benchmarks.benchmark import Benchmark
from graders.benchmarks.plug_in import FAILURES, PlugInError, checked_scorer, describe, only_jobs
from graders.model.cause import CONTENT_FILTER, GRADER_ERROR
from graders.model.finish import Finish
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.verdict import Jobs, Verdict
from graders.scorers.scorer import Question, Scorer, Submission
from graders.syntax.budget import Budget, OverBudgetError
from toolchains.errors import ExpectedError

ENTRY_POINT = "codeeval.scorers"


def scorers_of(benchmark: Benchmark, problem: Problem | None) -> dict[str, Scorer]:
    """Returns a problem's scorers by name: its benchmark's own, and those that plug-ins add."""
    added = (scorer for scorer in _plug_ins() if not scorer.benchmarks or benchmark.name in scorer.benchmarks)
    return {scorer.name: scorer for scorer in (*added, *benchmark.scorers(problem))}


def score(scorer: Scorer, submission: Submission) -> Jobs[Verdict | Question]:
    """Gets one scorer's verdict, or its question for the judge. It never raises."""
    return Budget(grading.PARSING_SECONDS).over(_score(scorer, submission))


def _score(scorer: Scorer, submission: Submission) -> Jobs[Verdict | Question]:
    reply = submission.reply
    if withheld := grading.unless_answered(reply):
        return withheld
    try:
        started = scorer.grade(submission)
        if isinstance(started, Question):
            if reply.finish is not Finish.FILTERED:
                return started
            started = Verdict(Status.UNGRADED, CONTENT_FILTER)
        verdict = (yield from only_jobs(started)) if isinstance(started, Generator) else started
        return grading.in_view_of_finish(grading.checked(verdict), reply)
    except OverBudgetError:
        return grading.TOO_SLOW_TO_PARSE
    except FAILURES as error:  # one sample must not end a run, nor be blamed for a scorer's mistake
        logging.exception("scorer %s, id %s", scorer.name, reply.key)
        reason = str(error) if isinstance(error, ExpectedError) else describe(error)
        return Verdict(Status.UNGRADED, GRADER_ERROR, f"The scorer {scorer.name} failed: {reason}")


@cache
def _plug_ins() -> list[Scorer]:
    by_name: dict[str, Scorer] = {}
    for point in sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name):
        try:
            scorer = checked_scorer(point.load()())
            if by_name.setdefault(scorer.name, scorer) is not scorer:
                raise PlugInError(f"the name {scorer.name} is taken.")
        except FAILURES as error:
            reason = str(error) if isinstance(error, ExpectedError) else describe(error)
            complaints.add(point.value, f"The plug-in {point.value} cannot be used: {reason}")
    return list(by_name.values())
