"""Grades a reply by its benchmark, with the rules that hold for all benchmarks. It needs no database."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from graders.benchmarks import library_sets, network
from graders.benchmarks.benchmark import Benchmark, GradingContext, OwnLibraries
from graders.files import limits
from graders.judges import excuses, libraries, lookups, newer_code
from graders.judges.partial_credit import with_results
from graders.model.cause import (
    CONTENT_FILTER,
    FAILED_REQUEST,
    GRADER_ERROR,
    NO_PROBLEM,
    OVERLONG,
    TRUNCATED,
    Cause,
)
from graders.model.finish import Finish
from graders.model.problem import Problem, Supplement
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.status import FAILED, Status
from graders.model.unchecked import Unchecked, UncheckedError
from graders.model.verdict import Grading, Jobs, Verdict
from graders.replies.answer import answer_of, dropped
from graders.replies.graded_code import graded_code
from graders.replies.harness_errors import is_exception, is_harness_error
from graders.syntax.budget import Budget, OverBudgetError
from toolchains.errors import ExpectedError

T = TypeVar("T")

PARSING_SECONDS = 10
TOO_SLOW_TO_PARSE = Verdict(
    Status.UNGRADED, OVERLONG, f"Parsing the reply and its tests takes more than {PARSING_SECONDS} s."
)


class Graded(NamedTuple):
    verdict: Verdict
    resolution: Resolution
    """The language that it was graded in."""


def grade(
    benchmark: Benchmark,
    reply: Reply,
    problem: Problem | None = None,
    *,
    supplements: Sequence[Supplement] = (),
    seconds: float | None = None,
    language: str = "",
    edited: Mapping[str, str] | None = None,
    all_tests: bool = False,
) -> Jobs[Graded]:
    """Grades one reply. It never raises: a benchmark that fails leaves the reply ungraded.

    `language` overrides the reply's own. `edited` holds files to grade in place of the reply's code.
    With `all_tests`, the remaining tests are run once the verdict is final, so they cannot change its status.
    """
    context = GradingContext(language, seconds, supplements, all_tests)
    library_set = benchmark.own_libraries(problem)
    verdict, resolution = yield from Budget(PARSING_SECONDS).over(
        _with_libraries(library_set, _grade(benchmark, reply, problem, context, edited))
    )
    if all_tests and verdict.can_run_all:
        verdict = yield from Budget(PARSING_SECONDS).over(
            _with_libraries(library_set, _counted(verdict, benchmark, reply, problem))
        )
    if verdict.status is Status.PASSED and edited is None:
        verdict = _with_lookup_marked(verdict, reply, problem, resolution.language)
    return Graded(library_sets.naming_the_set(verdict, library_set.owner, library_set.versions), resolution)


def _with_lookup_marked(verdict: Verdict, reply: Reply, problem: Problem | None, language: str) -> Verdict:
    suite = reply.suite or (problem.suite if problem else None)
    if suite is None or verdict.answer:  # a task that asks for a value is answered by spelling it out
        return verdict
    try:
        code = graded_code(reply.text, language, (file.text for file in verdict.files))
        return replace(verdict, is_lookup=lookups.is_lookup(code, language, suite))
    except Exception:  # the verdict holds even so
        logging.exception("looking for a lookup, id %s", reply.key)
        return verdict


def _with_libraries(library_set: OwnLibraries, jobs: Jobs[T]) -> Jobs[T]:
    return library_sets.with_set_of(library_set.owner, jobs) if library_set.versions else jobs


def _counted(verdict: Verdict, benchmark: Benchmark, reply: Reply, problem: Problem | None) -> Grading:
    def running_all() -> Grading:
        assert verdict.run_all
        return replace(verdict, tests=(yield from verdict.run_all()))

    try:
        counted = yield from newer_code.graded(running_all(), benchmark.newer_code, _prompts(reply, problem))
    except Exception as error:  # the verdict holds even so
        logging.exception("%s, id %s", benchmark.name, reply.key)
        note = f"The remaining tests could not be run: {error!r}"
        return replace(verdict, message=f"{verdict.message}\n\n{note}".strip())
    return with_results(verdict, counted.tests)


def _prompts(reply: Reply, problem: Problem | None) -> str:
    return f"{problem.prompt}\n{reply.prompt}" if problem else reply.prompt


def _grade(
    benchmark: Benchmark,
    reply: Reply,
    problem: Problem | None,
    context: GradingContext,
    edited: Mapping[str, str] | None,
) -> Jobs[Graded]:
    resolution = Resolution(context.language, Decider.USER if context.language else Decider.NOTHING)
    try:
        if not context.language:
            resolution = benchmark.language(reply, problem)
            context = replace(context, language=resolution.language)
        if problem is None and not benchmark.can_do_without_problem(reply):
            message = f"No imported problem of {reply.group} has this id. Import the dataset."
            started: Grading | Verdict = Verdict(Status.UNGRADED, NO_PROBLEM, message)
        elif edited is None and (unusable := unless_answered(reply)):
            started = unusable
        elif (needed := benchmark.libraries(problem, context.language)) and (
            ungraded := (yield from libraries.unless_tests_lack(context.language, needed))
        ):
            started = ungraded
        elif edited is None:
            started = benchmark.grade(reply, problem, context)
        else:
            started = benchmark.grade_edited(reply, problem, context, edited)
        if not isinstance(started, Verdict):
            allowing = newer_code.graded(started, benchmark.newer_code, _prompts(reply, problem))
            started = yield from excuses.graded(allowing)
        verdict = checked(started)
        if edited is None and verdict.answer is None and is_exception(reply.text):
            verdict = _harness_error(reply)
        if verdict.cause:
            suite = reply.suite or (problem.suite if problem else None)
            prompt = problem.prompt if problem else reply.prompt
            verdict = yield from libraries.review(
                verdict, suite, f"{prompt}\n{reply.text}", benchmark.own_libraries(problem).versions
            )
            verdict = network.with_network_blamed(verdict)
    except OverBudgetError:
        verdict = TOO_SLOW_TO_PARSE
    except Exception as error:  # one sample must not end a run, nor be blamed for our mistake
        logging.exception("%s, id %s", benchmark.name, reply.key)
        message = str(error) if isinstance(error, ExpectedError) else f"The grader failed: {error!r}"
        verdict = Verdict(Status.UNGRADED, GRADER_ERROR, message)
    return Graded(
        _saying_what_is_dropped(in_view_of_finish(verdict, reply), reply) if edited is None else verdict,
        resolution,
    )


def check(
    benchmark: Benchmark, problem: Problem, seconds: float | None = None
) -> Jobs[str | Unchecked | None]:
    """Runs the dataset check on one problem. It never raises: a check that fails decides nothing."""
    return _with_libraries(benchmark.own_libraries(problem), _check(benchmark, problem, seconds))


def _check(benchmark: Benchmark, problem: Problem, seconds: float | None) -> Jobs[str | Unchecked | None]:
    try:
        needed = benchmark.libraries(problem, problem.language)
        if (yield from libraries.unless_tests_lack(problem.language, needed)):
            return None
        checking = newer_code.checked(benchmark.check(problem, seconds), benchmark.newer_code, problem.prompt)
        return (yield from excuses.checked(checking))
    except UncheckedError as error:
        return Unchecked(f"{problem.key}: {error}")
    except Exception:
        logging.exception("%s, problem %s", benchmark.name, problem.key)
        return None


def unless_answered(reply: Reply) -> Verdict | None:
    """Returns the verdict on a text that is too long to read, or that is no reply of the model's at all."""
    if max(len(reply.text), len(reply.prompt)) > limits.TEXT_CHARACTERS:
        message = f"The reply or its prompt has more than {limits.TEXT_CHARACTERS:,} characters."
        return Verdict(Status.UNGRADED, OVERLONG, message)
    return _harness_error(reply) if is_harness_error(reply.text) else None


