"""Defines the details that a build records on a translation and on its verdict."""

from enum import StrEnum

from graders.model.details import Details


class Way(StrEnum):
    """How a translation came about."""

    TRANSLATED = "translated"
    REPAIRED = "repaired"
    ROUNDS = "rounds"
    STRONG = "strong"


class Origin(Details):
    """The signature that a translation was asked for, and the stage of the build that asked."""

    signature: str = ""
    way: Way = Way.TRANSLATED
    round: int = 0
    """The extra round of step 5 that it belongs to, counted from 1, or 0 if it belongs to none."""


class ExtractedFunction(Details):
    function: str = ""
    """The code that was taken from the reply."""
    head: str = ""
    """The program up to the tail with the check. It is set only if the translation passed."""
