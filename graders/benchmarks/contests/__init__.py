"""APPS, TACO and CodeContests: contest problems, with stdin tests or, in the first two, call tests."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from graders.benchmarks.benchmark import GradingContext, Section
from graders.benchmarks.contests import conventions
from graders.benchmarks.contests.reading import ContestDetails, ContestReader
from graders.benchmarks.programs import ProgramBenchmark
from graders.judges import call_tests, comparers, execution, stdin_tests, suites
from graders.judges.suite_settings import graded_under
from graders.languages import signs
from graders.languages.python import preludes, python_source
from graders.languages.python.testing import PYTHON, python_files
from graders.model.cause import NO_TESTS
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.status import Status
from graders.model.suite import CallTest, Suite
from graders.model.verdict import Grading, Jobs, Verdict
from graders.replies.blocks import candidates, longest
from graders.replies.language import resolve
from graders.replies.parsed import parse_reply
from toolchains import languages
from toolchains.blob import Blob
from toolchains.language import Language

_TOLERANCE = 1e-5


class _Contest(ContestReader, ProgramBenchmark):
    any_language = True
    runs_scripts_in_a_function = True
    """Whether the publisher's harness runs a script inside a function, so that the script may `return`."""

    def language(self, reply: Reply, problem: Problem | None) -> Resolution:
        """Returns a reply's language.

        A reply is in Python, unless its fence or its code plainly says otherwise. Nothing is guessed.
        """
        blocks = candidates(parse_reply(reply.text).blocks)
        if any(block.language for block in blocks) and (tagged := resolve(reply.text)).decider is Decider.TAG:
            return tagged
        code = longest(blocks).code if blocks else ""
        if (other_language := signs.instead_of("python", code)) and not python_source.parsed(code):
            return Resolution(other_language, Decider.CODE)
        return Resolution("python", Decider.DATASET)

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        wanted = suites.wanted_by(problem.suite) if problem.suite else set()
        starter = (
            ContestDetails.of(problem.details).starter_code if wanted and context.language == "python" else ""
        )
        start = starter if reply.lstrip("\n").startswith(("  ", "\t")) else ""
        return suites.grade_found(
            reply, context.language, wanted, start, lambda code: self.run(code, problem, context)
        )

    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        suite, seconds = problem.suite, context.seconds or self.declared.timeout or execution.DEFAULT_SECONDS
        language = languages.BY_NAME.get(context.language)
        if suite is None:
            return Verdict(Status.UNGRADED, NO_TESTS, "The problem has no tests.")
        if suite.call_tests and language is PYTHON:
            verdicts = []
            for meant in (yield from self._meant(problem, suite)):
                verdicts.append((yield from _run_calls(code, meant, seconds)))
            return max(verdicts, key=lambda verdict: verdict.status is Status.PASSED)
        if suite.call_tests or suite.unsupported or language is None or language.execution is None:
            return (yield from suites.grade_program(code, context.language, suite, seconds))
        verdict = yield from self._run_script(language, code, suite, seconds)
        may_be_a_body = self.runs_scripts_in_a_function and language is PYTHON
        if (
            may_be_a_body
            and verdict.status is Status.COMPILE_ERROR
            and (function := conventions.as_function_body(code))
        ):
            function_verdict = yield from self._run_script(language, function, suite, seconds)
            return verdict if function_verdict.status is Status.COMPILE_ERROR else function_verdict
        return verdict

    def _run_script(self, language: Language, code: str, suite: Suite, seconds: float) -> Grading:
        tests, rules = suite.stdin_tests, stdin_tests.StdinRules(execution.limits(seconds), self.same_output)
        if language is PYTHON:
            return _with_prelude(
                code, lambda prelude: stdin_tests.run_tests(PYTHON, python_files(code, prelude), tests, rules)
            )
        files = language.file(language.source(conventions.on_online_judge(code, language.name)))
        return stdin_tests.run_tests(language, files, tests, rules)

    def _meant(self, problem: Problem, suite: Suite) -> Jobs[list[Suite]]:
        """Returns each way in which the problem's tests may be meant.

        Where every expected output is a list of one item, only a reference solution can tell whether the list
        is part of the value or just a wrapper.
        """
        if not ContestDetails.of(problem.details).is_unwrapped:
            return [suite]
        in_lists = (CallTest(test.input, Blob(f"[{test.output.read()}]")) for test in suite.call_tests)
        both = [suite, replace(suite, call_tests=tuple(in_lists))]
        for reference, reading in product(self.references(problem), both):
            if (
                yield from _run_calls(reference, reading, self.declared.timeout or execution.DEFAULT_SECONDS)
            ).status is Status.PASSED:
                return [reading]
        return both

    def same_output(self, expected: str, actual: str) -> bool:
        return comparers.within(_TOLERANCE, has_counts=True)(expected, actual)

    def references(self, problem: Problem) -> Sequence[str]:
        return [*filter(None, [problem.reference]), *ContestDetails.of(problem.details).further_solutions]

    def wrong(self, problem: Problem) -> str:
        name = re.sub(r"\W", "_", problem.suite.entry_point) if problem.suite else ""
        return f"def {name}(*arguments): pass" if name else "pass"

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        function = problem.suite.entry_point if problem.suite else ""
        return Prompt(
            "contest", {"starter_code": ContestDetails.of(problem.details).starter_code, "function": function}
        )

    def sections(self, problem: Problem) -> Sequence[Section]:
        starter = ContestDetails.of(problem.details).starter_code
        return [Section("Starter code", starter)] if starter.strip() else []


def _is_right(test: CallTest, expected: Any, actual: Any) -> bool:
    expected, actual = comparers.as_in_json(expected), comparers.as_in_json(actual)
    return comparers.values_within(expected, actual, _TOLERANCE, has_counts=True)


def _run_calls(code: str, suite: Suite, seconds: float) -> Grading:
    rules = call_tests.CallRules(seconds, _is_right)
    return _with_prelude(code, lambda prelude: suites.grade_calls(PYTHON, code, suite, rules, prelude))


def _with_prelude(code: str, grade: Callable[[str], Grading]) -> Grading:
    """Gives a grading's Python jobs the benchmark's imports.

    NumPy is slow to load and may be missing, so it is imported only in the jobs that count on it.
    """
    if not conventions.counts_on_numpy(code):
        return grade(preludes.APPS)
    return graded_under(Suite(prelude=preludes.APPS_WITH_NUMPY), code, "python", lambda _: grade(""))


class Apps(_Contest):
    benchmark_file = "apps.toml"


class Taco(_Contest):
    benchmark_file = "taco.toml"


class CodeContests(_Contest):
    benchmark_file = "codecontests.toml"
    runs_scripts_in_a_function = False

    def same_output(self, expected: str, actual: str) -> bool:
        return super().same_output(expected.lower(), actual.lower())
