"""An attempt, which is a verdict in the form in which it is stored."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

from graders.model.cause import MissingLibrary
from graders.model.details import StoredDetails
from graders.model.graded_by import GradedBy
from graders.model.kind import Kind
from graders.model.rules import RULES, is_due_to_reply
from graders.model.status import Blame, Empty, Status
from graders.model.suite import Suite
from graders.model.text import one_line
from graders.model.verdict import Answer, TestResult, Verdict
from toolchains.blob import EMPTY, Blob
from toolchains.job import Step

_KEPT_OUTPUT = 64 << 10


@dataclass(frozen=True)
class Evidence:
    """What was compiled and run for an attempt."""

    files: Mapping[str, str] = field(default_factory=dict)
    """The text of each source file by name, with the main file first."""
    steps: Sequence[Step] = ()
    inputs: Sequence[Blob] = ()
    """The stdin of each step, in their order."""
    tests: Sequence[TestResult] = ()
    test_code: Blob | None = None
    """Test code that the main file may contain, and that need not be stored with it again."""

    @classmethod
    def of(cls, verdict: Verdict, suite: Suite | None = None) -> "Evidence":
        steps = [shortened(step) for step in verdict.outcome.steps]
        inputs = [EMPTY] * (len(steps) - len(verdict.inputs)) + list(verdict.inputs)
        files = {file.name: file.text for file in verdict.files}
        return cls(files, steps, inputs, verdict.tests, suite.code if suite else None)

    @property
    def file_name(self) -> str:
        return next(iter(self.files), "")

    @property
    def code(self) -> str:
        """Returns the text of the main file."""
        return next(iter(self.files.values()), "")


class Action(StrEnum):
    """The action that created an attempt."""

    GRADE = "grade"
    OVERRIDE = "override"
    """The user set the verdict. The attempt's message is their reason."""
    UNDO = "undo"
    """The user took an override back. The attempt repeats the verdict that the sample returned to."""


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One verdict on one sample, with all that produced it. Attempts are only ever added."""

    sample_id: int
    scorer: str = ""
    """The scorer that gave the verdict. It is empty for the sample's main verdict."""
    version: int = 0
    """The scorer's version."""
    run_id: int | None = None
    action: Action = Action.GRADE
    trial: bool = False
    """Whether edited code or a forced language was tried. A trial never becomes the sample's verdict."""
    edited: bool = False
    status: Status
    blame: Blame | Empty = ""
    cause: str = ""
    cause_id: str = ""
    kind: Kind | Empty = ""
    name: str = ""
    graded_by: GradedBy | Empty = ""
    """How the sample was graded, such as by compiling or by tests.

    If it is empty, the sample keeps its value.
    """
    rules: int = RULES
    due_to_reply: bool = False
    """Whether it is ungraded because of the reply, and not because of trouble with the machine."""
    summary: str = ""
    message: str = ""
    tests_passed: int = 0
    tests_total: int = 0
    tests_skipped: int = 0
    uncounted: bool = False
    """Whether grading ended before every test was counted, so that `tests_passed` may be too low."""
    failed_test: str = ""
    """The name of the first test that failed."""
    lookup: bool = False
    """Whether the sample passes, but its code looks up the tests' own inputs."""
    suites: str = ""
    """The status on each named part of the tests, as JSON."""
    language: str = ""
    language_source: str = ""
    answer: Answer | None = None
    details: StoredDetails = field(default_factory=dict)
    missing: Sequence[MissingLibrary] = ()
    libraries: Mapping[str, str] = field(default_factory=dict)
    """The version of each installed library that the program imported."""
    graded_with: str = ""
    """The run's own time limit and the installed library set, encoded. They are part of a fingerprint."""
    cpu_seconds: float = 0
    memory_mb: float = 0
    toolchain: str = ""
    sandbox: str = ""
    host: str = ""
    cached: bool = False
    cache_key: str = ""
    created_at: float = field(default_factory=time.time)
    read_evidence: Callable[[], Evidence] = field(default=Evidence, compare=False)

    @classmethod
    def of(cls, verdict: Verdict, evidence: Evidence, **context: Any) -> "Attempt":
        """Makes an attempt from a verdict.

        `context` holds the fields that a verdict does not know, such as `sample_id` and `language`.
        """
        outcome, cause, counts = verdict.outcome, verdict.cause, verdict.counts
        return cls(
            status=verdict.status,
            blame=cause.blame if cause else "",
            cause=one_line(cause.text) if cause else "",
            cause_id=cause.id if cause else "",
            kind=cause.kind_for(verdict.status) if cause else "",
            name=one_line(cause.name, 100) if cause else "",
            due_to_reply=is_due_to_reply(verdict),
            summary=one_line(verdict.summary or verdict.message.partition("\n")[0], 160),
            message=verdict.message,
            tests_passed=counts.passed,
            tests_total=counts.total,
            tests_skipped=counts.skipped,
            uncounted=verdict.is_uncounted,
            failed_test=one_line(verdict.failed_test),
            lookup=verdict.is_lookup,
            suites=json.dumps(verdict.suites) if verdict.suites else "",
            answer=verdict.answer,
            details=verdict.details,
            missing=verdict.missing,
            libraries={used.name: used.version for used in reversed(outcome.libraries)},
            cpu_seconds=sum(step.cpu_seconds for step in outcome.steps),
            memory_mb=max((step.memory_mb for step in outcome.steps), default=0),
            toolchain=outcome.toolchain,
            sandbox=outcome.sandbox,
            host=outcome.host,
            cached=outcome.cached,
            cache_key=outcome.cache_key,
            read_evidence=lambda: evidence,
            **context,
        )

    @cached_property
    def evidence(self) -> Evidence:
        """Returns what was compiled and run.

        It may be large, so it is read only when it is first asked for.
        """
        return self.read_evidence()


def shortened(step: Step) -> Step:
    """Returns the step with only as much of its output as an attempt keeps."""
    if max(len(step.stdout), len(step.stderr)) <= _KEPT_OUTPUT and not step.fetched:
        return step
    return replace(step, stdout=step.stdout[:_KEPT_OUTPUT], stderr=step.stderr[:_KEPT_OUTPUT], fetched=())
