"""Reads a rule from a table, and has the rules that combine others."""

from dataclasses import replace
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from graders.model.status import Status
from graders.model.verdict import Jobs
from graders.scorers.rules.code import Code
from graders.scorers.rules.comments import Comments
from graders.scorers.rules.formatting import Braces, CommaSpaces, Indent, OperatorSpaces
from graders.scorers.rules.language import WrittenIn
from graders.scorers.rules.naming import NamingRule
from graders.scorers.rules.rule import Rule, RuleResult, best, broken, kept, worst
from graders.scorers.rules.signatures import Returns, Takes
from graders.scorers.rules.structures import UsesType
from graders.scorers.rules.usage import Calls, Defines, Imports, Uses


class Not(Rule):
    """The code must not do what another rule asks."""

    forbidden: "AnyRule" = Field(alias="not")

    @property
    def title(self) -> str:
        return f"not: {self.forbidden.title}"

    def apply(self, code: Code) -> Jobs[RuleResult]:
        finding = yield from self.forbidden.apply(code)
        if finding.status is Status.PASSED:
            text = f"{finding.text}, which is forbidden"
            return broken("does what is forbidden", text, finding.position, self.forbidden.title)
        return kept(finding.text) if finding.status is Status.WRONG_ANSWER else finding


class AllOf(Rule):
    """Several rules that count as one."""

    all: "tuple[AnyRule, ...]" = Field(min_length=1)

    @property
    def title(self) -> str:
        return "; ".join(dict.fromkeys(rule.title for rule in self.all))

    @property
    def demanded_language(self) -> str:
        return next(filter(None, (rule.demanded_language for rule in self.all)), "")

    def apply(self, code: Code) -> Jobs[RuleResult]:
        return worst((yield from _findings(self.all, code)))


class AnyOf(Rule):
    """One of several rules is enough."""

    any: "tuple[AnyRule, ...]" = Field(min_length=1)

    @property
    def title(self) -> str:
        return " or ".join(rule.title for rule in self.any)

    def apply(self, code: Code) -> Jobs[RuleResult]:
        findings = yield from _findings(self.any, code)
        finding = best(findings)
        if finding.status is Status.WRONG_ANSWER:
            return replace(finding, text=", and ".join(dict.fromkeys(result.text for result in findings)))
        return finding


def _findings(rules: "tuple[AnyRule, ...]", code: Code) -> Jobs[list[RuleResult]]:
    findings = []
    for rule in rules:
        findings.append((yield from rule.apply(code)))
    return findings


KEYS = (
    *("calls", "defines", "imports", "uses", "uses_type", "takes", "returns", "braces", "indent"),
    *("operator_spaces", "comma_spaces", "comments", "naming", "language", "not", "all", "any"),
)
"""The keys by which a table says which rule it is."""


def _key_of(rule: object) -> str | None:
    keys = type(rule).model_fields if isinstance(rule, Rule) else rule if isinstance(rule, dict) else {}
    return "not" if "forbidden" in keys else next((key for key in KEYS if key in keys), None)


AnyRule = Annotated[
    Annotated[Calls, Tag("calls")]
    | Annotated[Defines, Tag("defines")]
    | Annotated[Imports, Tag("imports")]
    | Annotated[Uses, Tag("uses")]
    | Annotated[UsesType, Tag("uses_type")]
    | Annotated[Takes, Tag("takes")]
    | Annotated[Returns, Tag("returns")]
    | Annotated[Braces, Tag("braces")]
    | Annotated[Indent, Tag("indent")]
    | Annotated[OperatorSpaces, Tag("operator_spaces")]
    | Annotated[CommaSpaces, Tag("comma_spaces")]
    | Annotated[Comments, Tag("comments")]
    | Annotated[NamingRule, Tag("naming")]
    | Annotated[WrittenIn, Tag("language")]
    | Annotated[Not, Tag("not")]
    | Annotated[AllOf, Tag("all")]
    | Annotated[AnyOf, Tag("any")],
    Discriminator(
        _key_of,
        custom_error_type="unknown_rule",
        custom_error_message=f"a rule needs one of the keys {', '.join(KEYS)}",
    ),
]
"""The type of a pydantic field that holds a rule, such as `{"calls": "sorted"}`."""

for _made_of_others in (Not, AllOf, AnyOf):
    _made_of_others.model_rebuild()
