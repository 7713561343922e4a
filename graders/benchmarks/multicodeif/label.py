"""A problem's label, which states its constraint, together with the prompt that the model saw."""

from collections.abc import Sequence

from graders.benchmarks.multicodeif.wording import Wording
from graders.languages import names
from graders.model.status import Status
from graders.model.verdict import Jobs
from graders.scorers.rules.code import Code
from graders.scorers.rules.rule import Rule, RuleResult, undecided


class FlawError(Exception):
    """The problem is flawed: no code can meet its prompt, or its label contradicts the prompt."""


class Label:
    """A problem's `answer`: a language, and then fields that depend on the constraint."""

    def __init__(self, answer: str, prompt: str, later: Sequence["Label"] = ()) -> None:
        """Parses a label. `later` holds the labels of the following levels, up to that of the prompt."""
        language, *self.fields = (field.strip() for field in answer[:2000].split(";"))
        self.language = names.of_label(language) or ""
        self.prompt, self.later = Wording(prompt), tuple(later)
        if not self.language:
            raise FlawError(f"its label starts with {language[:40]!r}, which is no language")

    def require(self, name: str, *, as_stem: bool = False) -> str:
        if not self.prompt.has_name(name, as_stem=as_stem):
            raise FlawError(f"its label wants {name}, which its prompt does not ask for")
        return name


class Unsure(Rule):
    """A rule that the label has but the prompt may not mean.

    Keeping it passes, and breaking it is undecided.
    """

    rule: Rule

    @property
    def title(self) -> str:
        return self.rule.title

    def apply(self, code: Code) -> Jobs[RuleResult]:
        finding = yield from self.rule.apply(code)
        if finding.status is not Status.WRONG_ANSWER:
            return finding
        return undecided(f"{finding.text}; but the prompt may allow that", finding.position)
