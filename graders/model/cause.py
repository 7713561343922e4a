"""Why a sample did not pass."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.model.kind import Kind
from graders.model.status import Blame, Status
from toolchains.job import TOO_OLD, Fault


@dataclass(frozen=True)
class Cause:
    """A few words that similar failures share, and who is to blame for such a failure."""

    text: str
    blame: Blame = Blame.MODEL
    kind: Kind | None = None
    """The cause's family. By default it follows from the verdict's status."""
    name: str = ""
    """The import, member, library or other name that the failure is about, if there is one."""
    id: str = ""
    """A stable id by which scores and rules know the cause, so that its text can be reworded.

    It is stored, and never changes. A cause that nothing acts on, such as a compiler's own message, needs
    none.
    """

    def kind_for(self, status: Status) -> Kind:
        """Returns the cause's family, in a verdict with this status."""
        return self.kind or _KIND_OF_STATUS[status]


class MissingLibrary(NamedTuple):
    language: str
    name: str


_KIND_OF_STATUS = {
    Status.COMPILE_ERROR: Kind.OTHER,
    Status.WRONG_ANSWER: Kind.WRONG_ANSWER,
    Status.RUNTIME_ERROR: Kind.CRASH,
    Status.TIMEOUT: Kind.LIMIT,
    Status.MEMORY_LIMIT: Kind.LIMIT,
    Status.OUTPUT_LIMIT: Kind.LIMIT,
    Status.NO_CODE: Kind.NO_CODE,
    Status.INVALID_ANSWER: Kind.INVALID_ANSWER,
    Status.UNGRADED: Kind.UNGRADED,
}

NO_CODE = Cause("no code", id="no_code")
CHECK_FAILED = Cause("check failed", id="check_failed")
TRUNCATED = Cause("truncated reply", kind=Kind.TRUNCATED, id="truncated")
FRAGMENT = Cause("fragment", Blame.EXTRACTION, Kind.FRAGMENT, id="fragment")
UNCLEAR_ANSWER = Cause("unclear which code is the answer", Blame.EXTRACTION, id="unclear_answer")
MISSING_DEPENDENCY = Cause(
    "missing dependency", Blame.DEPENDENCY, Kind.MISSING_LIBRARY, id="missing_dependency"
)
TESTS_LACK_LIBRARY = Cause(
    "tests lack a library", Blame.DEPENDENCY, Kind.MISSING_LIBRARY, id="tests_lack_library"
)
LIBRARY_VERSION = Cause("library version", Blame.DEPENDENCY, Kind.LIBRARY_VERSION, id="library_version")
WITHIN_TOLERANCE = Cause("right to within 1e-6", kind=Kind.CLOSE_NUMBERS, id="within_tolerance")
LENIENT = (FRAGMENT, WITHIN_TOLERANCE)
"""The failures that are only due to strictness, and that count as passes in the lenient score."""
UNUSABLE_TESTS = Cause("unusable tests", Blame.DATASET, Kind.FLAWED_PROBLEM, id="unusable_tests")
NO_PROBLEM = Cause("no problem", Blame.DATASET, id="no_problem")
NO_SCORER = Cause("no such scorer", Blame.DATASET, id="no_scorer")
NO_TESTS = Cause("no tests", Blame.DATASET, id="no_tests")
FLAWED_PROBLEM = Cause("flawed problem", Blame.DATASET, Kind.FLAWED_PROBLEM, id="flawed_problem")
CONTENT_FILTER = Cause("content filter", Blame.MACHINE, id="content_filter")
FAILED_REQUEST = Cause("failed request", Blame.MACHINE, id="failed_request")
UNKNOWN_LANGUAGE = Cause("unknown language", Blame.EXTRACTION, id="unknown_language")
COMPILER_TOO_OLD = Cause("compiler too old", Blame.MACHINE, id="compiler_too_old")
OVERLONG = Cause("reply too long", Blame.MACHINE, id="overlong")
GRADER_ERROR = Cause("grader error", Blame.MACHINE, id="grader_error")
NOT_INSTALLED = Cause("benchmark not installed", Blame.MACHINE, id="not_installed")
UNSUPPORTED_LANGUAGE = Cause("unsupported language", Blame.MACHINE, id="unsupported_language")


def cause_of(fault: Fault) -> Cause:
    """Returns the cause of a verdict that a fault of the machine has left ungraded."""
    return COMPILER_TOO_OLD if fault.cause == TOO_OLD else Cause(fault.cause, Blame.MACHINE)


@dataclass
class CauseCount:
    """A count of the samples that share a cause, a kind or a name. `text` is the thing that they share."""

    text: str
    count: int = 0
    blames: Counter[str] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    models: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)
    names: Counter[str] = field(default_factory=Counter)

    @property
    def kind(self) -> str:
        """Returns the commonest kind.

        One wording can belong to several, such as a missing import and a typo.
        """
        return max(self.kinds, key=self.kinds.__getitem__)

    @property
    def blame(self) -> Blame:
        return Blame(max(self.blames, key=self.blames.__getitem__))

    @property
    def status(self) -> Status:
        return Status(max(self.statuses, key=self.statuses.__getitem__))
