"""The base classes of rules, and the result of checking one."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from graders.model.cause import Cause
from graders.model.kind import Kind
from graders.model.status import Blame, Status
from graders.model.verdict import Jobs
from graders.scorers.rules.code import Code, CodeLine, UnreadableError
from graders.scorers.rules.dead_code import program_of
from toolchains.job import Files

BROKEN_CODE = Cause("broken code hides the rule", Blame.EXTRACTION)
NOT_SHOWN = Cause("reading cannot decide the rule", Blame.EXTRACTION)

Name = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"[^\W_]", max_length=200)]


@dataclass(frozen=True)
class RuleResult:
    """The result of checking a rule, whose status is `passed`, `wrong_answer` or `ungraded`."""

    status: Status
    text: str
    """What was seen, as a clause without a full stop."""
    cause: Cause | None = None
    position: int | None = None
    """The position in the code at which it was seen."""
    line: CodeLine | None = None
    files: Files = ()
    """The compiler's files. If a compiler saw it, these and `line` are set in place of `position`."""


def kept(text: str, position: int | None = None) -> RuleResult:
    return RuleResult(Status.PASSED, text, position=position)


def broken(cause: str, text: str, position: int | None = None, name: str = "") -> RuleResult:
    """Returns a breach. Similar ones share a `cause`, and `name` is the function, type or style at issue."""
    return RuleResult(Status.WRONG_ANSWER, text, Cause(cause, kind=Kind.DISOBEYED, name=name), position)


def undecided(text: str, position: int | None = None, cause: Cause = NOT_SHOWN) -> RuleResult:
    return RuleResult(Status.UNGRADED, text, cause, position)


def unless_hidden(code: Code, word: str, finding: RuleResult) -> RuleResult:
    """Returns a finding that rests on a word's absence, unless broken code or a macro may hide the word."""
    for body in code.captured("macro.body"):
        if word.lower() in body.text.lower():
            return undecided("rules do not read what a macro stands for", body.start)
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
        """A few words on what it asks, such as "calls sorted"."""

    @property
    def demanded_language(self) -> str:
        """The language that the code must be in, or "" if the rule names none."""
        return ""

    @abstractmethod
    def apply(self, code: Code) -> Jobs[RuleResult]: ...


class ReadingRule(Rule):
    """A rule that is decided without running anything."""

    @abstractmethod
    def check(self, code: Code) -> RuleResult: ...

    @property
    def is_about_text(self) -> bool:
        """Whether it applies to all the text, as a style does, and not only to the code that is compiled."""
        return False

    def apply(self, code: Code) -> Jobs[RuleResult]:
        yield from ()
        try:
            return self.check(code) if self.is_about_text else self._check_program(code)
        except UnreadableError as error:
            return undecided(str(error), cause=error.cause)

    def _check_program(self, code: Code) -> RuleResult:
        """Leaves out dead code, and decides only if the parts that may be dead make no difference."""
        at_most, at_least, doubts = program_of(code)
        finding = self.check(at_most)
        if not doubts or finding.status in (Status.UNGRADED, self.check(at_least).status):
            return finding
        place = finding.position or 0
        doubt = next((gap for gap in doubts if gap.removal.start <= place < gap.removal.end), doubts[0])
        return undecided(f"whether the code keeps the rule depends on {doubt.reason}", doubt.removal.start)


class StyleRule(ReadingRule):
    """A rule on how the code is written, which also holds for code that never runs."""

    @property
    def is_about_text(self) -> bool:
        return True


def worst(findings: list[RuleResult]) -> RuleResult:
    """Returns the first result that is broken, or else the first that is undecided, or else the last."""
    for status in (Status.WRONG_ANSWER, Status.UNGRADED):
        for finding in findings:
            if finding.status is status:
                return finding
    return findings[-1]


def best(findings: list[RuleResult]) -> RuleResult:
    """Returns the first result that is kept, or else the first that is undecided, or else the first."""
    order = (Status.PASSED, Status.UNGRADED, Status.WRONG_ANSWER)
    return min(findings, key=lambda finding: order.index(finding.status))
