"""The benchmark that vets a user's Python function. It passes if `build` can make problems from it."""

from collections.abc import Mapping

from graders.benchmarks.benchmark import Benchmark, GradingContext, edited_code
from graders.benchmarks.cruxeval_x.function import grading
from graders.benchmarks.cruxeval_x.function.observation import Given
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.verdict import Grading, Verdict


class Function(Benchmark):
    name = "function"
    newer_code = NewerCode.FAILS  # the problems that are made from it must run with the usual toolchain
    has_problems = False

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.TESTS

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        return grading.observe(reply.text, Given.of(reply.details), context.seconds)

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        code = edited_code(files).replace(grading.TRAILER, "")
        return grading.observe(code, Given.of(reply.details), context.seconds)
