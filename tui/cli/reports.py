"""The commands `results`, `scores`, `causes`, `compare` and `published`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tui.cli import completion
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    json_option,
    scorer_option,
    where_option,
)

if TYPE_CHECKING:
    from graders.workspace.analysis.gates.results import GateResult
    from store.filters import Filter

GATE_FAILED = 3


def _share(ctx: click.Context, parameter: click.Parameter, share: float | None) -> float | None:
    if share is not None and not 0 <= share <= 1:
        raise click.BadParameter("must be a share from 0 to 1, such as 0.6 for 60%")
    return share


def _apply_gate(findings: Sequence["GateResult"]) -> None:
    """Says what a gate has found, and exits unless it passes. A failure comes before an unknown."""
    from graders.workspace.analysis.gates.results import GateAnswer
    from tui.cli import output

    for finding in findings:
        output.say(f"Gate {finding.answer}: {finding.reason}", *(f"  {text}" for text in finding.obstacles))
    answers = {finding.answer for finding in findings}
    if answers != {GateAnswer.PASSED}:
        raise click.exceptions.Exit(GATE_FAILED if GateAnswer.FAILED in answers else 1)


@click.command(cls=Command, examples=["results --where 'model:wren status:failed'"])
@where_option
@scorer_option
@json_option
@click.pass_obj
def results(context: Context, selection: "Filter", as_json: bool) -> None:
    """List the samples with their verdicts."""
    from graders.workspace.exporting.rows import result_row
    from store import cases
    from tui.cli import output

    headings = ("model", "variant", "group", "id", "language", "status", "cause", "kind", "name")
    with context.database.read() as session:
        rows = map(result_row, cases.selected(session, selection))
        if as_json:
            output.json_lines(rows)
        elif texts := [
            [*(row[name] for name in headings), row["graded_by"], "yes" if row["overridden"] else ""]
            for row in rows
        ]:
            output.table((*headings, "graded by", "overridden"), texts)
        else:
            output.say("No sample matches.")


@click.command(cls=Command, examples=["scores -k 1 -k 10"])
@where_option
@scorer_option
@json_option
@click.option(
    "-k",
    "ks",
    type=click.IntRange(1, 10**6),
    multiple=True,
    metavar="K",
    help="Give pass@K. May be repeated.",
)
@click.option(
    "--by",
    metavar="COLUMN",
    help="Give a score for each value of your table's column.",
)
@click.option(
    "--fail-under",
    type=float,
    metavar="SHARE",
    callback=_share,
    help="Exit with 3 if a model scores below this, such as 0.6.",
)
@click.pass_obj
def scores(
    context: Context,
    selection: "Filter",
    as_json: bool,
    ks: Sequence[int],
    by: str | None,
    fail_under: float | None,
) -> None:
    """Print the scores of each model and group."""
    from graders.workspace.analysis.gates.threshold import at_least

    if by:
        _print_scores_by(context, selection, by, as_json=as_json, ks=ks)
    else:
        print_scores(context, selection, as_json=as_json, ks=ks)
    if fail_under is not None:
        with context.database.read() as session:
            _apply_gate(at_least(session, selection, fail_under))


@click.command(cls=Command, examples=["causes --by kind"])
@where_option
@scorer_option
@json_option
@click.option(
    "--by",
    type=click.Choice(["cause", "kind", "name", "test"]),
    default="cause",
    help="Group by the message (the default), its family, the name involved or the first failed test.",
)
@click.pass_obj
def causes(context: Context, selection: "Filter", as_json: bool, by: str) -> None:
    """Group what did not pass by its cause, largest group first."""
    from graders.workspace.analysis import causes as analysis
    from graders.workspace.exporting.rows import cause_row
    from store import queries
    from tui.cli import output

    grouping = analysis.Grouping(by)
    with context.database.read() as session:
        groups = analysis.causes(session, selection, grouping)
        examples = (
            queries.examples(session, selection & analysis.NOT_PASSED, grouping.column) if as_json else {}
        )
    if as_json:
        output.json_lines(cause_row(cause, examples[cause.text], grouping) for cause in groups)
    elif groups:
        rows = [analysis.texts(group, grouping) for group in groups]
        output.table(analysis.headings(grouping), rows, right=["samples"])
    elif grouping in (analysis.Grouping.NAME, analysis.Grouping.TEST):
        output.say(f"No failure here involves a {grouping}.")
    else:
        output.say("Nothing here has failed.")


@click.command(cls=Command, examples=["compare wren-v1 wren-v2"])
@click.argument("a", shell_complete=completion.models_and_rounds)
@click.argument("b", shell_complete=completion.models_and_rounds)
@where_option
@scorer_option
@json_option
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 3 if B is significantly worse than A.",
)
@click.option(
    "--tolerance",
    type=float,
    metavar="SHARE",
    callback=_share,
    help="Count any larger drop as a regression, significant or not.",
)
@click.pass_obj
def compare(
    context: Context,
    a: str,
    b: str,
    selection: "Filter",
    as_json: bool,
    fail_on_regression: bool,
    tolerance: float | None,
) -> None:
    """Show what one model or round fixed and broke against another.

    B is compared with A. Each is a model, a round (R2), both (R2/wren), a run's number or a filter.
    """
    from graders.workspace.analysis import comparison
    from graders.workspace.analysis.gates.regression import no_regression
    from graders.workspace.exporting.rows import comparison_row
    from tui.cli import output

    if tolerance is not None and not fail_on_regression:
        raise click.UsageError("--tolerance goes with --fail-on-regression.")
    with context.database.read() as session:
        outcome = comparison.compare(
            session, comparison.side(session, a), comparison.side(session, b), selection
        )
    row = comparison_row(outcome)
    if as_json:
        output.json_lines([row])
    else:
        click.echo("\n".join(outcome.summary()))
    if row["changes"] and not as_json:
        headings = ("change", "group", "language", "id", "a_status", "b_status", "cause")
        output.table(headings, [[change[name] for name in headings] for change in row["changes"]])
    if fail_on_regression:
        with context.database.read() as session:
            _apply_gate(no_regression(session, outcome.a, outcome.b, selection, tolerance))


@click.command(cls=Command, examples=["published --where model:wren"])
@where_option
@scorer_option
@json_option
@click.pass_obj
def published(context: Context, selection: "Filter", as_json: bool) -> None:
    """Compare our verdicts with a benchmark's published ones.

    For a scorer, it also shows how far its judge agrees.
    """
    from graders.workspace.analysis import published as analysis
    from graders.workspace.exporting.rows import agreement_row
    from tui.cli import output

    with context.database.read() as session:
        agreements = analysis.agreements(session, selection)
    if as_json:
        output.json_lines(map(agreement_row, agreements))
        return
    if cells := [agreement.texts() for agreement in agreements if agreement.has_published]:
        output.table(analysis.HEADINGS, cells, right=analysis.HEADINGS[2:])
        if rows := [
            (*agreement.texts()[:2], *row) for agreement in agreements for row in agreement.difference_texts()
        ]:
            click.echo()
            output.table((*analysis.HEADINGS[:2], *analysis.DIFFERENCE_HEADINGS), rows, right=["samples"])
    elif not agreements:
        output.say(analysis.NONE)
    if judges := [(*names, *check.texts()) for names, check in analysis.of_judges(agreements).items()]:
        if cells:
            click.echo()
        output.table(analysis.JUDGE_HEADINGS, judges, right=analysis.JUDGE_HEADINGS[2:])


def _print_scores_by(
    context: Context, selection: "Filter", column: str, *, as_json: bool, ks: Sequence[int]
) -> None:
    from graders.files.imported_rows import facet_name
    from graders.model.imported_row import COLUMN_PREFIX
    from graders.workspace.analysis import wording
    from graders.workspace.analysis.scores import by_column
    from graders.workspace.exporting.rows import column_score_row
    from tui.cli import output

    key = COLUMN_PREFIX + facet_name(column).removeprefix(COLUMN_PREFIX)
    with context.database.read() as session:
        by_value = by_column(session, selection, key).items()
    if as_json:
        output.json_lines(
            column_score_row(entrant, key, value, score, ks) for (entrant, value), score in by_value
        )
    elif by_value:
        rows = [
            (
                entrant.benchmark,
                entrant.variant,
                entrant.model,
                value or "(none)",
                *wording.texts(score, ks=ks),
            )
            for (entrant, value), score in by_value
        ]
        headings = ("benchmark", "variant", "model", key.removeprefix(COLUMN_PREFIX), *wording.HEADINGS)
        output.table(headings, rows, right=set(wording.HEADINGS) - {"note"})
    else:
        output.say("No sample matches.")


def print_scores(
    context: Context, *selections: "Filter", as_json: bool = False, ks: Sequence[int] = ()
) -> None:
    from graders.workspace.analysis import scores as analysis
    from graders.workspace.analysis import wording
    from graders.workspace.exporting.rows import score_row
    from tui.cli import output

    with context.database.read() as session:
        tables = [analysis.scores(session, selection) for selection in selections]
    if as_json:
        output.json_lines(
            score_row(cell, score, ks) for table in tables for cell, score in table.cells.items()
        )
        return
    rows = []
    entrants = [(table, entrant) for table in tables for entrant in table.overall]
    for table, entrant in entrants:
        labelled = {cell.label: score for cell, score in table.of(entrant).items()}
        labelled[wording.OVERALL] = table.overall[entrant]
        settings = {label: score.settings.digest for label, score in labelled.items()}
        rows += [
            (entrant.benchmark, entrant.variant, entrant.model, *line, settings.get(line[0], ""))
            for line in wording.lines(table, entrant, ks)
        ]
    if rows:
        headings = ("benchmark", "variant", "model", "group", *wording.HEADINGS, "settings")
        # Columns that are all empty or zero are left out. A note comes last, since it can be long.
        telling = [
            index for index in range(len(headings)) if any(row[index] not in ("", "0") for row in rows)
        ]
        order = sorted(telling, key=lambda index: headings[index] == "note")
        headings_in_order, *rows_in_order = ([row[index] for index in order] for row in (headings, *rows))
        output.table(headings_in_order, rows_in_order, right=set(wording.HEADINGS) - {"note"})
    else:
        output.say("No sample matches.")
