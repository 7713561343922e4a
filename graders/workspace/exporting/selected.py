"""The inputs of the general exports, which work for every benchmark."""

from dataclasses import dataclass, field

from graders.benchmarks.exports import ExportSource
from store.database import Session
from store.filters import Filter

TRAINING = ("sft", "dpo")
"""The exports that take `TrainingOptions`."""


@dataclass(frozen=True)
class TrainingOptions:
    best: int = 1
    """The most conversations or pairs that one problem gives."""
    with_reasoning: bool = True


@dataclass(frozen=True, kw_only=True)
class Selected(ExportSource):
    """An export's source, with the means to analyse the samples further."""

    session: Session
    filter: Filter
    options: TrainingOptions = TrainingOptions()
    written: list[str] = field(default_factory=list)
    """An export that does not hold every sample adds here what it does hold, such as "12 pairs"."""
