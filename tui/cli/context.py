"""The database that a command works on."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.workspace.gc_tuning import collect_less_often

if TYPE_CHECKING:
    from graders.workspace.running.standby import Standby
    from store.database import Database

INTERRUPTED = 130


class Context:
    """Opens the database when a command first needs it, and closes it at the end."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.default_name = "codeeval.db"
        self.only_reads = False
        """Whether the command must create no database. An empty one then stands in for a missing one."""
        self.scorer = ""
        """The scorer through which the command sees the database, if it is not the main one."""
        self._stand_in: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def database(self) -> "Database":
        if not self.scorer:
            return self._opened
        from graders.workspace import scoring

        return scoring.through(self._opened, self.scorer)

    @cached_property
    def _opened(self) -> "Database":
        from store.database import Database

        collect_less_often()
        if self.only_reads and not self.file.expanduser().exists():
            self._stand_in = tempfile.TemporaryDirectory()
            empty = Database(Path(self._stand_in.name, "empty.db"))
            click.echo(f"Warning: there is no database at {self.file}.", err=True)
            return empty
        return Database(self.file)

    @cached_property
    def standby(self) -> "Standby":
        from graders.workspace.running.standby import Standby

        return Standby(self.file)

    @property
    def file(self) -> Path:
        from toolchains import folders

        return self.path or folders.data_folder() / self.default_name

    def close(self) -> None:
        if "standby" in vars(self):
            self.standby.dismiss()
        if "_opened" in vars(self):
            self._opened.close()
        if self._stand_in:
            self._stand_in.cleanup()
