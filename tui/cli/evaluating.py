"""The `eval` command."""

from typing import TYPE_CHECKING

import click

from tui.cli import completion
from tui.cli.context import Context
from tui.cli.data import print_report
from tui.cli.help import Command
from tui.cli.options import (
    json_option,
    sandbox_option,
)
from tui.cli.reports import print_scores
from tui.cli.runs import FailedRequestsError, follow

if TYPE_CHECKING:
    from graders.workspace.evaluating.run_file import RunFileEntry
    from graders.workspace.evaluating.steps import Imported


@click.command("eval", cls=Command, examples=["eval mbpp --model wren --base-url http://127.0.0.1:8000/v1"])
@click.argument("file", type=click.Path(readable=False), shell_complete=completion.datasets_and_files)
@click.option(
    "--model",
    default="",
    metavar="NAME",
    shell_complete=completion.models,
    help="The model, in place of a run file's.",
)
@click.option("--base-url", default="", metavar="URL", help="The server, in place of a run file's.")
@click.option("--show", is_flag=True, help="Only print the run file.")
@json_option
@sandbox_option
@click.pass_obj
def evaluate(
    context: Context, file: str, model: str, base_url: str, show: bool, as_json: bool, no_sandbox: bool
) -> None:
    """Evaluate a model: get datasets, generate, grade and score.

    FILE is a run file, or model-card for the usual suite. With --model and --base-url, it may be a benchmark
    file, a table or a dataset's name. The same command resumes.
    """
    from graders.workspace.evaluating import run_file, steps
    from graders.workspace.running import control
    from tui.cli import output

    path = run_file.locate(file)
    if show:
        click.echo(run_file.text_of(path), nl=False)
        return
    entries = run_file.read(path, model=model, base_url=base_url, no_sandbox=no_sandbox)
    control.require_a_place(entries[0].grading)
    selections, all_answered = [], True
    for imported in [_get_dataset(context, entry) for entry in entries]:
        started = steps.generate(context.database, imported)
        output.say(f"{imported.entry.title}:", *started.notes)
        try:
            if started.runs:
                follow(context, started.runs)
        except FailedRequestsError as error:
            output.say(f"Error: {error}")
            all_answered = False
        if grading := steps.grade_the_rest(context.database, imported, started):
            follow(context, grading, resumed_by="the same command")
        selections.append(imported.samples(started.model))
    print_scores(context, *selections, as_json=as_json)
    if not all_answered:
        raise click.exceptions.Exit(1)


def _get_dataset(context: Context, entry: "RunFileEntry") -> "Imported":
    from graders.workspace.evaluating import steps
    from graders.workspace.generating import starting
    from tui.cli import output

    with output.progress("Getting") as update:
        imported = steps.bring(context.database, entry, update)
    print_report(imported.report)
    with context.database.read() as session:
        warnings = starting.warnings(session, imported.problems, entry.asking)
    output.say(*(f"Warning: {line}" for line in warnings))
    return imported
