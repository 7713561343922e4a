"""HumanEval-Infilling: HumanEval's solutions, each with a gap to fill."""

from collections.abc import Sequence

from graders.benchmarks import gaps
from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.programs import ProgramBenchmark
from graders.benchmarks.rows import tests_of
from graders.judges.readings import grade_extracted
from graders.languages.python.given_code import with_given_functions
from graders.model.problem import Problem
from graders.model.verdict import Grading


class HumanEvalInfilling(ProgramBenchmark):
    def run(self, code: str, problem: Problem, context: GradingContext) -> Grading:
        assert problem.suite
        given = self.whole(problem.reference, problem)
        tests = with_given_functions(tests_of(problem), given, problem.suite.entry_point)
        return self.run_tests(code, tests, problem, context)

    def run_reply(self, reply: str, problem: Problem, context: GradingContext) -> Grading:
        program = gaps.filled(problem.prompt, reply, _suffix(problem), problem.language)
        return grade_extracted(program, lambda code: self.run(code, problem, context))

    def whole(self, solution: str, problem: Problem) -> str:
        return problem.prompt + solution + _suffix(problem)

    def references(self, problem: Problem) -> Sequence[str]:
        """Returns the program with the dataset's own gap filled in, even if that is blank."""
        return [self.whole(problem.reference, problem)]

    def wrong(self, problem: Problem) -> str:
        assert problem.suite
        stub = f"def {problem.suite.entry_point}(*arguments, **named): return object()"
        return f"{self.whole(problem.reference, problem)}\n{stub}\n"


def _suffix(problem: Problem) -> str:
    return (problem.suite and problem.suite.suffix) or ""
