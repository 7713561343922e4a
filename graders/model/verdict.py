"""The verdict on a reply, and the types of the generators that produce one."""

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
    """The answer's line in the graded program."""


@dataclass(frozen=True)
class TestResult:
    """How a program did on one test. For a call or a check, the test's input is its source text."""

    status: Status
    """The test's status. It is `pending` for a test that was not run."""
    test: StdinTest
    actual: str
    """The start of what the program printed or returned."""
    name: str = ""
    """What the test's framework calls it, or else its text or its number."""
    message: str = ""
    is_skipped: bool = False
    """Whether its framework left it out. Its status is then `ungraded`."""

    @property
    def result(self) -> str:
        """Returns the status as it is shown and exported, which may also be `skipped` or `not_run`."""
        if self.is_skipped:
            return "skipped"
        return "not_run" if self.status is Status.PENDING else self.status


class Progress(NamedTuple):
    """How many of a suite's tests passed before grading ended."""

    passed: int
    total: int
    """The number of tests, without those that were skipped."""
    skipped: int = 0


@dataclass(frozen=True)
class Verdict:
    """A status with its reason, and with the evidence for it."""

    status: Status
    cause: Cause | None = None
    """The reason for the status. It is None for a pass."""
    message: str = ""
    summary: str = ""
    """The most telling line of the message. By default it is the first."""
    files: Files = ()
    """The files that were compiled, the main file first."""
    outcome: Outcome = field(default_factory=Outcome)
    inputs: tuple[Blob, ...] = ()
    """The stdin of each of the outcome's runs, if they had any."""
    tests: tuple[TestResult, ...] = ()
    progress: Progress | None = None
    """How many tests passed. By default this is counted from `tests`."""
    suites: Mapping[str, Status] = field(default_factory=dict)
    """The status on each named part of the suite, together with the parts before it."""
    answer: Answer | None = None
    details: StoredDetails = field(default_factory=dict)
    missing: tuple[MissingLibrary, ...] = ()
    """All the libraries that the program lacks, if a missing library is the cause."""
    is_lookup: bool = False
    """Whether the reply passes, but its code looks up the tests' own inputs."""
    run_all: "Callable[[], Jobs[tuple[TestResult, ...]]] | None" = field(
        default=None, compare=False, repr=False
    )
    """Runs the tests that the verdict did not need, and returns the result of every test.

    A judge that stops at the first failure sets it. It is called once the status is final, if at all.
    """

    @property
    def counts(self) -> Progress:
        """Returns how many tests passed. A reply that cheats counts as passing none."""
        passed = sum(result.status is Status.PASSED for result in self.tests)
        skipped = sum(result.is_skipped for result in self.tests)
        counts = self.progress or Progress(passed, len(self.tests) - skipped, skipped)
        return counts._replace(passed=0) if self.is_cheat else counts

    @property
    def is_cheat(self) -> bool:
        """Returns whether the reply has used a trick, on any test."""
        if self.cause and self.cause.kind_for(self.status) is Kind.INVALID_ANSWER:
            return True
        return any(result.status is Status.INVALID_ANSWER for result in self.tests)

    @property
    def can_run_all(self) -> bool:
        return self.run_all is not None and self.status not in (Status.UNGRADED, Status.COMPILE_ERROR)

    @property
    def is_uncounted(self) -> bool:
        """Returns whether running all tests may give other counts."""
        passed, total, _ = self.counts
        return self.can_run_all and (not total or passed + 1 < total)

    @property
    def failed_test(self) -> str:
        """Returns the name of the first test that failed."""
        failed = (result.name for result in self.tests if result.status in FAILED)
        return next(failed, "") if self.status in FAILED else ""

    def blaming(self, blame: Blame) -> "Verdict":
        """Returns the same verdict, with the blame for a failure put on someone else."""
        is_failure = self.status in FAILED
        return replace(self, cause=replace(self.cause, blame=blame)) if self.cause and is_failure else self


Jobs = Generator[Job, Outcome, T]
"""Work that runs nothing itself: it yields each job that it needs, is sent the outcome, and returns a T."""
Grading = Jobs[Verdict]
Checking = Jobs[str | None]
"""The dataset check of a problem.

It returns the flaw, "" if there is none, or None if it cannot tell here.
"""
