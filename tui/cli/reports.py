"""The commands `results`, `scores`, `causes`, `compare` and `published`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tui.cli.context import Context, json_option, scorer_option, where_option

if TYPE_CHECKING:
    from graders.workspace.analysis.gates.findings import GateResult
    from store.filters import Filter

GATE_FAILED = 3


def _share(ctx: click.Context, parameter: click.Parameter, share: float | None) -> float | None:
    if share is not None and not 0 <= share <= 1:
        raise click.BadParameter("must be a share from 0 to 1, such as 0.6 for 60%")
    return share


def _end_with(findings: Sequence["GateResult"]) -> None:
    """Says what a gate has found, and exits unless it passes. A failure outweighs what is unknown."""
    from graders.workspace.analysis.gates.findings import GateAnswer
    from tui.cli import output

    for finding in findings:
        output.say(f"Gate {finding.answer}: {finding.reason}", *(f"  {text}" for text in finding.obstacles))
    answers = {each.answer for each in findings}
    if answers != {GateAnswer.PASSED}:
        raise click.exceptions.Exit(GATE_FAILED if GateAnswer.FAILED in answers else 1)


@click.command()
@where_option
@scorer_option
@json_option
@click.pass_obj
def results(context: Context, selection: "Filter", as_json: bool) -> None:
    """Print one row per sample."""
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


@click.command()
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
    help="Give a score for each value of a table's own column, such as column.source.",
)
@click.option(
    "--fail-under",
    type=float,
    metavar="SHARE",
    callback=_share,
    help="Exit with 3 if a model's overall score is below this, such as 0.6, and with 1 if anything lacks.",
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
            _end_with(at_least(session, selection, fail_under))


@click.command()
@where_option
@scorer_option
@json_option
@click.option(
    "--by",
    type=click.Choice(["cause", "kind", "name", "test"]),
    default="cause",
    help="Group by the diagnostic's wording (the default), its kind across languages, the name involved, "
    "or the first test that failed.",
)
@click.pass_obj
def causes(context: Context, selection: "Filter", as_json: bool, by: str) -> None:
    """Group what did not pass by cause, kind, name or test, largest first."""
    from graders.workspace.analysis import causes as analysis
    from graders.workspace.exporting.rows import cause_row
    from store import queries
    from tui.cli import output

    grouping = analysis.Grouping(by)
    with context.database.read() as session:
        found = analysis.causes(session, selection, grouping)
        examples = (
            queries.examples(session, selection & analysis.NOT_PASSED, grouping.column) if as_json else {}
        )
    if as_json:
        output.json_lines(cause_row(cause, examples[cause.text], grouping) for cause in found)
    elif found:
        rows = [analysis.texts(group, grouping) for group in found]
        output.table(analysis.headings(grouping), rows, right=["samples"])
    elif grouping in (analysis.Grouping.NAME, analysis.Grouping.TEST):
        output.say(f"No failure here involves a {grouping}.")
    else:
        output.say("Nothing here has failed.")


@click.command()
@click.argument("a")
@click.argument("b")
@where_option
@scorer_option
@json_option
@click.option(
    "--fail-on-regression",
    is_flag=True,
    help="Exit with 3 if B is significantly worse than A, and with 1 unless the two are like for like.",
)
@click.option(
    "--tolerance",
    type=float,
    metavar="SHARE",
    callback=_share,
    help="Count as a regression any drop of more than this, significant or not. 0 allows none.",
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
    """Say what B fixed and broke, against A.

    Each is a model, a round such as R2, both as R2/MODEL, the number of a run, or a filter.
    """
    from graders.workspace.analysis import comparison
    from graders.workspace.analysis.gates.regression import no_regression
    from graders.workspace.exporting.rows import comparison_row
    from tui.cli import output

    if tolerance is not None and not fail_on_regression:
        raise click.UsageError("--tolerance goes with --fail-on-regression.")
    with context.database.read() as session:
        found = comparison.compare(
            session, comparison.side(session, a), comparison.side(session, b), selection
        )
    row = comparison_row(found)
    if as_json:
        output.json_lines([row])
    else:
        click.echo("\n".join(found.summary()))
    if row["changes"] and not as_json:
        headings = ("change", "group", "language", "id", "a_status", "b_status", "cause")
        output.table(headings, [[change[name] for name in headings] for change in row["changes"]])
    if fail_on_regression:
        with context.database.read() as session:
            _end_with(no_regression(session, found.a, found.b, selection, tolerance))


@click.command()
@where_option
@scorer_option
@json_option
@click.pass_obj
def published(context: Context, selection: "Filter", as_json: bool) -> None:
    """Show the published score, ours, the differences by cause, and how far a judge agrees."""
    from graders.workspace.analysis import published as analysis
    from graders.workspace.exporting.rows import agreement_row
    from tui.cli import output

    with context.database.read() as session:
        found = analysis.agreements(session, selection)
    if as_json:
        output.json_lines(map(agreement_row, found))
        return
    if cells := [each.texts() for each in found if each.has_published]:
        output.table(analysis.HEADINGS, cells, right=analysis.HEADINGS[2:])
        if rows := [(*each.texts()[:2], *row) for each in found for row in each.difference_texts()]:
            click.echo()
            output.table((*analysis.HEADINGS[:2], *analysis.DIFFERENCE_HEADINGS), rows, right=["samples"])
    elif not found:
        output.say(analysis.NONE)
    if judges := [(*check, *own.texts()) for check, own in analysis.of_judges(found).items()]:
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
        found = by_column(session, selection, key).items()
    if as_json:
        output.json_lines(
            column_score_row(entrant, key, value, score, ks) for (entrant, value), score in found
        )
    elif found:
        rows = [
            (
                entrant.benchmark,
                entrant.variant,
                entrant.model,
                value or "(none)",
                *wording.texts(score, ks=ks),
            )
            for (entrant, value), score in found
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
        every = [analysis.scores(session, selection) for selection in selections]
    if as_json:
        output.json_lines(
            score_row(cell, score, ks) for current in every for cell, score in current.cells.items()
        )
        return
    rows = []
    for current, entrant in ((found, own) for found in every for own in found.overall):
        labelled = {cell.label: score for cell, score in current.of(entrant).items()}
        labelled[wording.OVERALL] = current.overall[entrant]
        settings = {label: own.settings.digest for label, own in labelled.items()}
        rows += [
            (entrant.benchmark, entrant.variant, entrant.model, *line, settings.get(line[0], ""))
            for line in wording.lines(current, entrant, ks)
        ]
    if rows:
        headings = ("benchmark", "variant", "model", "group", *wording.HEADINGS, "settings")
        # A note can be long, and would push what follows it off the screen.
        order = sorted(range(len(headings)), key=lambda index: headings[index] == "note")
        first, *others = ([row[index] for index in order] for row in (headings, *rows))
        output.table(first, others, right=set(wording.HEADINGS) - {"note"})
    else:
        output.say("No sample matches.")
