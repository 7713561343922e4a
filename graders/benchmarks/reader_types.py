"""Defines what a benchmark's readers are given, and what they return."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol

from graders.benchmarks.comparing import Comparing
from graders.files.errors import BadFileError
from graders.model.problem import Problem, Supplement
from graders.model.reply import Reply

Groups = Sequence[tuple[str, str]]
"""The (dataset, group) pairs that have problems."""


@dataclass(frozen=True)
class ImportOptions:
    """The options that the user has given for an import."""

    model: str | None = None
    benchmark: str | None = None
    """The benchmark that the user has named. A reader sees the name only if it is its own benchmark's."""
    group: str | None = None
    answer_key: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column that has each role, in a table."""
    language: str = ""
    preview: bool = False
    """Whether the files are only recognised, with nothing stored."""
    comparing: Comparing | None = None
    """How the outputs of a table's tests are compared."""
    watched: PurePath | None = None
    """The watched folder in which the files arrive. A table there is taken as if the user had named it."""
    dataset: str = ""
    """The dataset that the replies answer, where several have their ids."""
    files: Path | None = None
    """The folder of the project that a table's replies change, unless a row has its own files."""
    test_files: Path | None = None
    virtualenv: str = ""
    """The folder of the virtual environment in which the tests of a table's projects run."""

    @property
    def are_for_a_table(self) -> bool:
        return any(
            (self.columns, self.language, self.comparing, self.files, self.test_files, self.virtualenv)
        )

    @property
    def named_columns(self) -> list[str]:
        """Returns the columns that the user has named for any role. Those of the tests may be several."""
        return [*self.columns.values(), *self.columns.get("tests", "").split(",")]

    def group_among(self, groups: Sequence[str], benchmark: str) -> str:
        """Returns the user's group in lower case, or nothing. One that the benchmark lacks is refused."""
        chosen = (self.group or "").lower()
        if chosen and chosen not in groups:
            raise BadFileError(f"{benchmark}'s groups are {', '.join(groups[:-1])} and {groups[-1]}")
        return chosen


class Fit(Enum):
    """How well a file fits a reader."""

    SURE = auto()
    """The file has marks that only this benchmark's files have: the publisher's columns, ids or layout."""
    POSSIBLE = auto()
    """The file could be this benchmark's or another's, like a file whose ids are plain numbers."""
    FALLBACK = auto()
    """The reader takes files of this form if nobody else does."""


class Claim(NamedTuple):
    """A reader's claim that a file is its own, with how well the file fits."""

    fit: Fit
    marks: Collection[str] = ("an id", "a reply")
    """The marks that the reader found in the file, such as its columns."""
    holds_problems: bool = False


class ProblemsOf(Protocol):
    def __call__(self, group: str, language: str = "") -> Sequence[Problem]: ...


@dataclass(frozen=True)
class ImportContext:
    """The context in which a file of replies is read. The import's problem files have been read by then."""

    options: ImportOptions = ImportOptions()
    groups: Groups = ()
    problems: ProblemsOf = lambda group, language="": ()
    """Returns the benchmark's problems in a group that fix a language, or by default those that fix none."""


class Remark(str):
    """A note that only says how a file was read. Any other note is shown as a warning."""


@dataclass(frozen=True)
class ProblemFile:
    records: Sequence[Problem]
    notes: Sequence[str] = ()
    """Warnings for the user."""


@dataclass(frozen=True)
class ReplyFile:
    """The replies of one model. A variant, such as the round R2, sets apart replies to the same problems."""

    model: str
    variant: str
    records: Sequence[Reply]
    notes: Sequence[str] = ()
    problems: Sequence[Problem] = ()
    """The problems that the file also holds. Each is stored unless another file has brought the same one."""
    joint_model: str = ""
    """The model's name without the language, where a harness puts that into it."""


@dataclass(frozen=True)
class SupplementFile:
    what: str
    """A description of what the file holds, such as "answer key"."""
    records: Sequence[Supplement]
    notes: Sequence[str] = ()


ReadReplies = ReplyFile | list[ReplyFile] | SupplementFile | None
"""What reading a file of replies returns.

It is a list if the file has several models' replies, and None if it turns out to hold none.
"""