def _harness_error(reply: Reply) -> Verdict:
    message = f"This is a harness's error, and no reply of the model's: {reply.text.strip()[:500]}"
    return Verdict(Status.UNGRADED, FAILED_REQUEST, message)


def checked(verdict: object) -> Verdict:
    """Returns the verdict, or raises if it could not be stored or counted. A plug-in may return anything."""
    if not isinstance(verdict, Verdict) or not isinstance(verdict.status, Status):
        raise TypeError(f"grading returned {verdict!r:.80}, which is no Verdict with a Status")
    if verdict.status is Status.PENDING or isinstance(verdict.cause, Cause) == (
        verdict.status is Status.PASSED
    ):
        raise TypeError("a Verdict has a Cause unless it is a pass, and is never pending")
    if verdict.details != {}:
        json.dumps(verdict.details)
    return verdict


def in_view_of_finish(verdict: Verdict, reply: Reply) -> Verdict:
    """Corrects the verdict on a reply that the model did not get to finish.

    A filtered reply is ungraded even if it passes, since a part of a program may well compile.
    """
    if reply.provenance and reply.finish is Finish.FILTERED:
        reason = reply.provenance.finish_reason
        message = f"The server withheld some or all of this reply: its finish reason is {reason}."
        return Verdict(Status.UNGRADED, CONTENT_FILTER, message, files=verdict.files)
    if reply.finish is not Finish.CUT_OFF or verdict.status not in FAILED:
        return verdict
    when = "off" if answer_of(reply.text).strip() else "off before the answer began"
    message = f"{verdict.message}\n\nThe token limit cut this reply {when}. --max-tokens raises it."
    return replace(verdict, cause=TRUNCATED, message=message)


def _saying_what_is_dropped(verdict: Verdict, reply: Reply) -> Verdict:
    note = dropped(reply.text) if verdict.files else ""
    return replace(verdict, message=f"{verdict.message}\n\n{note}".strip()) if note else verdict
