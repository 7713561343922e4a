"""The ways in which a reply can be graded, such as by parsing it, compiling it or running tests."""

from collections.abc import Iterable
from enum import StrEnum

from toolchains import languages


class GradedBy(StrEnum):
    """What a reply has to get through in order to pass."""

    SYNTAX = "syntax"
    """Its code is parsed, and no name or type is looked up."""
    COMPILE = "compile"
    TESTS = "tests"
    KEY = "key"
    """The reply is compared with an answer key, and nothing runs."""
    RULE = "rule"
    """A scorer reads its code."""
    JUDGE = "judge"
    """A judge model is asked about the reply."""
    MIXED = "mixed"
    """A score whose samples are graded in several ways. No single sample has this value."""

    @classmethod
    def compiling(cls, language_name: str) -> "GradedBy":
        """Returns what compile grading amounts to in a language."""
        language = languages.BY_NAME.get(language_name)
        return cls.SYNTAX if language and language.syntax_only else cls.COMPILE

    @classmethod
    def common_to(cls, ways: Iterable[str]) -> "GradedBy":
        """Returns the way that all of these share, or else MIXED."""
        distinct = set(ways)
        return cls(distinct.pop()) if len(distinct) == 1 else cls.MIXED
