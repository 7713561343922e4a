"""`results` and `scores`."""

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
@click.pass_obj
def scores(context: Context, selection: "Filter", as_json: bool) -> None:
    """Print the scores of each model and group."""
    print_scores(context, selection, as_json=as_json)


def print_scores(context: Context, selection: "Filter", *, as_json: bool = False) -> None:
    from graders.analysis import scores as analysis
    from graders.exporting.rows import SCORE_HEADINGS, score_row, score_texts
    from tui.cli import output

    with context.database.read() as session:
        current = analysis.scores(session, selection)
    if as_json:
        output.json_lines(score_row(cell, score) for cell, score in current.cells.items())
        return
    rows = []
    for entrant, overall in current.overall.items():
        groups = [(cell.label, score) for cell, score in current.of(entrant).items()]
        for label, score in [*groups, ("overall", overall)]:
            rows.append((entrant.benchmark, entrant.variant, entrant.model, label, *score_texts(score)))
    if rows:
        output.table(
            ("benchmark", "variant", "model", "group", *SCORE_HEADINGS), rows, right=SCORE_HEADINGS[:-1]
        )
    else:
        output.say("No sample matches.")
