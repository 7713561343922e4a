"""The scorer `constraint`, which checks whether a reply does what its prompt demands."""

import hashlib
import tomllib
from contextlib import suppress
from functools import cache
from pathlib import Path

from graders.benchmarks.multicodeif import rubrics
from graders.benchmarks.multicodeif.label import FlawError, Label
from graders.benchmarks.multicodeif.label_rules import rules_of
from graders.benchmarks.multicodeif.reading import Constraint
from graders.model.cause import FLAWED_PROBLEM, NO_PROBLEM
from graders.model.problem import Problem
from graders.model.status import Status
from graders.model.verdict import Grading, Verdict
from graders.scorers.rules import RuleScorer
from graders.scorers.rules.rule import Rule
from graders.scorers.rules.tables import AllOf
from graders.scorers.scorer import Question, Scorer, Submission

_MOST_LEVELS = 50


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
    """Returns a rule for each constraint of a problem: those of its earlier levels, and then its own.

    A later prompt may replace an earlier constraint, which is then left out. Raises FlawError.
    """
    if flaw := _errata().get(digest(problem.prompt)):
        raise FlawError(flaw)
    asked = Constraint.of(problem.details)
    constraint = asked.constraint or ("type" if asked.category == "data_structure" else "")
    if problem.level.isdecimal() and len(problem.level) < 9 and len(asked.earlier) < int(problem.level):
        raise FlawError("its file lacks the levels before it")
    labels = [Label(problem.reference, problem.prompt)]
    rules = [_as_one(rules_of(constraint, labels[0]))]
    for answer in reversed(asked.earlier[-_MOST_LEVELS:]):
        with suppress(FlawError):
            labels.append(Label(answer, problem.prompt, later=labels))
            rules.insert(0, _as_one(rules_of(constraint, labels[-1])))
    return rules


def _as_one(rules: list[Rule]) -> Rule:
    # Validation is skipped, since some of these rules cannot be written in a table.
    return AllOf.model_construct(all=tuple(rules))


def digest(prompt: str) -> str:
    """Returns the key under which `errata.toml` lists a prompt."""
    return hashlib.sha256(prompt.strip().encode(errors="replace")).hexdigest()[:12]


@cache
def _errata() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("errata.toml").read_text(encoding="utf-8"))
