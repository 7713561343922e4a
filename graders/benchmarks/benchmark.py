"""What a benchmark's module provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from graders.importing.files import InputFile
from graders.replies.language import Resolution
from graders.verdict import Grading
from store.queries import Case
from store.records import ProblemRecord, ReplyRecord
from store.tables import Problem

Groups = Sequence[tuple[str, str]]
"""The (dataset, group) pairs that have problems."""


@dataclass(frozen=True)
class ProblemFile:
    records: Sequence[ProblemRecord]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReplyFile:
    model: str
    variant: str
    records: Sequence[ReplyRecord]
    notes: tuple[str, ...] = ()


class Benchmark(Protocol):
    NAME: str

    def read(self, file: InputFile, groups: Groups) -> ProblemFile | ReplyFile | None:
        """None for a file of another shape. Raises BadFileError for a flawed file of its own."""

    def group_of(self, path: str, variant: str, groups: Groups) -> str | None:
        """A reply file's group, where it depends on which problems are known."""

    def matcher(self, problems: Sequence[Problem], variant: str) -> Callable[[ReplyRecord], Problem | None]:
        """Pairs replies with the problems of their group."""

    def language(self, reply: ReplyRecord, problem: Problem | None) -> Resolution: ...

    def grade(self, case: Case, language: str, seconds: float | None) -> Grading: ...
