"""Running an answer in its question, and the dataset check."""

from dataclasses import replace

from graders import execution
from graders.benchmarks.benchmark import Checking
from graders.benchmarks.cruxeval_x import answers, dialects, programs
from graders.benchmarks.cruxeval_x.dialect import HOLE, Dialect, Task
from graders.verdict import Grading, Verdict
from store.queries import Case
from store.status import SUCCEEDED, Blame, Status
from store.tables import Problem
from toolchains import languages


def question_and_answer(case: Case) -> tuple[str, str] | None:
    """None where neither the reply's file nor a dataset has the question."""
    asked = case.reply.prompt or (case.problem.prompt if case.problem else "")
    if not asked:
        return None
    if not case.reply.details.get("raw"):
        return asked, case.reply.text
    dialect = dialects.BY_LANGUAGE[case.sample.fixed_language]
    return asked, answers.extract(case.reply.text, asked, Task(case.sample.group), dialect)


def grade(case: Case, language: str, seconds: float | None) -> Grading:
    found = question_and_answer(case)
    if found is None:
        return Verdict(
            Status.UNGRADED,
            "no problem",
            "No imported problem has this id. Import the dataset.",
            blame=Blame.DATASET,
        )
    verdict = yield from grade_answer(
        *found, Task(case.sample.group), dialects.BY_LANGUAGE[language], seconds
    )
    asked, answer = found
    details = {"answer": answer, "line": asked.rpartition(HOLE)[0].count("\n") + 1}
    return replace(verdict, details=details | ({"reference": case.problem.reference} if case.problem else {}))


def grade_answer(asked: str, answer: str, task: Task, dialect: Dialect, seconds: float | None) -> Grading:
    if not answer.strip():
        return Verdict(Status.NO_CODE, "no answer", "The answer is empty.")
    bare = answers.without_comments(answer, dialect)
    dodge = answers.dodge(bare, task, dialect)
    if bare and bare != answer.strip() and not dodge:
        verdict = yield from run(programs.fill(asked, bare, task, dialect), dialect, seconds)
        if verdict.status in (Status.PASSED, Status.UNGRADED):
            return verdict
        dodge = "a comment in the answer hides the check"
    verdict = yield from run(programs.fill(asked, answer, task, dialect), dialect, seconds)
    if dodge and verdict.status in SUCCEEDED:
        message = f"The program succeeded, but that does not count: {dodge}."
        return replace(verdict, status=Status.INVALID_ANSWER, cause=dodge, message=message, summary="")
    return replace(verdict, cause=f"wrong {task}") if verdict.status is Status.WRONG_ANSWER else verdict


def try_code(case: Case, language: str, code: str, seconds: float | None) -> Grading:
    dialect = dialects.BY_LANGUAGE[language]
    return run(programs.without_proof(code, dialect), dialect, seconds)


def check(problem: Problem, seconds: float | None) -> Checking:
    """Any input might give the expected value, so for both tasks the wrong thing is that value."""
    dialect, task = dialects.BY_LANGUAGE[problem.language], Task(problem.group)
    if not problem.reference:
        return "no answer can pass"
    code = programs.fill(problem.prompt, problem.reference, task, dialect)
    right = yield from run(code, dialect, seconds)
    if right.status is Status.UNGRADED:
        return None
    if right.status not in SUCCEEDED:
        return f"its reference fails here ({right.status})"
    if (changed := programs.with_wrong_value(code, dialect)) != code:
        wrong = yield from run(changed, dialect, seconds)
        if wrong.status is Status.UNGRADED:
            return None
        if wrong.status in SUCCEEDED:
            return "it accepts a wrong answer"
    return "" if right.status is Status.PASSED else "its check never runs"


def run(code: str, dialect: Dialect, seconds: float | None) -> Grading:
    program = programs.proved(code, dialect)
    if program is None:
        return Verdict(
            Status.UNGRADED,
            "unknown program",
            "The question does not end as CRUXEval-X's programs do.",
            blame=Blame.DATASET,
        )
    language = languages.BY_NAME[dialect.language]
    return (
        yield from execution.run(
            language, language.file(program.code), seconds, program.token, dialect.failed
        )
    )
