"""What a benchmark's readers are given, and what they return."""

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
    """What the user has said about the files."""

    model: str | None = None
    benchmark: str | None = None
    """A reader sees a name here only if it is its own benchmark's."""
    group: str | None = None
    answer_key: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a table: the column that has each role."""
    language: str = ""
    preview: bool = False
    """The files are recognised, and nothing is stored."""
    comparing: Comparing | None = None
    """For a table: how outputs are compared."""
    watched: PurePath | None = None
    """The watched folder in which the files arrive. A table there is taken as if the user had named it."""
    dataset: str = ""
    """The dataset that the replies answer, where several have their ids."""
    files: Path | None = None
    """For a table: the folder of the project that its replies change, unless a row has its own files."""
    test_files: Path | None = None
    virtualenv: str = ""
    """For a table's projects: the folder of the virtual environment in which their tests run."""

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
    """It has marks that only this benchmark's files have: the publisher's columns, ids or layout."""
    POSSIBLE = auto()
    """It could be this benchmark's, as a file whose ids are numbers could be many a benchmark's."""
    FALLBACK = auto()
    """The reader takes files of this form if nobody else does."""


class Claim(NamedTuple):
    """What a reader makes of a file."""

    fit: Fit
    marks: Collection[str] = ("an id", "a reply")
    """What it has found, such as columns."""
    holds_problems: bool = False


class ProblemsOf(Protocol):
    def __call__(self, group: str, language: str = "") -> Sequence[Problem]: ...


@dataclass(frozen=True)
class ImportContext:
    """What is known when a file of replies is read. Its import's problems have been read by then."""

    options: ImportOptions = ImportOptions()
    groups: Groups = ()
    problems: ProblemsOf = lambda group, language="": ()
    """The benchmark's problems in a group, of those that fix this language, or by default none."""


class Remark(str):
    """A note that only says how a file was read. Any other note is shown as a warning."""


@dataclass(frozen=True)
class ProblemFile:
    records: Sequence[Problem]
    notes: Sequence[str] = ()
    """Warnings for the user."""


@dataclass(frozen=True)
class ReplyFile:
    """The replies of one model. The variant sets apart replies to the same problems, as R2 does a round."""

    model: str
    variant: str
    records: Sequence[Reply]
    notes: Sequence[str] = ()
    problems: Sequence[Problem] = ()
    """Those that the file holds too. Each is stored unless another file has brought the same."""
    joint_model: str = ""
    """The model's name without the language, where a harness puts that into it."""


@dataclass(frozen=True)
class SupplementFile:
    what: str
    """What it holds, such as "answer key"."""
    records: Sequence[Supplement]
    notes: Sequence[str] = ()


ReadReplies = ReplyFile | list[ReplyFile] | SupplementFile | None
"""A list is for a file with several models' replies, and None for one that holds none after all."""
