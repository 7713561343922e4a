"""The commands `grade`, `rerun`, `regrade`, `check`, `status` and `cancel`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from graders.engine.settings import Settings
from graders.model.errors import UserError
from tui.cli.context import INTERRUPTED, Context
from tui.cli.help import Command
from tui.cli.options import (
    NUMBER,
    all_tests_option,
    detach_option,
    json_option,
    scorer_option,
    settings_options,
    where_option,
)

if TYPE_CHECKING:
    from store.filters import Filter
    from store.run import Run


class FailedRequestsError(UserError):
    """A run has reached its end, but some of its requests have given no reply."""


@click.command(cls=Command, examples=["grade --where model:wren"])
@where_option
@settings_options
@all_tests_option
@detach_option
@click.pass_obj
def grade(context: Context, /, selection: "Filter", detach: bool, **options: Any) -> None:
    """Grade the samples that are pending or ungraded.

    It resumes an unfinished run. With --all-tests, it also takes the samples whose tests were not all
    counted.
    """
    from graders.workspace import scoring
    from graders.workspace.running import control
    from tui.cli import output

    follow(context, control.grade(context.database, selection, Settings(**options)), detach=detach)
    if not detach:
        output.say(*scoring.summaries(context.database, selection))


@click.command(cls=Command, examples=["rerun --where status:timeout --timeout 30"])
@where_option
@scorer_option
@settings_options
@all_tests_option
@detach_option
@click.option("--language", default="", metavar="L", help="Try compiling as this language. No score changes.")
@click.pass_obj
def rerun(context: Context, /, selection: "Filter", detach: bool, **options: Any) -> None:
    """Grade failures again without the cache, and say what changed.

    It takes what failed or is ungraded, unless the filter has status:, id: or sample:.
    """
    from graders.workspace.running import control

    follow(
        context,
        control.rerun(context.database, control.rerun_selection(selection), Settings(**options)),
        detach=detach,
    )


@click.command(cls=Command, examples=["regrade"])
@where_option
@settings_options
@all_tests_option
@detach_option
@click.pass_obj
def regrade(context: Context, /, selection: "Filter", detach: bool, **options: Any) -> None:
    """Grade again what an older release's rules graded.

    Overrides stay.
    """
    from graders.workspace import scoring
    from graders.workspace.running import control
    from tui.cli import output

    started = control.regrade(context.database, selection, Settings(**options))
    if not started:
        output.say("No verdict here was given by older rules.")
        return
    follow(context, started, detach=detach)
    if not detach and (left := scoring.count_older(context.database, selection)):
        output.say(f"Still by older rules: {left:,}. `codeeval-tui doctor` shows what this machine lacks.")


@click.command(cls=Command, examples=["check --deep"])
@where_option
@settings_options
@click.option(
    "--deep", is_flag=True, help="Also look for weak or flaky tests, suspect answers and duplicates."
)
@detach_option
@json_option
@click.pass_obj
def check(context: Context, /, selection: "Filter", detach: bool, as_json: bool, **options: Any) -> None:
    """Find the problems whose tests or reference are flawed.

    It runs each unchecked problem's reference and a wrong answer. With --no-cache, it takes all problems.
    """
    from graders.model.text import counted
    from graders.workspace.auditing.summary import summary
    from graders.workspace.exporting.rows import flaw_row
    from graders.workspace.running import control
    from store import problems
    from tui.cli import output

    if started := control.check(context.database, selection, Settings(**options)):
        follow(context, started, detach=detach)
    else:
        output.say("No problem is left to check.")
    if not detach:
        with context.database.read() as session:
            rows = [flaw_row(problem) for problem in problems.flawed(session, selection)]
            unchecked, total = problems.unchecked(session, selection)
            audited = summary(session, selection) if options["deep"] else []
        no_flaw = f"No flaw was found in the {counted(total - unchecked, 'problem')} that could be checked."
        output.records(
            rows, as_json=as_json, otherwise=no_flaw if unchecked < total else "Nothing was checked."
        )
        if unchecked:
            reason = "A check needs a reference solution, tests and a toolchain"
            output.say(f"Unchecked: {unchecked:,} of {counted(total, 'problem')}. {reason}.")
        output.say(*audited)


@click.command(cls=Command, examples=["status"])
@json_option
@click.pass_obj
def status(context: Context, as_json: bool) -> None:
    """List the runs, with their progress and time left."""
    from graders.model.text import counted
    from graders.workspace import scoring
    from graders.workspace.running import process_locks, progress
    from store import runs
    from store.filters import Filter
    from store.run import RunState
    from tui.cli import output

    with context.database.read() as session:
        all_runs = runs.listed(session)
    older = scoring.count_older(context.database, Filter())
    if as_json:
        output.json_lines(
            {
                "run": run.id,
                **{name: value for name, value in vars(run).items() if name != "id"},
                "seconds_left": progress.seconds_left(run),
                "older_rules": older,
            }
            for run in all_runs
        )
    elif all_runs:
        output.table(progress.HEADINGS, map(progress.texts, all_runs), right=("run", "done"))
    else:
        output.say("No runs yet.")
    if older:
        output.say(
            f"Older rules gave {counted(older, 'verdict')}. `codeeval-tui regrade` grades those again."
        )
    if any(run.state == RunState.ACTIVE for run in all_runs) and not process_locks.is_running(
        context.database
    ):
        output.say("No worker is running just now. `codeeval-tui grade` resumes.")


@click.command(cls=Command, examples=["cancel 7"])
@click.argument("run_ids", nargs=-1, type=NUMBER, metavar="[RUN]...")
@click.pass_obj
def cancel(context: Context, run_ids: Sequence[int]) -> None:
    """Stop a run, and keep its verdicts so far.

    By default it stops the newest unfinished one.
    """
    from graders.workspace.running import control
    from store import runs
    from store.run import UNFINISHED, RunState
    from tui.cli import output

    with context.database.read() as session:
        unfinished = [run.id for run in runs.listed(session, UNFINISHED)]
    run_ids = run_ids or unfinished[:1]
    control.set_state(context.database, run_ids, RunState.CANCELLED)
    output.say(
        *(
            f"Cancelled run {number}." if number in unfinished else f"Run {number} had already ended."
            for number in run_ids
        )
    )
    if not run_ids:
        output.say("No run is unfinished.")


def follow(context: Context, started: Sequence["Run"], *, detach: bool = False, resumed_by: str = "") -> None:
    """Shows the progress of runs until they end, and then their outcome. Ctrl+C pauses them."""
    from graders.workspace import scoring
    from graders.workspace.running import control, process_locks, progress
    from store.run import RunKind, RunState
    from tui.cli import output

    ids = [run.id for run in started]
    if not ids:
        output.say("Nothing to grade.")
        return
    asks_model = started[0].asks
    for run in started[:1] if asks_model else started:
        has_total = run.kind != RunKind.BUILD
        output.say(
            f"Run {run.id}: {progress.waiting([run])} to go." if has_total else f"Run {run.id} builds."
        )
    if detach:
        process_locks.start(context.database, context.standby)
        output.say("`codeeval-tui status` shows the progress.")
        return
    try:
        with output.progress(progress.activity(started[0]).capitalize()) as update:

            def watch(current: list["Run"]) -> None:
                shown = progress.foremost(current)
                left = progress.time_left(shown)
                note = progress.tally(current) + (f", {left} left" if left else "")
                update(sum(run.done for run in shown), sum(run.total for run in shown), note)

            ended = control.wait(context.database, ids, watch, context.standby)
    except KeyboardInterrupt:
        control.set_state(context.database, ids, RunState.PAUSED)
        command = "check" if started[0].kind == RunKind.CHECK else "grade"
        resumer = "the same command" if asks_model else resumed_by or f"`codeeval-tui {command}`"
        output.say(f"Paused. The work so far is kept; {resumer} resumes.")
        raise click.exceptions.Exit(INTERRUPTED) from None
    is_judge = started[0].kind == RunKind.JUDGE
    views = scoring.every(context.database) if is_judge else [context.database]
    output.say(
        *_tallies(context, ended), *(line for view in views for line in progress.why_ungraded(view, ids))
    )
    output.say(*(remark for run in ended for remark in progress.remarks(run)))
    with context.database.read() as session:
        output.say(*filter(None, (progress.what_changed(session, run) for run in ended)))
    if stopped := [run for run in ended if run.state != RunState.DONE]:
        raise UserError(
            f"Run {stopped[0].id} was {stopped[0].state} before its end. {stopped[0].note}".strip()
        )
    if is_judge and ended[0].note:
        raise FailedRequestsError("Some questions got no verdict, and the same command asks them again.")
    if asks_model and not is_judge and ended[0].ungraded:
        raise FailedRequestsError(
            f"Some requests failed, and the same command makes them again. {ended[0].note}"
        )


def _tallies(context: Context, ended: Sequence["Run"]) -> list[str]:
    """Sums up runs that have ended. A repair of one scorer's failures is measured by that scorer."""
    from graders.workspace import scoring
    from graders.workspace.running import progress
    from store.filters import where
    from store.run import RunKind

    asking, *grading = ended
    scorer = asking.settings.get("scorer") if asking.kind == RunKind.GENERATE else ""
    if not scorer or not asking.passed:
        return [f"{progress.tally(ended)}."]
    by_scorer = scoring.summary(scoring.through(context.database, scorer), where("run", asking.id))
    return [
        f"{progress.tally([asking])}.",
        by_scorer or f"These replies have no verdict by {scorer} yet. `judge --rubric` gives them one.",
        f"Main verdicts: {progress.tally(grading)}.",
    ]
