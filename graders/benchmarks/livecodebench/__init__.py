"""LiveCodeBench: contest problems in Python, and the two scenarios in which a model predicts a value."""

from collections.abc import Mapping, Sequence

from graders.benchmarks.benchmark import GradingContext, Section, edited_code
from graders.benchmarks.livecodebench import exports, predictions, programs
from graders.benchmarks.livecodebench.reading import LiveCodeBenchReader, QuestionDetails, Scenario
from graders.model.cause import GRADER_ERROR
from graders.model.graded_by import GradedBy
from graders.model.problem import Problem, Supplement
from graders.model.prompt import Prompt
from graders.model.reply import Reply
from graders.model.score import PRIVATE, PUBLIC, Metric, Metrics, Score
from graders.model.status import Status
from graders.model.verdict import Checking, Grading, Verdict


class LiveCodeBench(LiveCodeBenchReader):
    exports = (exports.SAMPLES,)

    def graded_by(self, reply: Reply, problem: Problem | None, language: str) -> GradedBy:
        return GradedBy.TESTS if reply.group == Scenario.GENERATION else GradedBy.KEY

    def grade(self, reply: Reply, problem: Problem | None, context: GradingContext) -> Grading | Verdict:
        assert problem
        judge = programs if problem.group == Scenario.GENERATION else predictions
        grading: Grading = judge.grade(reply, problem, context.seconds)
        return grading

    def grade_edited(
        self, reply: Reply, problem: Problem | None, context: GradingContext, files: Mapping[str, str]
    ) -> Grading | Verdict:
        assert problem
        if problem.group != Scenario.GENERATION:
            return Verdict(Status.UNGRADED, GRADER_ERROR, "A predicted value has no program to edit.")
        return programs.run(edited_code(files), problem, context.seconds)

    def check(self, problem: Problem, seconds: float | None) -> Checking:
        judge = programs if problem.group == Scenario.GENERATION else predictions
        checking: Checking = judge.check(problem, seconds)
        return checking

    def prompt(self, problem: Problem, supplements: Sequence[Supplement]) -> Prompt:
        template = self.name if problem.group == Scenario.GENERATION else f"{self.name}-{problem.group}"
        return Prompt(template, QuestionDetails.of(problem.details).model_dump())

    def metrics(self, group: str, score: Score) -> Metrics | None:
        if not score.tried_suites[PRIVATE]:
            return None
        return Metrics([Metric(PUBLIC, "public tests alone", score.of_suite(PUBLIC))])

    def sections(self, problem: Problem) -> Sequence[Section]:
        question = QuestionDetails.of(problem.details)
        texts = {
            "Source": ", ".join(
                filter(None, (question.title, problem.platform, problem.date, problem.level))
            ),
            "Starter code": question.starter_code,
            "Call": question.call,
        }
        return [Section(title, text) for title, text in texts.items() if text]
