"""The database that an import writes to, and the record of each file in it."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from graders.benchmarks.reader_types import ImportOptions
from graders.files.inputs import InputFile
from graders.workspace.importing import repeats
from graders.workspace.importing.report import Taken
from store import sources
from store.database import Database, Session
from store.sources import ImportedFile, SourceKind


@dataclass(frozen=True)
class Destination:
    database: Database
    options: ImportOptions
    paths: Collection[str]
    """The paths of all the import's files."""

    def transaction(self) -> AbstractContextManager[Session]:
        """Begins the transaction of one file. In a preview it can only read."""
        return self.database.read() if self.options.preview else self.database.write()

    def path_of(self, session: Session, file: InputFile, **columns: str) -> str:
        """Returns the path to store a file under. `repeats.path_of` has the rule."""
        if self.options.preview:
            return str(file.location.path)
        return repeats.path_of(session, file.location, file.digest, self.paths, **columns)

    def source(
        self,
        session: Session,
        taken: Taken,
        file: InputFile,
        plain_name: str = "",
        origins: Sequence[str] = (),
    ) -> ImportedFile:
        """Records that a file has been imported."""
        is_replies = taken.kind is SourceKind.REPLIES
        return sources.save(
            session,
            path=taken.path,
            benchmark=taken.benchmark,
            kind=taken.kind,
            model=taken.model if is_replies else "",
            variant=taken.variant if is_replies else "",
            digest=file.digest,
            origins=origins,
            plain_name=plain_name,
        )
