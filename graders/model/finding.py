"""What an audit finds out about a problem and its tests."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

FLAKY_FLAW = "its tests are flaky"
"""The flaw of a flaky problem that has no other."""


class FindingKind(StrEnum):
    SURVIVING_MUTANT = "surviving mutant"
    TRIVIAL_PROGRAM = "trivial program"
    FLAKY = "flaky"
    SUSPECT_ANSWER = "suspect answer"
    DUPLICATE = "duplicate"


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a problem."""

    kind: FindingKind
    summary: str
    """What was found, in one line."""
    evidence: str = ""
    """A text that shows it. For a surviving mutant, it is a unified diff."""
    other_id: int | None = None
    """The id in the database of another problem that it concerns, such as the duplicate."""


@dataclass(frozen=True)
class Strength:
    """How many mutants of a right solution a problem's tests have caught."""

    mutants: int
    caught: int
    caught_by_part: Mapping[str, int] = field(default_factory=dict)
    """The same for each named part of the tests, such as EvalPlus's `base` and `plus`."""
