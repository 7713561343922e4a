"""What every rule is, and what checking one gives."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.verdict import Jobs
from graders.scorers.rules.code import Code, CodeLine, UnreadableError
from toolchains.job import Files

BROKEN_CODE = Cause("broken code hides the rule", Blame.EXTRACTION)
NOT_SHOWN = Cause("reading cannot decide the rule", Blame.EXTRACTION)

Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"[^\W_]", max_length=200)]


@dataclass(frozen=True)
class RuleResult:
    """Whether some code keeps a rule: `passed`, `wrong_answer` or `ungraded`."""

    status: Status
    text: str
    """What was seen, as a clause without a full stop."""
    cause: Cause | None = None
    position: int | None = None
    """Where in the code it was seen."""
    line: CodeLine | None = None
    files: Files = ()
    """These two are set in place of `position` if a compiler saw it, since that is given other files."""


def kept(text: str, position: int | None = None) -> RuleResult:
    return RuleResult(Status.PASSED, text, position=position)


def broken(cause: str, text: str, position: int | None = None, name: str = "") -> RuleResult:
    """`cause` is shared by like failures, and `name` is the function, type or style in question."""
    return RuleResult(Status.WRONG_ANSWER, text, Cause(cause, kind=Kind.DISOBEYED, name=name), position)


def undecided(text: str, position: int | None = None, cause: Cause = NOT_SHOWN) -> RuleResult:
    return RuleResult(Status.UNGRADED, text, cause, position)


def unless_hidden(code: Code, word: str, finding: RuleResult) -> RuleResult:
    """A finding that rests on something not being there, which broken code that has the word cannot show."""
    if not code.may_hide(word):
        return finding
    error = next((node.start for node in code.tree.nodes if node.is_error), None)
    return undecided("the parser cannot read this part of the code", error, BROKEN_CODE)


class Rule(BaseModel):
    """Something that code must do. Its fields are the keys of a table in a benchmark file."""

    model_config = ConfigDict(frozen=True, extra="forbid", validate_by_name=True)

    @property
    @abstractmethod
    def title(self) -> str:
        """What it asks, such as "calls sorted"."""

    @property
    def demanded_language(self) -> str:
        """The language that the code must be in, if it says."""
        return ""

    @abstractmethod
    def apply(self, code: Code) -> Jobs[RuleResult]: ...


class ReadingRule(Rule):
    """A rule that is decided without running anything."""

    @abstractmethod
    def check(self, code: Code) -> RuleResult: ...

    def apply(self, code: Code) -> Jobs[RuleResult]:
        yield from ()
        try:
            return self.check(code)
        except UnreadableError as error:
            return undecided(str(error), cause=error.cause)


def worst(findings: list[RuleResult]) -> RuleResult:
    """The first that is broken, or else the first that is undecided, or else the last."""
    for status in (Status.WRONG_ANSWER, Status.UNGRADED):
        for finding in findings:
            if finding.status is status:
                return finding
    return findings[-1]


def best(findings: list[RuleResult]) -> RuleResult:
    """The first that is kept, or else the first that is undecided, or else the first."""
    order = (Status.PASSED, Status.UNGRADED, Status.WRONG_ANSWER)
    return min(findings, key=lambda finding: order.index(finding.status))
