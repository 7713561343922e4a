"""Decides what an edit of a user's dataset, or of its benchmark file, means for its existing replies."""

from dataclasses import replace

from graders.benchmarks.custom.details import Declared
from graders.model import fingerprint
from graders.model.cause import Cause
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.status import Blame, Status
from graders.model.verdict import Verdict

QUESTION_CHANGED = Verdict(
    Status.UNGRADED,
    Cause("question has changed", Blame.DATASET),
    "The question has been edited since this reply was generated. `eval` and `generate` ask it again.",
)


def question_digest(problem: Problem) -> str:
    stated = Declared.of(problem.details)
    suffix = problem.suite.suffix if problem.suite else None
    return fingerprint.digest([stated.system, stated.request or problem.prompt, suffix])


def answers_an_earlier_question(reply: Reply, problem: Problem) -> bool:
    """Says whether the part of the problem's row that a model sees was edited after this reply.

    A change of template alone does not make a new question. Replies to different templates are kept apart,
    like replies with different settings.
    """
    if not (reply.provenance and reply.provenance.question_digest):
        return False
    stated = Declared.of(problem.details)
    if reply.provenance.wording == stated.wording:
        return reply.provenance.question_digest != question_digest(problem)
    has_prompt_column = bool(stated.request) or not stated.wording
    return has_prompt_column and reply.prompt != problem.prompt


def is_only_reworded(before: Problem, after: Problem) -> bool:
    """Says whether two states of a problem differ in nothing but the benchmark file's template."""
    old, new = Declared.of(before.details), Declared.of(after.details)
    reworded = old.model_copy(update={"wording": new.wording, "request": new.request})
    is_same_otherwise = reworded.model_dump() == new.model_dump()
    return (
        old.wording != new.wording and is_same_otherwise and replace(before, details=after.details) == after
    )
