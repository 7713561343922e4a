"""What an export is made from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session

from graders.analysis.scores import Scores
from graders.errors import UserError
from store.filters import Filter, where
from store.queries import Case


@dataclass(frozen=True)
class Material:
    session: Session
    selection: Filter
    path: Path
    cases: Iterable[Case]
    scores: Scores
    notes: list[str] = field(default_factory=list)
    """What the user must be told about the result."""

    def require_one(self, key: str) -> None:
        values = sorted({getattr(cell, key) for cell in self.scores.cells})
        if len(values) > 1:
            choices = " or ".join(str(where(key, value)) for value in values)
            raise UserError(f"This export holds one {key}. Add to the filter {choices}.")
