"""Holds the base class of benchmarks whose replies are programs, and that have reference solutions."""

import sys
from abc import abstractmethod
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from graders.benchmarks.benchmark import GradingContext, edited_code
from graders.benchmarks.rows import RowBenchmark, tests_of
from graders.judges import suites
from graders.judges.readings import grade_extracted
from graders.judges.references import Run, check_by_reference, unless_flawed
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.verdict import Checking, Grading
from graders.replies.continuation import program_after, without_unfinished_end
from graders.replies.parsed import parse_reply
from toolchains.blob import Blob
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem


def python_libraries(code: str) -> list[str]:
    """Returns the third-party libraries that Python code imports."""
    roots = (name.partition(".")[0] for name in imports.of_code(Ecosystem.PYTHON, code))
    return sorted(set(roots) - sys.stdlib_module_names - {"cgi"})  # which newer Pythons have dropped


class ProgramBenchmark(RowBenchmark):
    """A benchmark of programs. A reply fails only on a problem whose reference passes on this machine."""

    @abstractmethod
    def wrong(self, problem: Problem) -> str:
        """Returns a whole program that must fail, or nothing."""

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        """Finds the program in a reply, and runs it. By default it is Python that continues no prompt."""
        assert problem.suite
        return self.run_python(reply, suites.wanted_by(problem.suite), "", problem, context)

    def references(self, problem: Problem) -> Sequence[str]:
        """Returns the reference solutions as whole programs, of which at least one must pass."""
        return [self.whole(problem.reference, problem)] if problem.reference.strip() else []

    def whole(self, solution: str, problem: Problem) -> str:
        """Returns the program of a solution as the dataset writes it.

        By default that continues the prompt.
        """
        return problem.prompt + solution

    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        """Runs a whole program on the problem's tests."""
        return self.run_tests(code, tests_of(problem), problem, context)

    def run_tests(self, code: str, tests: str, problem: Problem, context: GradingContext) -> Grading:
        assert problem.suite
        declared = self.declared
        suite = replace(
            problem.suite,
            code=Blob(tests),
            prelude=declared.prelude,
            seconds=declared.timeout,
            memory_mb=declared.memory_mb,
        )
        return suites.grade_program(code, problem.language, suite, context.seconds)

    def run_python(
        self, reply: str, wanted: Set[str], start: str, problem: Problem, context: GradingContext
    ) -> Grading:
        """Runs a reply's Python function, without anything that it began afterwards and did not finish."""
        program = program_after(start, parse_reply(reply), "python", wanted)
        program = program and program.changed(lambda code: without_unfinished_end(code, "python", wanted))
        return grade_extracted(program, lambda code: self.run(code, problem, context))

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        assert problem
        verdict = yield from self.run_reply(reply.text, problem, context)
        # The reference runs without the user's time limit. That limit is meant for replies, and a short one
        # must not make the problem look flawed.
        run = self._runner(problem, None)
        return (yield from unless_flawed(verdict, self.references(problem), run))

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading:
        assert problem
        return self.run(edited_code(files), problem, context)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        return check_by_reference(
            self.references(problem), self.wrong(problem), self._runner(problem, seconds)
        )

    def _runner(self, problem: Problem, seconds: float | None) -> Run:
        return lambda code: self.run(code, problem, GradingContext(problem.language or "python", seconds))
