"""The `eval` command."""

from typing import TYPE_CHECKING

import click

from tui.cli.context import Context, json_option, sandbox_option
from tui.cli.data import print_report
from tui.cli.reports import print_scores
from tui.cli.runs import FailedRequestsError, follow

if TYPE_CHECKING:
    from graders.workspace.evaluating.run_file import RunFileEntry
    from graders.workspace.evaluating.steps import Imported


@click.command("eval")
@click.argument("file")
@click.option("--model", default="", metavar="NAME", help="The model, in place of a run file's.")
@click.option("--base-url", default="", metavar="URL", help="The server, in place of a run file's.")
@click.option("--show", is_flag=True, help="Only print the run file, such as to copy a built-in one.")
@json_option
@sandbox_option
@click.pass_obj
def evaluate(
    context: Context, file: str, model: str, base_url: str, show: bool, as_json: bool, no_sandbox: bool
) -> None:
    """Get the datasets, generate, grade, and print the scores.

    FILE is a run file, or model-card for the usual suite. With --model and --base-url it may also be a
    benchmark file, a table or a dataset's name. The same command resumes where it stopped.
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
    selections, is_whole = [], True
    for imported in [_bring(context, entry) for entry in entries]:
        started = steps.generate(context.database, imported)
        output.say(f"{imported.entry.title}:", *started.notes)
        try:
            if started.runs:
                follow(context, started.runs)
        except FailedRequestsError as error:
            output.say(f"Error: {error}")
            is_whole = False
        if grading := steps.grade_the_rest(context.database, imported, started):
            follow(context, grading, resumed_by="the same command")
        selections.append(imported.samples(started.model))
    print_scores(context, *selections, as_json=as_json)
    if not is_whole:
        raise click.exceptions.Exit(1)


def _bring(context: Context, entry: "RunFileEntry") -> "Imported":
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
