"""The command `problems`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    json_option,
    scorer_option,
    where_option,
)

if TYPE_CHECKING:
    from graders.model.problem_results import ProblemResults, Solver
    from store.filters import Filter

_MOST_MODELS = 10


@click.command(cls=Command, examples=["problems --where pass_rate:0"])
@where_option
@scorer_option
@json_option
@click.pass_obj
def problems(context: Context, selection: "Filter", as_json: bool) -> None:
    """List each problem's pass rate, flaw and test strength."""
    from graders.model.text import counted
    from graders.workspace.analysis import problem_list
    from tui.cli import output

    with context.database.read() as session:
        if as_json:
            output.json_lines(map(problem_list.row, problem_list.selected(session, selection)))
            return
        overview = problem_list.overview(session, selection)
        solvers = overview.solvers if 1 < len(overview.solvers) <= _MOST_MODELS else []
        rows = [_cells(problem, solvers) for problem in problem_list.selected(session, selection)]
    if not rows:
        output.say("No problem matches.")
        return
    numeric = ("samples", "passed", "pass rate", *map(problem_list.label, solvers), "mutants caught")
    output.table(("benchmark", "group", "language", "id", *numeric, "cause", "flaw"), rows, right=numeric)
    output.say(f"{counted(len(rows), 'problem')}: {', '.join(overview.solving() + overview.auditing())}.")


def _cells(problem: "ProblemResults", solvers: Sequence["Solver"]) -> list[str]:
    from graders.workspace.analysis.problem_list import caught, percent

    verdicts = problem.verdicts
    return [
        *(problem.benchmark, problem.group, problem.language, problem.key),
        *(f"{sum(verdicts):,}", f"{verdicts.passed:,}", percent(verdicts.pass_rate)),
        *(percent(problem.pass_rate_of(solver)) for solver in solvers),
        *(caught(problem), problem.commonest_cause, problem.flaw),
    ]
