"""A stored reply with its verdict."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.model.attempt import Attempt, Evidence
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.problem import TABLES, Problem
from graders.model.reply import Reply
from graders.model.status import Blame, Empty, Status
from graders.model.suite import Project, Suite

MAIN_SCORER = "main"
"""The name by which users ask for a sample's main verdict in place of a scorer's. It is stored as ""."""


class Sample(NamedTuple):
    """A stored reply's model, problem and current verdict, without its texts. A `Case` has those."""

    id: int
    benchmark: str
    model: str
    variant: str
    group: str
    fixed_language: str
    key: str
    n: int
    position: int
    problem_id: int | None
    level: str
    language: str
    language_source: str
    status: Status
    blame: Blame | Empty
    cause: str
    summary: str
    tests_passed: int
    tests_total: int
    published: bool | None
    digest: str
    kind: Kind | Empty
    name: str
    """The import, member, library or other name that the failure is about."""
    graded_by: GradedBy | Empty
    overridden: bool
    rules: int
    """The version of the rules by which the grader last gave it a verdict."""
    suites: str = ""
    """Its status on each named part of the tests, as JSON."""
    has_id: bool = True
    source_id: int = 0
    cause_id: str = ""
    tests_skipped: int = 0
    uncounted: bool = False
    """Whether grading ended before every test was counted."""
    failed_test: str = ""
    lookup: bool = False
    """Whether it passes by looking up the tests' own inputs."""

    @property
    def passed_suites(self) -> list[str]:
        return [name for name, status in json.loads(self.suites or "{}").items() if status == Status.PASSED]


class Annotation(NamedTuple):
    tags: Sequence[str] = ()
    note: str = ""


@dataclass(frozen=True)
class Case:
    """A sample with its reply, problem and annotation, and the attempt that gave its verdict.

    For an overridden sample, the attempt is still the grader's, and `sample` has the verdict that counts.
    """

    sample: Sample
    reply: Reply
    problem: Problem | None
    attempt: Attempt | None
    annotation: Annotation = field(default_factory=Annotation)
    override_reason: str = ""

    @property
    def prompt(self) -> str:
        """Returns the question.

        Tables may word one problem differently, so a table row's own wording is preferred.
        """
        if self.problem is None or (self.sample.benchmark == TABLES and self.reply.prompt):
            return self.reply.prompt
        return self.problem.prompt

    @property
    def suite(self) -> Suite | None:
        return self.reply.suite or (self.problem.suite if self.problem else None)

    @property
    def project(self) -> Project | None:
        return self.suite.project if self.suite else None

    @property
    def flaw(self) -> str:
        return self.problem.flaw if self.problem else ""

    @property
    def diagnosis(self) -> str:
        """Returns the attempt's message, after the note on any override."""
        return "\n\n".join(filter(None, (self.override_note, self.attempt.message if self.attempt else "")))

    @property
    def message(self) -> str:
        """Returns the diagnosis, with a warning if the problem is flawed."""
        warning = self.flaw and f"This verdict says little, because the problem is flawed: {self.flaw}."
        return "\n\n".join(filter(None, (self.diagnosis, warning if self.attempt else "")))

    @property
    def override_note(self) -> str:
        """Says why the verdict was overridden and what the grader says. It is empty without an override."""
        if not self.sample.overridden:
            return ""
        if self.attempt is None:
            return f"Overridden: {self.override_reason}\nThe grader has given no verdict."
        blame = f", with the blame on the {self.attempt.blame}" if self.attempt.blame else ""
        return f"Overridden: {self.override_reason}\nThe grader's verdict is {self.attempt.status}{blame}."

    @property
    def evidence(self) -> Evidence:
        """Returns what was compiled and run for the verdict. It is empty until the sample is graded."""
        return self.attempt.evidence if self.attempt else Evidence()
