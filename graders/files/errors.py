"""Defines the errors that say why a file cannot be imported."""

from collections.abc import Mapping, Sequence

from graders.model.errors import UserError


class BadFileError(UserError):
    """Says what is wrong with a file, without naming it."""


class UnclearBenchmarkError(BadFileError):
    """The file fits several benchmarks equally well."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(
            f"is it a file of {' or '.join(names)}? It fits them equally; say it with --benchmark"
        )
        self.names = names


class UnclearColumnsError(BadFileError):
    def __init__(self, message: str, columns: Sequence[str], obvious: Mapping[str, str]) -> None:
        super().__init__(message)
        self.columns, self.obvious = columns, obvious
