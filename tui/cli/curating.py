"""The commands `imports`, `rename`, `delete`, `tag`, `override` and `reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.model.status import VERDICTS, Blame, Status
from tui.cli import completion
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    NUMBER,
    json_option,
    scorer_option,
    where_option,
    yes_option,
)

if TYPE_CHECKING:
    from store.filters import Filter


@click.command(cls=Command, examples=["imports"])
@json_option
@click.pass_obj
def imports(context: Context, as_json: bool) -> None:
    """List the imports, each with its number."""
    from graders.workspace.importing import inventory
    from tui.cli import output

    with context.database.read() as session:
        batches = inventory.listed(session)
    columns = ("benchmark", "kind", "variant", "model")
    rows = [
        {"import": batch.first.id, **{name: getattr(batch.first, name) for name in columns}}
        | {"count": batch.count, "files": len(batch.files), "path": batch.path}
        for batch in batches
    ]
    output.records(rows, as_json=as_json, otherwise="Nothing has been imported.")


@click.command(cls=Command, examples=["rename checkpoint-500 wren"])
@click.argument("old", shell_complete=completion.models)
@click.argument("new")
@click.pass_obj
def rename(context: Context, old: str, new: str) -> None:
    """Rename a model.

    Importing its files again keeps the new name.
    """
    from graders.workspace.importing import inventory
    from tui.cli import output

    output.say(inventory.rename_model(context.database, old, new))


@click.command(cls=Command, examples=["delete 3 4"])
@click.argument("numbers", nargs=-1, required=True, type=NUMBER, metavar="IMPORT...")
@yes_option
@click.pass_obj
def delete(context: Context, numbers: Sequence[int], yes: bool) -> None:
    """Delete imports, with their verdicts, tags and notes.

    `imports` lists their numbers.
    """
    from graders.model.text import printable
    from graders.workspace.importing import inventory
    from tui.cli import output

    for batch in inventory.find(context.database, numbers):
        if not yes:
            click.confirm(printable(batch.question), abort=True, err=True)
        output.say(inventory.delete(context.database, batch))


@click.command(cls=Command, examples=["tag slow --where status:timeout"])
@click.argument("tags", nargs=-1, metavar="[TAG]...", shell_complete=completion.tags)
@where_option
@scorer_option
@click.option(
    "--remove",
    multiple=True,
    metavar="TAG",
    shell_complete=completion.tags,
    help="Take this tag off. May be repeated.",
)
@click.option("--note", metavar="TEXT", help="Set the note. An empty one removes it.")
@click.pass_obj
def tag(
    context: Context, tags: Sequence[str], selection: "Filter", remove: Sequence[str], note: str | None
) -> None:
    """Tag samples, or write a note on them."""
    from graders.workspace.annotating import annotate
    from tui.cli import output

    output.say(
        annotate(context.database, selection, " ".join([*tags, *(f"-{word}" for word in remove)]), note)
    )


@click.command(cls=Command, examples=["override passed --where sample:12 --reason 'The test is wrong'"])
@click.argument(
    "status", required=False, type=click.Choice([status.value for status in VERDICTS]), metavar="[STATUS]"
)
@where_option
@scorer_option
@click.option("--reason", default="", metavar="TEXT", help="Your reason, which is kept with each sample.")
@click.option("--blame", type=click.Choice([blame.value for blame in Blame]), help="Whose problem it is.")
@click.option("--undo", is_flag=True, help="Return to the grader's latest verdict.")
@click.pass_obj
def override(
    context: Context, status: str | None, selection: "Filter", reason: str, blame: str | None, undo: bool
) -> None:
    """Set the status or the blame of samples by hand.

    An override outlasts reruns, and is counted beside the scores.
    """
    from graders.workspace import overriding
    from tui.cli import output

    if not selection:
        match_all = "overridden:yes" if undo else "model:*"
        raise click.UsageError(
            f"Say which samples, with --where. For all of them, write --where '{match_all}'."
        )
    if undo:
        if status or blame or reason:
            raise click.UsageError("--undo takes no status, blame or reason.")
        output.say(overriding.undo(context.database, selection))
        return
    try:
        change = overriding.Override(
            Status(status) if status else None, Blame(blame) if blame else None, reason
        )
    except overriding.OverrideError as error:
        raise click.UsageError(str(error)) from error
    output.say(overriding.override(context.database, selection, change))


@click.command(cls=Command, examples=["reproduce --where sample:12 --out case"])
@where_option
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder to write."
)
@click.pass_obj
def reproduce(context: Context, selection: "Filter", out: Path) -> None:
    """Save a sample's source with a script that runs it again."""
    from graders.workspace.exporting import reproduction
    from store import cases, queries
    from tui.cli import output

    with context.database.read() as session:
        ids = queries.sample_ids(session, selection)
        if len(ids) != 1:
            raise click.ClickException(f"The filter must select one sample, and selects {len(ids):,}.")
        case = cases.get(session, ids[0])
    output.say(reproduction.save(context.database, case, out))
