"""The Protocol that every scorer meets, ours and a plug-in's alike."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.reply import Reply
from graders.model.sample import MAIN_SCORER
from graders.model.verdict import Grading, Verdict

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")


@dataclass(frozen=True)
class Submission:
    """A reply, with what a scorer may need to know about it."""

    reply: Reply
    problem: Problem | None
    language: str
    """The language that the reply is graded in."""
    seconds: float | None = None
    """The user's time limit, if there is one."""

    @property
    def prompt(self) -> str:
        return self.problem.prompt if self.problem else self.reply.prompt


@dataclass(frozen=True, kw_only=True)
class Question:
    """What a model is to decide about a reply, where no rule can. `judge` asks it."""

    rubric: str
    """What the answer has to do in order to pass."""
    task: str
    answer: str
    """The reply, or its code. It is untrusted text."""
    reference: str = ""


class Scorer(Protocol):
    """Gives each sample a further verdict, beside its main one.

    Subclass it and give it a name:

        class Short(Scorer):
            name = "short"

            def grade(self, submission):
                if len(submission.reply.text) < 500:
                    return Verdict(Status.PASSED)
                return Verdict(Status.WRONG_ANSWER, Cause("too long"))
    """

    name: str
    version: int = 1
    """The scorer's version.

    Raise it when a stored reply may get another verdict, so that `regrade` redoes it.
    """
    benchmarks: Sequence[str] = ()
    """The benchmarks whose samples a plug-in's scorer takes. By default it takes all."""

    @abstractmethod
    def grade(self, submission: Submission) -> Grading | Verdict | Question:
        """Returns the verdict, a grading where something must run, or a question for the judge."""


def require_name(name: str) -> None:
    """Raises UserError unless a scorer may have this name."""
    if name == MAIN_SCORER:
        raise UserError(f"'{name}' stands for a sample's main verdict. Give the scorer another name.")
    if not _NAME.fullmatch(name):
        raise UserError(f"'{name}' cannot name a scorer. Take one word in lower case, of at most 40 letters.")
