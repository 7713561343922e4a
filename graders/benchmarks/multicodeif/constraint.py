"""The scorer `constraint`: does a reply do what its prompt demands?"""

import hashlib
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

from graders.benchmarks.multicodeif import rubrics
from graders.benchmarks.multicodeif.labels import FlawError, Label, rules_of
from graders.benchmarks.multicodeif.reading import Constraint
from graders.model.cause import FLAWED_PROBLEM, NO_PROBLEM
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict
from graders.scorers.rules import RuleScorer
from graders.scorers.rules.rule import Rule
from graders.scorers.rules.tables import AllOf
from graders.scorers.scorer import Question, Scorer, Submission


class ConstraintScorer(Scorer):
    name = "constraint"

    def grade(self, submission: Submission) -> Grading | Verdict | Question:
        problem = submission.problem
        if problem is None:
            return Verdict(Status.UNGRADED, NO_PROBLEM, "No imported problem has this reply's prompt.")
        if rubrics.needs_judge(problem):
            return rubrics.question(submission)
        try:
            return RuleScorer(self.name, constraints_of(problem)).grade(submission)
        except FlawError as flaw:
            return Verdict(Status.UNGRADED, FLAWED_PROBLEM, f"This problem is flawed: {flaw}.")


def constraints_of(problem: Problem) -> list[Rule]:
    """One rule for each constraint of a problem: those of its earlier levels, and then its own.

    A later prompt may replace an earlier constraint, which is then left out. Raises FlawError.
    """
    if flaw := _errata().get(digest(problem.prompt)):
        raise FlawError(flaw)
    asked = Constraint.of(problem.details)
    constraint = asked.constraint or ("type" if asked.category == "data_structure" else "")
    if problem.level.isdecimal() and len(problem.level) < 9 and len(asked.earlier) < int(problem.level):
        raise FlawError("its file lacks the levels before it")
    own = AllOf(all=tuple(rules_of(constraint, Label(problem.reference, problem.prompt))))
    earlier: list[Rule] = []
    for answer in asked.earlier:
        with suppress(FlawError):
            earlier.append(AllOf(all=tuple(rules_of(constraint, Label(answer, problem.prompt)))))
    return [*earlier, own]


def digest(prompt: str) -> str:
    """What `errata.toml` knows a prompt by."""
    return hashlib.sha256(prompt.strip().encode(errors="replace")).hexdigest()[:12]


@cache
def _errata() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("errata.toml").read_text(encoding="utf-8"))
