"""What a benchmark keeps for itself on a problem, a reply or a verdict."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

StoredDetails = Mapping[str, Any]
"""Details as JSON. Only the benchmark that wrote them looks inside, through its `Details` class."""


class Details(BaseModel):
    """The base of a benchmark's own typed fields.

    With `class Limits(Details): seconds: int`, a reader writes `details=Limits(seconds=2).stored()`, and
    grading reads `Limits.of(problem.details).seconds`.
    """

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def of(cls, stored: StoredDetails) -> Self:
        return cls.model_validate(stored)

    def stored(self) -> StoredDetails:
        """Returns the details as JSON data.

        Fields that were not given are left out, so that adding a field changes no stored record.
        """
        return self.model_dump(mode="json", exclude_unset=True)
