"""Defines what an audit can find out about a problem and its tests."""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from graders.model.cause import FLAWED_PROBLEM
from graders.model.status import Status
from toolchains.job import Ending, Step

FLAKY_FLAW = "its tests are flaky"
"""The flaw that a problem gets if its tests are flaky and it has no other flaw."""
PLAIN_FAILURES = (Status.WRONG_ANSWER, Status.RUNTIME_ERROR, Status.INVALID_ANSWER)
_ENDED_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGPROF, signal.SIGXCPU, signal.SIGTERM)


class FindingKind(StrEnum):
    SURVIVING_MUTANT = "surviving mutant"
    TRIVIAL_PROGRAM = "trivial program"
    UNTESTED_CASE = "untested case"
    FLAKY = "flaky"
    SUSPECT_ANSWER = "suspect answer"
    DUPLICATE = "duplicate"

    @property
    def has_diff(self) -> bool:
        """Whether the evidence of this kind of finding is a unified diff."""
        return self in (FindingKind.SURVIVING_MUTANT, FindingKind.UNTESTED_CASE)


OF_STRENGTH = (FindingKind.SURVIVING_MUTANT, FindingKind.TRIVIAL_PROGRAM, FindingKind.UNTESTED_CASE)
"""The kinds of finding that come from measuring the strength of a problem's tests."""


@dataclass(frozen=True)
class Finding:
    """One reason to doubt a problem."""

    kind: FindingKind
    summary: str
    """What was found, in one line."""
    evidence: str = ""
    """The text that shows it, such as a diff or a program."""
    other_id: int | None = None
    """The id in the database of another problem that it concerns, such as the duplicate."""


@dataclass(frozen=True)
class Strength:
    """How many mutants of a right solution a problem's tests have caught."""

    mutants: int
    caught: int
    caught_by_part: Mapping[str, int] = field(default_factory=dict)
    """How many mutants each named part of the tests caught, such as EvalPlus's `base` and `plus`."""


def is_plain_failure(status: Status, cause_id: str, runs: Sequence[Step]) -> bool:
    """Says whether tests were run and failed, with no limit or busy machine to explain it.

    Only such a failure, beside a pass, shows that tests are flaky.
    """
    was_ended = any(
        run.breached or run.excuse or (run.ending is Ending.SIGNALLED and run.code in _ENDED_FROM_OUTSIDE)
        for run in runs
    )
    return bool(runs) and not was_ended and (status in PLAIN_FAILURES or cause_id == FLAWED_PROBLEM.id)
