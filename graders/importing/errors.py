"""Why a file cannot be imported."""

from collections.abc import Mapping, Sequence

from graders.errors import UserError


class BadFileError(UserError):
    """Says what is wrong with a file, without naming it."""


class UnclearColumnsError(BadFileError):
    def __init__(self, message: str, columns: Sequence[str], obvious: Mapping[str, str]) -> None:
        super().__init__(message)
        self.columns, self.obvious = columns, obvious
