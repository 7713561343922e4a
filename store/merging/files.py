"""A database's files of replies, with the fields of their samples that a merge needs to match them."""

import re
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from store import sources
from store.database import Session
from store.sources import RECORDED, ImportedFile, SourceKind

_SUFFIXES = re.compile(r"(?i)\.\w+(?:\.(?:gz|bz2|xz|zstd?))?$")


class FileSample(NamedTuple):
    """A sample of a file. It is live, or else superseded by a later import."""

    id: int
    group: str
    language: str
    key: str
    has_id: bool
    position: int
    n: int
    digest: str
    superseded: bool
    published: bool | None
    problem_id: int | None
    dataset: str
    birth: str | None
    """The time and host of its first attempt.

    These identify a generated or recorded reply, which has no file.
    """
    tests: str | None
    """The digest of its problem's tests, if the problem came from an imported dataset."""
    tests_uid: str | None
    """The uid of that dataset's file."""

    @property
    def place(self) -> tuple[str, str, str]:
        return self.group, self.language, self.key

    @property
    def content(self) -> tuple[str, str]:
        return self.digest, self.key if self.has_id else ""


@dataclass(eq=False)
class File:
    """One imported file of replies. Its samples are read when they are first needed."""

    session: Session
    source: ImportedFile
    stem: str
    """Its name without suffixes and timestamp."""
    timestamp: str
    """The timestamp in its name.

    It is set only for benchmarks in which a newer file replaces an older one.
    """

    @property
    def names(self) -> set[str]:
        """Every name that its model has had, before and after renames."""
        return {self.source.model, self.source.first_name, self.source.plain_name} - {""}

    @property
    def is_on_disk(self) -> bool:
        """Whether the replies came from a real file. Recorded, generated and built replies did not."""
        return bool(self.source.digest)

    @property
    def is_recording(self) -> bool:
        return self.source.first_path == RECORDED

    @property
    def is_export(self) -> bool:
        return bool(self.source.origins)

    @cached_property
    def rows(self) -> list[FileSample]:
        """Its samples: the live ones in the file's order, and then the superseded."""
        birth = (
            "(SELECT created_at || host FROM main.attempt WHERE sample_id = sample.id ORDER BY id LIMIT 1)"
        )
        rows = self.session.driver.execute(
            f"""SELECT sample.id, sample."group", fixed_language, sample."key", has_id, position, n,
                sample.digest, superseded, published, problem_id, sample.dataset,
                {"NULL" if self.is_on_disk else birth},
                CASE WHEN declarer.id THEN problem.suite END, declarer.uid
            FROM main.sample LEFT JOIN main.problem ON problem.id = problem_id
            LEFT JOIN main.source declarer
                ON declarer.id = problem.source_id AND declarer.kind = '{SourceKind.PROBLEMS}'
            WHERE sample.source_id = ? ORDER BY superseded, position, sample.id""",
            [self.source.id],
        )
        # Most texts repeat, and a copy for each row would double the memory.
        return [FileSample._make(sys.intern(v) if type(v) is str else v for v in row) for row in rows]

    @cached_property
    def live(self) -> list[FileSample]:
        return [row for row in self.rows if not row.superseded]

    @cached_property
    def has_verdicts(self) -> bool:
        """Whether any of its replies has a published verdict from another harness."""
        return any(row.published is not None for row in self.rows)

    def texts(self) -> dict[int, str]:
        """Reads its replies, by the ids of their samples."""
        sql = "SELECT id, text FROM main.sample JOIN main.reply ON sample_id = id WHERE source_id = ?"
        return {number: text.strip() for number, text in self.session.driver.execute(sql, [self.source.id])}

    def is_within(self, other: "File") -> bool:
        """Whether the other file has, or has had, every reply that this one has now."""
        # An upgrade may have taken ids such as 1, 2, 3 for the rows' numbers.
        by_id = all(row.has_id for file in (self, other) for row in file.rows)
        replies, other_replies = (
            Counter((row.digest, row.key if by_id else "") for row in rows)
            for rows in (self.live, other.rows)
        )
        return replies <= other_replies


def of_replies(session: Session, timestamps: Mapping[str, str]) -> list[File]:
    """Lists the files of replies. `timestamps` has the pattern of each benchmark whose files have one."""
    files = []
    for source in sources.matching(session, kind=SourceKind.REPLIES):
        stem = _SUFFIXES.sub("", PurePosixPath(source.first_path).name)
        pattern = timestamps.get(source.benchmark)
        stamp = match[0] if pattern and (match := re.search(pattern, stem)) else ""
        files.append(File(session, source, stem.removesuffix(stamp), stamp))
    return files
