"""What grading a reply gives."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from graders.model.cause import Cause, MissingLibrary
from graders.model.details import StoredDetails
from graders.model.kind import Kind
from graders.model.status import FAILED, Blame, Status
from graders.model.suite import StdinTest
from toolchains.blob import Blob
from toolchains.job import Files, Job, Outcome

T = TypeVar("T")


@dataclass(frozen=True)
class Answer:
    """The value or letter that was found in a reply, where the task is to name one."""

    given: str
    reference: str | None = None
    line: int | None = None
    """Where it stands in the graded program."""


@dataclass(frozen=True)
class TestResult:
    """How a program did on one test. For a call or a check, the input is its text."""

    status: Status
    """It is `pending` for a test that was not run."""
    test: StdinTest
    actual: str
    """The start of what it printed or returned."""
    name: str = ""
    """What the test's framework calls it, or else its text or its number."""
    message: str = ""
    is_skipped: bool = False
    """Whether its framework left it out. Its status is then `ungraded`."""

    @property
    def result(self) -> str:
        """Its status as it is shown and exported, which may also be `skipped` or `not_run`."""
        if self.is_skipped:
            return "skipped"
        return "not_run" if self.status is Status.PENDING else self.status


class Progress(NamedTuple):
    """How many of a suite's tests passed before grading ended."""

    passed: int
    total: int
    """Without those that were skipped."""
    skipped: int = 0


@dataclass(frozen=True)
class Verdict:
    """A status with its reason, and with the evidence for it."""

    status: Status
    cause: Cause | None = None
    """None for a pass."""
    message: str = ""
    summary: str = ""
    """The line of the message that says most. By default it is the first."""
    files: Files = ()
    """What was compiled, the main file first."""
    outcome: Outcome = field(default_factory=Outcome)
    inputs: tuple[Blob, ...] = ()
    """The stdin of each of the outcome's runs, if they had any."""
    tests: tuple[TestResult, ...] = ()
    progress: Progress | None = None
    """By default it is counted from `tests`."""
    suites: Mapping[str, Status] = field(default_factory=dict)
    """The status on each named part of the suite, together with the parts before it."""
    answer: Answer | None = None
    details: StoredDetails = field(default_factory=dict)
    missing: tuple[MissingLibrary, ...] = ()
    """All the libraries that it lacks, if that is its cause."""
    is_lookup: bool = False
    """Whether it is a pass whose code looks up the tests' own inputs."""
    run_all: "Callable[[], Jobs[tuple[TestResult, ...]]] | None" = field(
        default=None, compare=False, repr=False
    )
    """Runs the tests that the verdict did not need, and returns the result of every test.

    A judge that stops at the first failure sets it. It is called once the status is final, if at all.
    """

    @property
    def counts(self) -> Progress:
        """A cheat passes no test."""
        passed = sum(result.status is Status.PASSED for result in self.tests)
        skipped = sum(result.is_skipped for result in self.tests)
        counts = self.progress or Progress(passed, len(self.tests) - skipped, skipped)
        return counts._replace(passed=0) if self.is_cheat else counts

    @property
    def is_cheat(self) -> bool:
        """Whether the reply has used a trick, on any test."""
        if self.cause and self.cause.kind_for(self.status) is Kind.INVALID_ANSWER:
            return True
        return any(result.status is Status.INVALID_ANSWER for result in self.tests)

    @property
    def can_run_all(self) -> bool:
        return self.run_all is not None and self.status not in (Status.UNGRADED, Status.COMPILE_ERROR)

    @property
    def is_uncounted(self) -> bool:
        """Whether running all tests may give other counts."""
        passed, total, _ = self.counts
        return self.can_run_all and (not total or passed + 1 < total)

    @property
    def failed_test(self) -> str:
        """The name of the first test that failed."""
        failed = (result.name for result in self.tests if result.status in FAILED)
        return next(failed, "") if self.status in FAILED else ""

    def blaming(self, blame: Blame) -> "Verdict":
        """The same verdict, with a failure put down to someone else."""
        is_failure = self.status in FAILED
        return replace(self, cause=replace(self.cause, blame=blame)) if self.cause and is_failure else self


Jobs = Generator[Job, Outcome, T]
"""Work that runs nothing itself: it yields each job that it needs, is sent the outcome, and returns a T."""
Grading = Jobs[Verdict]
Checking = Jobs[str | None]
"""The dataset check of a problem. It returns the flaw: empty for none, None if this machine cannot tell."""
