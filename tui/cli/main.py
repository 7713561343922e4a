"""The `codeeval-tui` command."""

import atexit
import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from graders.benchmarks import complaints
from tui.cli import (
    building,
    cluster,
    curating,
    data,
    datasets,
    evaluating,
    generating,
    launch,
    libraries,
    machine,
    problems,
    reports,
    runs,
    serving,
    watching,
)
from tui.cli.context import Context

_READING = (
    "results",
    "scores",
    "causes",
    "problems",
    "compare",
    "published",
    "status",
    "imports",
    "export",
    "reproduce",
    "libraries",
)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except KeyboardInterrupt:
            click.echo("\nStopped. What was finished is kept, and the same command does the rest.", err=True)
            raise click.exceptions.Exit(runs.INTERRUPTED) from None
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            from graders.model.text import printable
            from toolchains.errors import ExpectedError

            if isinstance(error, ExpectedError | OSError):
                raise click.ClickException(printable(str(error))) from error
            raise


def _warn_of_plug_ins() -> None:
    for sentence in complaints.every():
        click.echo(f"Warning: {sentence}", err=True)


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "--db",
    type=click.Path(path_type=Path),
    envvar="CODEEVAL_DB",
    metavar="FILE",
    help="The database. By default CODEEVAL_DB, or else one file in your data folder.",
)
@click.version_option(package_name="codeeval-tui")
@click.pass_context
def main(ctx: click.Context, db: Path | None) -> None:
    """Grade the output of code models in a sandbox. Without a command, opens the app."""
    if find_spec("_sqlite3") is None:
        raise click.ClickException(
            "This Python was built without SQLite. Use another, such as conda-forge's."
        )
    # Loading the store's libraries, and taking them apart at the end, is much of a short command's time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    ctx.obj = Context(db)
    ctx.obj.only_reads = ctx.invoked_subcommand in _READING
    ctx.call_on_close(ctx.obj.close)
    ctx.call_on_close(_warn_of_plug_ins)
    if ctx.invoked_subcommand is None:
        launch.open_app(ctx.obj)
    elif ctx.invoked_subcommand in ("grade", "rerun", "regrade", "check"):
        ctx.obj.standby.prepare()  # which does its imports while we do ours


for command in (
    launch.demo,
    data.import_,
    watching.watch,
    data.export,
    datasets.datasets,
    data.compile_test,
    evaluating.evaluate,
    generating.generate,
    generating.repair,
    generating.judge,
    generating.templates,
    building.build,
    runs.grade,
    runs.rerun,
    runs.regrade,
    runs.check,
    runs.status,
    runs.cancel,
    reports.results,
    reports.scores,
    reports.causes,
    problems.problems,
    reports.compare,
    reports.published,
    curating.imports,
    curating.rename,
    curating.delete,
    curating.tag,
    curating.override,
    curating.reproduce,
    cluster.cluster,
    serving.serve,
    libraries.libraries,
    machine.doctor,
    machine.setup,
):
    main.add_command(command)
