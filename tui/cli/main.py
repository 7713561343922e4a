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
from toolchains import on_demand
from tui.cli.context import INTERRUPTED, Context

_COMMANDS = {
    "demo": "launch:demo",
    "import": "data:import_",
    "watch": "watching:watch",
    "export": "data:export",
    "datasets": "datasets:datasets",
    "compile-test": "data:compile_test",
    "eval": "evaluating:evaluate",
    "generate": "generating:generate",
    "repair": "generating:repair",
    "judge": "generating:judge",
    "templates": "generating:templates",
    "build": "building:build",
    "grade": "runs:grade",
    "rerun": "runs:rerun",
    "regrade": "runs:regrade",
    "check": "runs:check",
    "status": "runs:status",
    "cancel": "runs:cancel",
    "results": "reports:results",
    "scores": "reports:scores",
    "causes": "reports:causes",
    "problems": "problems:problems",
    "compare": "reports:compare",
    "published": "reports:published",
    "imports": "curating:imports",
    "rename": "curating:rename",
    "delete": "curating:delete",
    "tag": "curating:tag",
    "override": "curating:override",
    "reproduce": "curating:reproduce",
    "cluster": "cluster:cluster",
    "serve": "serving:serve",
    "libraries": "libraries:libraries",
    "doctor": "machine:doctor",
    "setup": "machine:setup",
}
"""Where each command is in `tui.cli`."""
_GRADING = ("grade", "rerun", "regrade", "check")
_SERVING = ("serve", "cluster")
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
            raise click.exceptions.Exit(INTERRUPTED) from None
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
    cls=Commands,
    commands=on_demand.imported("tui.cli", _COMMANDS),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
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
    # So nothing is collected until the database is open, except by a server, which may open none.
    gc.set_threshold(50_000 if ctx.invoked_subcommand in _SERVING else 500_000)
    atexit.register(gc.freeze)
    ctx.obj = Context(db)
    ctx.obj.only_reads = ctx.invoked_subcommand in _READING
    if ctx.invoked_subcommand in _GRADING:
        ctx.obj.standby.prepare(may_fork=True)
    ctx.call_on_close(ctx.obj.close)
    ctx.call_on_close(_warn_of_plug_ins)
    if ctx.invoked_subcommand is None:
        from tui.cli import launch

        launch.open_app(ctx.obj)
