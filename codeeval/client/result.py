"""A verdict, as the caller of a `Grader` gets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any


@dataclass(frozen=True)
class TestOutcome:
    """How a reply did on one test. Only a failed one has its values, and long texts are cut."""

    name: str
    status: str
    """A status such as "passed" or "wrong_answer", or else "skipped" or "not_run"."""
    message: str = ""
    input: str = ""
    expected: str = ""
    actual: str = ""


@dataclass(frozen=True)
class Result:
    """The verdict on one reply. Its words are those of `codeeval-tui results --json`."""

    status: str
    """The status, such as "passed", "wrong_answer" or "timeout". "ungraded" says nothing about the reply."""
    blame: str = ""
    """Whose problem a failure probably is: "model", "extraction", "dependency", "machine" or "dataset"."""
    kind: str = ""
    """The family of the cause, such as "missing import"."""
    cause: str = ""
    name: str = ""
    """The import, member or library that the failure is about."""
    message: str = ""
    tests_passed: int = 0
    """The tests that passed. Without `all_tests`, it may count only those before the first failure."""
    tests_total: int = 0
    language: str = ""
    graded_by: str = ""
    """How deep the verdict goes: "tests", or for a reply without any, "compile" or "syntax"."""
    cpu_seconds: float = 0
    unused_columns: Sequence[str] = ()
    """The sample's columns that look like tests, and were not used."""
    tests_skipped: int = 0
    """The tests that were skipped, which are not counted in `tests_total`."""
    uncounted: bool = False
    """Whether grading ended before every test was counted, which `all_tests` prevents."""
    failed_test: str = ""
    """The name of the first test that failed."""
    tests: Sequence[TestOutcome] = ()

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def graded(self) -> bool:
        return self.status != "ungraded"

    @property
    def partial_credit(self) -> float:
        """The share of the tests that passed. It is 1.0 for a pass, and 0.0 if no test was counted."""
        return 1.0 if self.passed else self.tests_passed / max(1, self.tests_total)

    @classmethod
    def of(cls, verdict: Mapping[str, Any]) -> "Result":
        """Reads the service's verdict, which may have further keys."""
        tests = [TestOutcome(**_known(TestOutcome, test)) for test in verdict.get("tests", ())]
        return replace(cls(**_known(cls, verdict)), tests=tuple(tests))


def _known(kind: type, answer: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: answer[field.name] for field in fields(kind) if field.name in answer}
