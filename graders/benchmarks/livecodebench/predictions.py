"""Grades the scenarios in which a model says what a call returns."""

from dataclasses import replace

from graders.benchmarks import predictions
from graders.benchmarks.livecodebench.reading import ExtractedAnswer, QuestionDetails, Scenario
from graders.languages.python.preludes import CONTEST
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.verdict import Answer, Checking, Grading
from graders.replies.answer import answer_of


def predicted(reply: Reply, question: QuestionDetails) -> str:
    """Returns the expression that a reply gives as the value."""
    text = ExtractedAnswer.of(reply.details).answer.strip() or answer_of(reply.text)
    text = text.partition("[/ANSWER]")[0].rpartition("[ANSWER]")[2]
    return predictions.value_in(text, question.function, question.call)


def grade(reply: Reply, problem: Problem, seconds: float | None) -> Grading:
    question = QuestionDetails.of(problem.details)
    answer = predicted(reply, question)
    verdict = yield from predictions.judge(answer, problem.reference, question.function, seconds, CONTEST)
    return replace(verdict, answer=Answer(answer, problem.reference))


def check(problem: Problem, seconds: float | None) -> Checking:
    code = problem.prompt if problem.group == Scenario.EXECUTION else ""
    return predictions.check(
        code, QuestionDetails.of(problem.details).call, problem.reference, seconds, CONTEST
    )
