"""The benchmark that vets a function's translation for `build`. It passes if it may become a problem."""

from collections.abc import Mapping

from graders.benchmarks.benchmark import Benchmark, GradingContext, edited_code
from graders.benchmarks.cruxeval_x.grading import run_edited
from graders.benchmarks.cruxeval_x.translation import grading
from graders.model.graded_by import GradedBy
from graders.model.newer_code import NewerCode
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.verdict import Grading, Verdict


class Translation(Benchmark):
    name = "translation"
    newer_code = NewerCode.FAILS  # the problems that are made from it must run with the usual toolchain

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.TESTS

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        assert problem
        return grading.grade(reply, problem, context.seconds)

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        return run_edited(edited_code(files), context)
