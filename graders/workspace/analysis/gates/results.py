"""The results that a gate can give: passed, failed or undecided, with the reason."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

ROUNDING = 1e-12
"""How far a share may miss a limit through floating-point error alone."""


class GateAnswer(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"


class GateResult(NamedTuple):
    answer: GateAnswer
    reason: str
    obstacles: Sequence[str] = ()
    """A sentence on each thing that keeps an undecided gate from passing."""


def undecided(reason: str, obstacles: Sequence[str] = ()) -> GateResult:
    return GateResult(GateAnswer.UNDECIDED, reason, obstacles)
