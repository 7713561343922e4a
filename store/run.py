"""A run as a plain value. The module `runs` reads and changes runs, and `queue` holds their work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class RunKind(StrEnum):
    GRADE = "grade"
    RERUN = "rerun"
    REGRADE = "regrade"
    CHECK = "check"
    TRIAL = "trial"
    GENERATE = "generate"
    BUILD = "build"
    JUDGE = "judge"


class RunState(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    CANCELLED = "cancelled"
    DONE = "done"


class ItemKind(StrEnum):
    GENERATE = "generate"
    GRADE = "grade"
    CHECK = "check"


UNFINISHED = (RunState.ACTIVE, RunState.PAUSED)


@dataclass(frozen=True, kw_only=True)
class Run:
    """A piece of queued work, such as grading a selection, with its progress at the time it was read."""

    id: int
    kind: str
    selection: str
    settings: Mapping[str, Any]
    state: str
    total: int
    done: int
    passed: int
    ungraded: int
    """The number of items left ungraded. In a run that asks a model, these are the failed requests."""
    busy_seconds: float
    created_at: float
    finished_at: float | None
    feeder_id: int | None
    """The run whose replies this one grades. This run does not end while that one is active."""
    note: str
    """The reason why the run stopped by itself, or else the last thing that went wrong."""
    prompt_tokens: int
    reply_tokens: int
    boxes: Sequence[Mapping[str, Any]]
    """The last known state of each box, if the run is on a cluster."""
    preparing: str
    """A message that names the toolchains for which its samples are waiting."""
    cut_off: int
    """The number of replies that the token limit cut off, in a run that asks a model."""
    adaptations: Sequence[Mapping[str, str]]
    """The request parameters that the servers have refused, in a run that asks a model."""
    item_seconds: float | None
    """The worker's estimate of the mean time that a remaining item will take."""

    @property
    def asks(self) -> bool:
        """Whether the run's items are requests to a model. Such a run has a process of its own."""
        return self.kind in (RunKind.GENERATE, RunKind.BUILD, RunKind.JUDGE)

    @property
    def gives_verdicts(self) -> bool:
        """Whether it counts verdicts. A run that asks a model for replies counts its requests."""
        return self.kind not in (RunKind.GENERATE, RunKind.BUILD)
