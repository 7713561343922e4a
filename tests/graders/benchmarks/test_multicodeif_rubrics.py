import pytest

from graders.benchmarks.multicodeif import rubrics
from graders.benchmarks.multicodeif.reading import Constraint
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.scorers.scorer import Question, Submission

CODE = "```python\ndef total(numbers):\n    return sum(numbers)\n```"


def problem(category: str, constraint: str, reference: str = "O(n)") -> Problem:
    details = Constraint(category=category, constraint=constraint).stored()
    return Problem(group="renamed", key="1", prompt="Add them up.", reference=reference, details=details)


def asked(text: str, reference: str = "O(n)") -> Question | Verdict:
    reply = Reply(group="renamed", key="1", text=text)
    return rubrics.question(Submission(reply, problem("algorithm", "time_complexity", reference), "python"))


@pytest.mark.parametrize(
    ("category", "constraint", "is_judged"),
    [("algorithm", "type", True), ("data_structure", "type", False), ("situation", "", True)],
)
def test_a_problems_content_says_whether_it_needs_the_judge(
    category: str, constraint: str, is_judged: bool
) -> None:
    assert rubrics.needs_judge(problem(category, constraint)) is is_judged


def test_the_question_holds_the_reply_without_its_reasoning() -> None:
    question = asked(f"<think>\nA loop would do.\n</think>\n{CODE}")
    assert isinstance(question, Question)
    assert (question.task, question.answer.strip(), question.reference) == ("Add them up.", CODE, "O(n)")


def test_the_problems_of_a_file_share_a_rubric() -> None:
    linear, constant = asked(CODE, "O(n)"), asked(CODE, "O(1)")
    assert isinstance(linear, Question) and isinstance(constant, Question)
    assert linear.rubric == constant.rubric


@pytest.mark.parametrize("text", ["", "I am sorry, but I cannot help with that.", "```python\n```"])
def test_a_reply_without_code_needs_no_judge(text: str) -> None:
    verdict = asked(text)
    assert isinstance(verdict, Verdict)
    assert verdict.status is Status.NO_CODE
