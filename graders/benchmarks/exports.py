"""Defines how a benchmark declares an export, and the data that an export is made from."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from graders.files.atomic import Content
from graders.model.cause import CauseCount
from graders.model.errors import UserError
from graders.model.problem import Problem
from graders.model.sample import Case
from graders.model.score import Scores


@dataclass(frozen=True)
class ExportSource:
    """The selected samples, and where they are to go."""

    path: Path
    selection: str
    """The filter, as it would be typed."""
    cases: Iterable[Case]
    """The samples, ordered by model, variant, group and place in the file. They can be iterated only once."""
    scores: Scores
    problems: Callable[[], Sequence[Problem]]
    """Reads every imported problem of the export's benchmark."""
    causes: Callable[[], Sequence[CauseCount]]
    """Counts what did not pass, the largest cause first."""
    kinds: Callable[[], Sequence[CauseCount]]
    """Counts what did not pass by the kind of its cause."""
    toolchains: Callable[[], Sequence[tuple[str, str, int]]]
    """Counts the verdicts by language and toolchain."""
    notes: list[str] = field(default_factory=list)
    """An export adds here what the user must be told about the result."""

    def note_answers_only(self) -> None:
        """Tells the user that overrides have no part in a file that holds the answers and no verdicts."""
        if any(score.overridden for score in self.scores.overall.values()):
            self.notes.append(
                "It holds the answers alone, so the leaderboard's score will ignore the overrides."
            )

    def require_one(self, key: Literal["model", "variant", "group"]) -> None:
        """Raises UserError if the samples are of several models, variants or groups."""
        values = sorted({getattr(cell, key) for cell in self.scores.cells})
        if len(values) > 1:
            choices = " or ".join(f"{key}:{json.dumps(value, ensure_ascii=False)}" for value in values)
            raise UserError(f"This export holds one {key}. Add to the filter {choices}.")


class WriteExport(Protocol):
    def __call__(self, source: ExportSource) -> Iterable[tuple[Path, Content]]:
        """Yields each file's path with its content. No existing file is replaced until all are written."""


@dataclass(frozen=True)
class Export:
    """One kind of export, which `export NAME` and the app's dialog offer."""

    name: str
    description: str
    default_path: str
    files: WriteExport
    groups: Sequence[str] = ()
    """The groups whose samples it takes, or none if it takes all groups."""
