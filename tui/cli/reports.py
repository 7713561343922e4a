"""`results` and `scores`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tui.cli.context import Context, json_option, where_option

if TYPE_CHECKING:
    from store.filters import Filter


@click.command()
@where_option
@json_option
@click.pass_obj
def results(context: Context, selection: "Filter", as_json: bool) -> None:
    """Print one row per sample."""
    from graders.exporting.rows import result_row
    from store import queries
    from tui.cli import output

    headings = ("model", "variant", "group", "id", "language", "status", "cause")
    with context.database.read() as session:
        rows = map(result_row, queries.cases(session, selection))
        if as_json:
            output.json_lines(rows)
        elif texts := [[row[heading] for heading in headings] for row in rows]:
            output.table(headings, texts)
        else:
            output.say("No sample matches.")


@click.command()
@where_option
@json_option
@click.option(
    "-k",
    "ks",
    type=click.IntRange(1, 10**6),
    multiple=True,
    metavar="K",
    help="Give pass@K. May be repeated.",
)
@click.pass_obj
def scores(context: Context, selection: "Filter", as_json: bool, ks: Sequence[int]) -> None:
    """Print the scores of each model and group."""
    print_scores(context, selection, as_json=as_json, ks=ks)


def print_scores(
    context: Context, selection: "Filter", *, as_json: bool = False, ks: Sequence[int] = ()
) -> None:
    from graders.analysis import scores as analysis
    from graders.analysis import wording
    from graders.exporting.rows import score_row
    from tui.cli import output

    with context.database.read() as session:
        current = analysis.scores(session, selection)
    if as_json:
        output.json_lines(score_row(cell, score, ks) for cell, score in current.cells.items())
        return
    rows = [
        (e.benchmark, e.variant, e.model, *line)
        for e in current.overall
        for line in wording.lines(current, e, ks)
    ]
    if rows:
        output.table(
            ("benchmark", "variant", "model", "group", *wording.HEADINGS), rows, right=wording.HEADINGS[:-1]
        )
    else:
        output.say("No sample matches.")
