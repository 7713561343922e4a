"""What a benchmark's module declares."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graders.importing.files import InputFile
from graders.replies.language import Resolution
from graders.verdict import Grading
from store.queries import Case
from store.records import ProblemRecord, ReplyRecord, SupplementRecord
from store.tables import Problem
from toolchains.job import Job, Outcome

Groups = Sequence[tuple[str, str]]
"""The (dataset, group) pairs that have problems."""
Matcher = Callable[[ReplyRecord], Problem | None]
Checking = Generator[Job, Outcome, str | None]
"""Like Grading, but returns a problem's flaw: empty if it is sound, None if this machine cannot tell."""


@dataclass(frozen=True)
class Setting:
    """What is known when a file of replies is read."""

    groups: Groups
    problems: Callable[[str], Sequence[Problem | ProblemRecord]]
    """Of one group."""
    chosen: bool = False
    """The user has said that the file is this benchmark's."""
    group: str | None = None
    answer_key: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a file of no known format: the column that the user has named for each role."""
    language: str = ""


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


@dataclass(frozen=True)
class SupplementFile:
    """A user's own tests or answer key."""

    what: str
    records: Sequence[SupplementRecord]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prompt:
    """The name of a template, and what it is given beside `question`, `language` and `chat`."""

    template: str
    variables: Mapping[str, object] = field(default_factory=dict)


Asked = Problem | ProblemRecord


def by_id(problems: Sequence[Problem], variant: str) -> Matcher:
    known = {problem.key: problem for problem in problems}
    return lambda reply: known.get(reply.key)


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    """A reader returns None for a file of another shape, and raises BadFileError for a flawed one."""

    name: str
    has_problems: bool = True
    """False where each reply brings its own."""
    read_problems: Callable[[InputFile], ProblemFile | None] = lambda file: None
    read_replies: Callable[[InputFile, Setting], ReplyFile | list[ReplyFile] | SupplementFile | None] = (
        lambda file, setting: None
    )
    language: Callable[[ReplyRecord, Problem | None], Resolution]
    grade: Callable[[Case, str, float | None], Grading]
    """Given the language and the user's time limit."""
    try_code: Callable[[Case, str, str, float | None], Grading]
    """Like `grade`, given also an edited version of the program that it graded."""
    needs_problem: Callable[[ReplyRecord], bool]
    """Whether a verdict depends on the problem in more than its language."""
    matcher: Callable[[Sequence[Problem], str], Matcher] = by_id
    """Given the problems of a group and the replies' variant."""
    group_of: Callable[[str, str, Groups], str] | None = None
    """A reply file's group from its path and variant, where that depends on which problems are known."""
    check: Callable[[Problem, float | None], Checking] | None = None
    prompt: Callable[[Asked, Sequence[Any]], Prompt] | None = None
    """Given all of the benchmark's supplements. The reply's details will say that it is `raw`."""
    any_language: bool = False
    """Its replies choose their language, and so can be tried as another."""
    languages: int = 0
    """How many languages one id stands for the same problem in."""
    level_name: Callable[[str, str], str | None] = lambda group, level: None
    """Names the parts of a group that get a score of their own."""
    test_basis: Callable[[str], str] = lambda group: ""
    """For a group whose samples are scored test by test: which tests those are."""
