"""The `codeeval-tui` command."""

import atexit
import gc
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from click.shell_completion import add_completion_class

from graders.benchmarks import complaints
from toolchains import on_demand
from tui.cli import completion
from tui.cli.context import INTERRUPTED, Context
from tui.cli.help import Group

SECTIONS = {
    "Everyday commands": {
        "demo": "launch:demo",
        "import": "data:import_",
        "grade": "runs:grade",
        "scores": "reports:scores",
        "causes": "reports:causes",
        "results": "reports:results",
        "compare": "reports:compare",
        "export": "data:export",
    },
    "Asking a model": {
        "eval": "evaluating:evaluate",
        "generate": "generating:generate",
        "repair": "generating:repair",
        "judge": "generating:judge",
        "templates": "generating:templates",
    },
    "Triage": {
        "rerun": "runs:rerun",
        "tag": "curating:tag",
        "override": "curating:override",
        "reproduce": "curating:reproduce",
        "published": "reports:published",
    },
    "Following runs": {
        "status": "runs:status",
        "cancel": "runs:cancel",
        "watch": "watching:watch",
        "regrade": "runs:regrade",
    },
    "Datasets and benchmarks": {
        "datasets": "datasets:datasets",
        "problems": "problems:problems",
        "check": "runs:check",
        "build": "building:build",
        "compile-test": "data:compile_test",
    },
    "Managing the database": {
        "imports": "curating:imports",
        "rename": "curating:rename",
        "delete": "curating:delete",
    },
    "Setting up and serving": {
        "doctor": "machine:doctor",
        "setup": "machine:setup",
        "libraries": "libraries:libraries",
        "serve": "serving:serve",
        "cluster": "cluster:cluster",
    },
}
"""The commands under the headings of `--help`, each with its place in `tui.cli`."""
_PLACES = {name: place for section in SECTIONS.values() for name, place in section.items()}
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


class Commands(Group):
    """The top command. It lists the others in sections, and turns expected errors into messages."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].short_help or "") for name in names]
                )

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


add_completion_class(completion.Bash)


@click.group(
    cls=Commands,
    commands=on_demand.imported("tui.cli", _PLACES),
    examples=["import replies.jsonl", "grade", "scores"],
    epilog="`codeeval-tui COMMAND --help` explains a command, with an example.",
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
    """Grade the output of code models in a sandbox. Without a command, it opens the app."""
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
