"""A benchmark's problems, and what users add to them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graders.model.details import StoredDetails
from graders.model.imported_row import ImportedRow
from graders.model.suite import Suite

TABLES = "custom"
"""The benchmark name given to imported tables that belong to no known benchmark."""

RIVAL_MARK = "@"
"""The sign in a dataset's name before a label that tells it from another dataset with the same ids."""


@dataclass(frozen=True, kw_only=True)
class Problem:
    """One task of a dataset. Two problems are equal if the fields that come from their files are."""

    dataset: str = ""
    """Tells apart the datasets of a benchmark whose groups have the same names."""
    group: str
    """The part of the benchmark that it belongs to. Each group has a score."""
    language: str = ""
    """The problem's language. It is empty unless the dataset fixes it."""
    key: str
    """The publisher's id."""
    level: str = ""
    platform: str = ""
    """The site or contest that it comes from."""
    date: str = ""
    """When it was published, as YYYY-MM-DD."""
    prompt: str
    reference: str = ""
    """The dataset's own answer."""
    suite: Suite | None = None
    details: StoredDetails = field(default_factory=dict)
    row: ImportedRow | None = field(default=None, compare=False)
    """Its row of a table, while it is being imported."""

    id: int = field(default=0, compare=False)
    """Its id in the database. This field and the next are set only once it is stored."""
    benchmark: str = field(default="", compare=False)
    flaw: str = field(default="", compare=False)
    """Why verdicts on it cannot be trusted, if its publisher or the dataset check has found a reason."""


class ProblemOutline(NamedTuple):
    """A stored problem without its texts."""

    id: int
    benchmark: str
    dataset: str
    group: str
    language: str
    key: str
    position: int
    """Its place in its group."""


@dataclass(frozen=True, kw_only=True)
class Supplement:
    """What a user adds to a problem: tests, its answer, or a few-shot example. The problem may come later."""

    groups: tuple[str, ...]
    """The groups that it applies to. In each, it belongs to the problem with this key."""
    key: str
    text: str = ""
    language: str = ""
    suite: Suite | None = None
