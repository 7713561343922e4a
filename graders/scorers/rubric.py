"""A scorer that leaves every verdict to a judge."""

from dataclasses import dataclass

from graders.model.cause import NO_CODE
from graders.model.status import Status
from graders.model.verdict import Verdict
from graders.replies.answer import answer_of
from graders.scorers.scorer import Question, Scorer, Submission


@dataclass
class Rubric(Scorer):
    """Asks whether a reply does what a text demands. The judge does not see the model's reasoning."""

    name: str
    text: str

    def grade(self, submission: Submission) -> Question | Verdict:
        answer, problem = answer_of(submission.reply.text).strip(), submission.problem
        if not answer:
            return Verdict(Status.NO_CODE, NO_CODE, "The reply is empty.")
        reference = problem.reference if problem else ""
        return Question(rubric=self.text, task=submission.prompt, answer=answer, reference=reference)
