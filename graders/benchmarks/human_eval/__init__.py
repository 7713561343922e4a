"""human-eval and EvalPlus: Python functions, with the problem file's tests or inputs."""

import re
from collections.abc import Sequence

from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.human_eval import exports, grading
from graders.benchmarks.human_eval.reading import BASE, PLUS, FunctionDetails, HumanEvalReader
from graders.benchmarks.programs import ProgramBenchmark
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.score import Metric, Metrics, Score
from graders.model.verdict import Grading
from graders.replies.continuation import after_prompt


class HumanEval(HumanEvalReader, ProgramBenchmark):
    exports = exports.EXPORTS

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading:
        assert problem
        return grading.grade(reply, problem, context.seconds)

    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        return grading.run(code, problem, context.seconds)

    def wrong(self, problem: Problem) -> str:
        name = re.sub(r"\W", "_", FunctionDetails.of(problem.details).entry_point)
        stub = f"def {name}(*arguments, **named): return object()"
        return after_prompt(problem.prompt, stub, "python") if problem.reference else ""

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        template = "mbpp" if problem.group == "Mbpp" else self.name
        return Prompt(template, {"entry_point": FunctionDetails.of(problem.details).entry_point})

    def metrics(self, group: str, score: Score) -> Metrics | None:
        if not score.tried_suites[PLUS]:
            return None
        return Metrics([Metric(BASE, BASE, score.of_suite(BASE)), Metric(PLUS, PLUS, score.score)])
