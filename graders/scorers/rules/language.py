"""The rule that code is written in a language, and is valid in one version of it."""

from typing import Annotated

from pydantic import StringConstraints, field_validator

from graders.judges import compilation
from graders.languages import names, signs
from graders.languages.profiles import parse
from graders.model.cause import UNSUPPORTED_LANGUAGE
from graders.model.status import Status
from graders.model.verdict import Jobs
from graders.scorers.rules import releases
from graders.scorers.rules.code import Code
from graders.scorers.rules.rule import Name, Rule, RuleResult, broken, kept, undecided
from toolchains import languages


class WrittenIn(Rule):
    """The code is in a language. With a version, it must also compile as that."""

    language: Name
    version: Annotated[str, StringConstraints(pattern=r"^\d{1,4}(\.\d{1,3}){0,2}$")] | None = None

    @field_validator("language")
    @classmethod
    def _is_a_language(cls, word: str) -> str:
        if name := names.canonical(word):
            return name
        raise ValueError(f"{word} is no language that we know")

    @property
    def title(self) -> str:
        return f"written in {names.title(self.language)} {self.version or ''}".strip()

    @property
    def demanded_language(self) -> str:
        return self.language

    def apply(self, code: Code) -> Jobs[RuleResult]:
        if code.language != self.language:
            return in_another_language(code.language, self.language)
        finding = yield from _language(code)
        if self.version is None or finding.status is Status.WRONG_ANSWER:
            return finding
        return (yield from releases.check(code, self.version))


def in_another_language(actual: str, wanted: str) -> RuleResult:
    text = f"the code is {names.title(actual)}, not {names.title(wanted)}"
    return broken("wrong language", text, name=actual)


def _language(code: Code) -> Jobs[RuleResult]:
    """Checks the language. A fence's tag is not enough: the code must show the language, or compile."""
    title, submission = names.title(code.language), code.submission
    if code.language not in languages.BY_NAME:
        return undecided(f"{title} is not supported", cause=UNSUPPORTED_LANGUAGE)
    rival = signs.instead_of(code.language, code.source.masked)
    is_other = rival is not None and parse(code.text, rival).parses
    if code.language in signs.shown_by(code.text) or (code.source.parses and not is_other):
        return kept(f"the code is {title}")
    verdict = yield from compilation.grade(
        submission.reply.text, code.language, submission.seconds, submission.prompt
    )
    if verdict.status is Status.PASSED:
        return kept(f"the code compiles as {title}")
    if rival and is_other and verdict.status is Status.COMPILE_ERROR and not code.source.parses:
        return in_another_language(rival, code.language)
    if all(block.language == code.language for block in code.blocks):
        return kept(f"the code is tagged as {title}, and is in no other language")
    return undecided(f"the code has no tag, and does not compile as {title}")
