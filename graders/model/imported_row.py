"""A row of a table as its file has it, in the form in which it is stored."""

from typing import NamedTuple

from toolchains.blob import Blob

COLUMN_PREFIX = "column."
"""Starts the filter key of a table's own column, as in `column.source:leetcode`."""


class ImportedRow(NamedTuple):
    """A table's row in its stored form. `graders.files.imported_rows` converts to it and back."""

    cells: str
    """The row as JSON, with null for each value that is kept elsewhere."""
    elsewhere: str
    """The path of each value that is kept elsewhere and where it is, as JSON.

    It is empty if there is none.
    """
    facets: str
    """The short values that filters and pivots see, by their dotted paths, as JSON."""
    rollout: int | None = None
    """The sample's index among the row's replies, if the row has a list of them."""
    rollouts: int | None = None
    """The length of that list."""
    texts: tuple[Blob, ...] = ()
    """The large texts that `elsewhere` names, until they are stored."""

    @property
    def size(self) -> int:
        return len(self.cells) + len(self.elsewhere) + len(self.facets)
