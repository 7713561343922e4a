"""What the commands share: the database, and the options that several of them take."""

import os
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from graders.engine.settings import MAX_JOBS, MAX_SECONDS
from graders.workspace.gc_tuning import collect_less_often

if TYPE_CHECKING:
    from graders.workspace.running.standby import Standby
    from store.database import Database
    from store.filters import Filter

F = TypeVar("F", bound=Callable[..., Any])
INTERRUPTED = 130
NUMBER = click.IntRange(1, 2**62)


class Context:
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
        if self.only_reads and not self._file().expanduser().exists():
            self._stand_in = tempfile.TemporaryDirectory()
            empty = Database(Path(self._stand_in.name, "empty.db"))
            click.echo(f"Warning: there is no database at {self._file()}.", err=True)
            return empty
        return Database(self._file())

    @cached_property
    def standby(self) -> "Standby":
        from graders.workspace.running.standby import Standby

        return Standby(self._file())

    def _file(self) -> Path:
        from toolchains import folders

        return self.path or folders.data_folder() / self.default_name

    def close(self) -> None:
        if "standby" in vars(self):
            self.standby.dismiss()
        if "_opened" in vars(self):
            self._opened.close()
        if self._stand_in:
            self._stand_in.cleanup()


def _parse_filter(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> "Filter":
    from graders.model.text import printable
    from graders.workspace import selection
    from store.filter_keys import FilterError

    try:
        return selection.parse(" ".join(texts))
    except FilterError as error:
        raise click.BadParameter(printable(str(error))) from error


def _take_scorer(ctx: click.Context, parameter: click.Parameter, name: str) -> None:
    ctx.obj.scorer = name.strip().lower()


def _parse_seconds(ctx: click.Context, parameter: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise click.BadParameter(f"must be above 0 and at most {MAX_SECONDS}")
    return seconds


def _absolute(ctx: click.Context, parameter: click.Parameter, folder: str) -> str:
    """Makes a folder's path absolute, since the worker may have been started in another directory."""
    return folder and os.path.abspath(os.path.expanduser(folder))  # noqa: PTH100, PTH111


tls_option = click.option(
    "--tls",
    default="",
    metavar="DIR",
    callback=_absolute,
    help="The cluster's certificates, from `cluster init`.",
)
where_option = click.option(
    "--where",
    "selection",
    metavar="FILTER",
    multiple=True,
    callback=_parse_filter,
    help="Only these samples, e.g. 'model:gpt-4o lang:rust,go status:failed'.",
)
scorer_option = click.option(
    "--scorer",
    default="",
    metavar="NAME",
    expose_value=False,
    callback=_take_scorer,
    help="Take this scorer's verdicts, such as constraint, in place of the main ones.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
all_tests_option = click.option(
    "--all-tests", is_flag=True, help="Run the tests after a failure too, and count them for partial credit."
)
sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run model code unconfined. Attempts record it."
)


def settings_options(command: F) -> F:
    """Adds to a command the options that say where and how its jobs run."""
    for option in (
        tls_option,
        click.option(
            "--cluster", default="", metavar="ADDRESS", help="Run the jobs on this scheduler's boxes."
        ),
        sandbox_option,
        click.option(
            "--cold", is_flag=True, help="Start a fresh compiler for every program, and reuse nothing."
        ),
        click.option("--no-cache", is_flag=True, help="Do not reuse the outcomes of identical programs."),
        click.option(
            "--timeout",
            type=float,
            metavar="S",
            callback=_parse_seconds,
            help="CPU seconds per program, start-up aside. By default 10.",
        ),
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(1, MAX_JOBS),
            metavar="N",
            help="Jobs at once. By default one per allowed core.",
        ),
    ):
        command = option(command)
    return command
