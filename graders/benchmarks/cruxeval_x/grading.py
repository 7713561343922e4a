"""Grades an answer by running it inside its question's program, and checks the dataset's problems."""

from dataclasses import replace

from graders.benchmarks.benchmark import GradingContext
from graders.benchmarks.cruxeval_x import answers, dialects, programs
from graders.benchmarks.cruxeval_x.dialect import HOLE, Dialect, Direction
from graders.benchmarks.cruxeval_x.reading import ReplyForm
from graders.judges import self_checking
from graders.model.cause import Cause
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import SUCCEEDED, Blame, Status
from graders.model.verdict import Answer, Checking, Grading, Verdict
from toolchains import languages


def question_and_answer(reply: Reply, problem: Problem | None) -> tuple[str, str] | None:
    """Returns a reply's question and its answer, which is extracted if the reply is raw.

    Returns None if neither the reply's file nor a dataset has the question.
    """
    asked = reply.prompt or (problem.prompt if problem else "")
    if not asked:
        return None
    if not (reply.provenance or (reply.details and ReplyForm.of(reply.details).raw)):
        return asked, reply.text
    return asked, answers.extract(
        reply.text, asked, Direction(reply.group), dialects.BY_LANGUAGE[reply.fixed_language]
    )


def grade(reply: Reply, problem: Problem | None, seconds: float | None) -> Grading:
    answered = question_and_answer(reply, problem)
    assert answered
    asked, answer = answered
    dialect = dialects.BY_LANGUAGE[reply.fixed_language]
    verdict = yield from grade_answer(asked, answer, Direction(reply.group), dialect, seconds)
    line = asked.rpartition(HOLE)[0].count("\n") + 1
    return replace(verdict, answer=Answer(answer, problem.reference if problem else None, line))


def grade_answer(
    asked: str, answer: str, task: Direction, dialect: Dialect, seconds: float | None
) -> Grading:
    if not answer.strip():
        return Verdict(Status.NO_CODE, Cause("no answer"), "The answer is empty.")
    bare = answers.without_comments(answer, dialect)
    dodge = None
    if bare and bare != answer.strip() and not answers.dodge(bare, task, dialect):
        verdict = yield from run(programs.fill(asked, bare, task, dialect), dialect, seconds)
        if verdict.status in (Status.PASSED, Status.UNGRADED):
            return verdict
        dodge = "a comment in the answer hides the check"
    code = programs.fill(asked, answer, task, dialect)
    verdict = yield from run(code, dialect, seconds, batchable=answers.is_plain(answer, task, dialect))
    if verdict.status in SUCCEEDED and (dodge := dodge or answers.dodge(bare, task, dialect)):
        message = f"The program succeeded, but that does not count: {dodge}."
        return replace(verdict, status=Status.INVALID_ANSWER, cause=Cause(dodge), message=message, summary="")
    return (
        replace(verdict, cause=Cause(f"wrong {task}")) if verdict.status is Status.WRONG_ANSWER else verdict
    )


def run_edited(code: str, context: GradingContext) -> Grading:
    dialect = dialects.BY_LANGUAGE[context.language]
    return run(self_checking.without_proof(code), dialect, context.seconds)


def check(problem: Problem, seconds: float | None) -> Checking:
    """Checks that a problem accepts its reference and rejects a wrong answer, and returns any flaw.

    Any input might give the expected value, so for both tasks it is that value that is made wrong.
    """
    dialect, task = dialects.BY_LANGUAGE[problem.language], Direction(problem.group)
    if not problem.reference:
        return "no answer can pass"
    code = programs.fill(problem.prompt, problem.reference, task, dialect)
    is_plain = answers.is_plain(problem.reference, task, dialect)
    right = yield from run(code, dialect, seconds, batchable=is_plain)
    if right.status is Status.UNGRADED:
        return None
    if right.status not in SUCCEEDED:
        return f"its reference fails here ({right.status})"
    if (changed := programs.with_wrong_value(code, dialect)) != code:
        wrong = yield from run(changed, dialect, seconds, batchable=is_plain)
        if wrong.status is Status.UNGRADED:
            return None
        if wrong.status in SUCCEEDED:
            return "it accepts a wrong answer"
    return "" if right.status is Status.PASSED else "its check never runs"


def run(code: str, dialect: Dialect, seconds: float | None, *, batchable: bool = False) -> Grading:
    program = self_checking.proved(code, dialect.convention)
    if program is None:
        return Verdict(
            Status.UNGRADED,
            Cause("unknown program", Blame.DATASET),
            "The question does not end as CRUXEval-X's programs do.",
        )
    language = languages.BY_NAME[dialect.language]
    return (yield from self_checking.run(language, program, seconds, batchable=batchable))
