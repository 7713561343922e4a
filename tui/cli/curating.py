"""The commands `imports`, `rename`, `delete`, `tag`, `override` and `reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.model.status import VERDICTS, Blame, Status
from tui.cli.context import NUMBER, Context, json_option, scorer_option, where_option

if TYPE_CHECKING:
    from store.filters import Filter


@click.command()
@json_option
@click.pass_obj
def imports(context: Context, as_json: bool) -> None:
    """List what has been imported."""
    from graders.workspace.importing import inventory
    from tui.cli import output

    with context.database.read() as session:
        listed = inventory.listed(session)
    owner = ("benchmark", "kind", "variant", "model")
    rows = [
        {"import": batch.first.id, **{name: getattr(batch.first, name) for name in owner}}
        | {"count": batch.count, "files": len(batch.files), "path": batch.path}
        for batch in listed
    ]
    output.records(rows, as_json=as_json, otherwise="Nothing has been imported.")


@click.command()
@click.argument("old")
@click.argument("new")
@click.pass_obj
def rename(context: Context, old: str, new: str) -> None:
    """Rename a model."""
    from graders.workspace.importing import inventory
    from tui.cli import output

    output.say(inventory.rename_model(context.database, old, new))


@click.command()
@click.argument("numbers", nargs=-1, required=True, type=NUMBER, metavar="IMPORT...")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.pass_obj
def delete(context: Context, numbers: Sequence[int], yes: bool) -> None:
    """Delete imports, by their numbers in `imports`."""
    from graders.model.text import printable
    from graders.workspace.importing import inventory
    from tui.cli import output

    for batch in inventory.find(context.database, numbers):
        if not yes:
            click.confirm(printable(batch.question), abort=True, err=True)
        output.say(inventory.delete(context.database, batch))


@click.command()
@click.argument("tags", nargs=-1, metavar="[TAG]...")
@where_option
@scorer_option
@click.option("--remove", multiple=True, metavar="TAG", help="Take this tag off. May be repeated.")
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


@click.command()
@click.argument("status", required=False, type=click.Choice([s.value for s in VERDICTS]), metavar="[STATUS]")
@where_option
@scorer_option
@click.option("--reason", default="", metavar="TEXT", help="Why. It is kept with each sample's attempts.")
@click.option("--blame", type=click.Choice([blame.value for blame in Blame]), help="Whose problem it is.")
@click.option("--undo", is_flag=True, help="Return to the grader's latest verdict.")
@click.pass_obj
def override(
    context: Context, status: str | None, selection: "Filter", reason: str, blame: str | None, undo: bool
) -> None:
    """Set the status or the blame of samples by hand.

    An override outlasts reruns, and is counted beside every score that it is part of.
    """
    from graders.workspace import overriding
    from tui.cli import output

    if not selection:
        every = "overridden:yes" if undo else "model:*"
        raise click.UsageError(f"Say which samples, with --where. For all of them, write --where '{every}'.")
    if undo:
        if status or blame or reason:
            raise click.UsageError("--undo takes no status, blame or reason.")
        output.say(overriding.undo(context.database, selection))
        return
    try:
        wanted = overriding.Override(
            Status(status) if status else None, Blame(blame) if blame else None, reason
        )
    except overriding.OverrideError as error:
        raise click.UsageError(str(error)) from error
    output.say(overriding.override(context.database, selection, wanted))


@click.command()
@where_option
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The folder.")
@click.pass_obj
def reproduce(context: Context, selection: "Filter", out: Path) -> None:
    """Save one sample's source, with a script that repeats its attempt."""
    from graders.workspace.exporting import reproduction
    from store import cases, queries
    from tui.cli import output

    with context.database.read() as session:
        ids = queries.sample_ids(session, selection)
        if len(ids) != 1:
            raise click.ClickException(f"The filter must select one sample, and selects {len(ids):,}.")
        case = cases.get(session, ids[0])
    output.say(reproduction.save(context.database, case, out))
