"""The benchmark for any table.

Replies are run on their own tests or on a dataset's. Without tests, they are only compiled.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from graders.benchmarks import gaps
from graders.benchmarks.benchmark import Benchmark, GradingContext, OwnLibraries
from graders.benchmarks.benchmark_file import BenchmarkFile
from graders.benchmarks.custom import cheats, declared, edits, reading
from graders.benchmarks.custom.details import Declared
from graders.benchmarks.reader_types import Claim, ImportContext, ImportOptions, ProblemFile, ReadReplies
from graders.files.inputs import InputFile
from graders.files.markdown import fenced
from graders.judges import compilation, projects, suites
from graders.judges.readings import grade_extracted
from graders.judges.references import Run, check_by_reference, unless_flawed
from graders.languages.python import python_source
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import TABLES, Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.status import Status
from graders.model.suite import Suite
from graders.model.tries import Editing
from graders.model.verdict import Checking, Grading, Verdict
from graders.replies.language import resolve
from graders.scorers.scorer import Scorer


class Custom(Benchmark):
    name = TABLES
    newer_code = NewerCode.RUNS
    can_check = True
    can_generate = True
    any_language = True

    def recognise(self, file: InputFile, options: ImportOptions) -> Claim | None:
        return reading.recognise(file, options)

    def read_replies(self, file: InputFile, context: ImportContext) -> ReadReplies:
        return reading.read_replies(file, context)

    def read_dataset(self, file: InputFile, options: ImportOptions) -> ProblemFile | None:
        return reading.read_dataset(file, options)

    def read_benchmark_file(self, file: BenchmarkFile) -> ProblemFile:
        return declared.read(file)

    def read_row(self, fields: Mapping[str, Any], options: ImportOptions) -> tuple[Reply, list[str]]:
        return reading.read_row(fields, options)

    def needs_problem(self, reply: Reply) -> bool:
        return reply.needs_tests

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        if reply.fixed_language:
            return Resolution(reply.fixed_language, Decider.LABEL)
        reply = _with_problem(reply, problem)
        if reply.suite and reply.suite.project and (named := projects.language_of(reply.suite.project)):
            return Resolution(named, Decider.TESTS)
        has_gap = reply.suite and reply.suite.suffix is not None
        resolution = resolve(reply.prompt + reply.text if has_gap else reply.text, prompt=reply.prompt)
        is_guess = resolution.decider in (Decider.GUESSLANG, Decider.NOTHING)
        return Resolution("python", Decider.TESTS) if is_guess and _are_python(reply.suite) else resolution

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        suite = _with_problem(reply, problem).suite
        is_tested = suite.has_tests if suite else reply.needs_tests
        return GradedBy.TESTS if is_tested else GradedBy.compiling(language)

    def libraries(self, problem: Problem | None, language: str) -> Sequence[str]:
        is_its_language = problem and problem.details and problem.language == language
        return Declared.of(problem.details).libraries if problem and is_its_language else ()

    def own_libraries(self, problem: Problem | None) -> OwnLibraries:
        if problem is None or not problem.details:
            return super().own_libraries(problem)
        return OwnLibraries(problem.dataset, Declared.of(problem.details).library_set)

    def scorers(self, problem: Problem | None) -> Sequence[Scorer]:
        stated = Declared.of(problem.details if problem else {})
        if stated.rules is None and not stated.rubrics:
            return ()
        from graders.benchmarks.custom import scorers  # most tables need no rules

        return scorers.made_of(stated.rules, stated.rubrics)

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        stated = Declared.of(problem.details)
        question = stated.request or problem.prompt
        return Prompt(self.name, {"question": question}, stated.wording, stated.system)

    def question_digest(self, problem: Problem) -> str:
        return edits.question_digest(problem)

    def answers_an_earlier_question(self, reply: Reply, problem: Problem) -> bool:
        return edits.answers_an_earlier_question(reply, problem)

    def keeps_verdicts(self, before: Problem, after: Problem) -> bool:
        return edits.is_only_reworded(before, after)

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        if problem and edits.answers_an_earlier_question(reply, problem):
            return edits.QUESTION_CHANGED
        reply = _with_problem(reply, problem)
        verdict = yield from _grade(reply, context.language, context.seconds)
        verdict = cheats.with_trick_named(verdict, reply, context.language)
        if problem is None:
            return verdict
        # The reference runs without the user's time limit. That limit is meant for replies, and a short one
        # must not make the problem look flawed.
        return (yield from unless_flawed(verdict, _references(problem), self._runner(problem, None)))

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        if (suite := _with_problem(reply, problem).suite) is None or not (suite.has_tests or suite.project):
            return compilation.grade_edited(files, context.language, context.seconds)
        earlier = Editing.of(reply.details).earlier
        return suites.grade_edited(reply.text, files, context.language, suite, context.seconds, earlier)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        if not (problem.suite and (references := _references(problem))):
            return None
        flaw = yield from check_by_reference(references, "", self._runner(problem, seconds))
        if flaw == "" and problem.suite.project and problem.suite.has_tests:
            unchanged = yield from suites.grade_changes(
                {}, self._language_of(problem), problem.suite, seconds, False
            )
            return "its tests pass without any change" if unchanged.status is Status.PASSED else ""
        if flaw == "" and not problem.suite.has_tests:
            return flaw
        if flaw == "" and (problem.suite.stdin_tests or self._language_of(problem) == "python"):
            idle = yield from suites.grade_program("pass", "python", problem.suite, seconds, runs_all=False)
            return "it accepts a wrong answer" if idle.status is Status.PASSED else ""
        return flaw

    def _runner(self, problem: Problem, seconds: float | None) -> Run:
        blank = _with_problem(Reply(group=problem.group, key=problem.key, text=""), problem)
        return lambda reference: _grade(replace(blank, text=reference), self._language_of(problem), seconds)

    def _language_of(self, problem: Problem) -> str:
        """Returns the language of a problem's reference."""
        reply = Reply(group=problem.group, fixed_language=problem.language, key="", text=problem.reference)
        return self.language(reply, problem).language


def _grade(reply: Reply, language: str, seconds: float | None) -> Grading:
    suite = reply.suite
    if suite is None or suite.suffix is None:
        earlier = Editing.of(reply.details).earlier
        return suites.grade_reply(
            reply.text, language, suite, seconds, reply.prompt, runs_all=False, earlier=earlier
        )

    def grade_whole(code: str) -> Grading:
        if suite.has_tests:
            return suites.grade_program(code, language, suite, seconds, runs_all=False)
        return compilation.grade(fenced(code), language, seconds, "")

    return grade_extracted(gaps.filled(reply.prompt, reply.text, suite.suffix, language), grade_whole)


def _with_problem(reply: Reply, problem: Problem | None) -> Reply:
    """Returns the reply with its dataset's prompt and tests, where it has none of its own."""
    if problem is None or reply.suite:
        return reply
    has_gap = problem.suite and problem.suite.suffix is not None
    prompt = problem.prompt if has_gap else reply.prompt or problem.prompt
    return replace(reply, prompt=prompt, suite=problem.suite)


def _references(problem: Problem) -> list[str]:
    return [problem.reference] if problem.suite and problem.reference.strip() else []


def _are_python(suite: Suite | None) -> bool:
    """Says whether tests can only be Python's. Other languages have `assert` too, but with parentheses."""
    if suite is None or suite.code is None:
        return bool(suite and suite.call_tests)
    code = suite.code.read()
    return bool(re.search(r"(?m)^[ \t]*+assert [^(].*(?<!;)$", code) and python_source.parsed(code))
