"""The options that several commands take."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from graders.engine.settings import MAX_JOBS, MAX_SECONDS
from tui.cli import completion

if TYPE_CHECKING:
    from store.filters import Filter

F = TypeVar("F", bound=Callable[..., Any])
NUMBER = click.IntRange(1, 2**62)


def _parse_filter(ctx: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> "Filter | None":
    if ctx.resilient_parsing:  # the shell is completing a word, and the parser is slow to load
        return None
    from graders.model.text import printable
    from graders.workspace import selection
    from store.filter_keys import FilterError

    try:
        return selection.parse(" ".join(texts))
    except FilterError as error:
        raise click.BadParameter(printable(str(error))) from error


def _take_scorer(ctx: click.Context, parameter: click.Parameter, name: str) -> None:
    if not ctx.resilient_parsing:
        ctx.obj.scorer = name.strip().lower()


def _parse_seconds(ctx: click.Context, parameter: click.Parameter, seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= MAX_SECONDS:
        raise click.BadParameter(f"must be above 0 and at most {MAX_SECONDS}")
    return seconds


def _absolute(ctx: click.Context, parameter: click.Parameter, folder: str) -> str:
    """Makes a folder's path absolute, since the worker may have been started in another directory."""
    return folder and os.path.abspath(os.path.expanduser(folder))  # noqa: PTH100, PTH111


tls_option = click.option(
    "--tls",
    default="",
    type=click.Path(readable=False),
    metavar="DIR",
    callback=_absolute,
    help="The cluster's certificates, from `cluster init`.",
)
where_option = click.option(
    "--where",
    "selection",
    metavar="FILTER",
    multiple=True,
    callback=_parse_filter,
    shell_complete=completion.filters,
    help="Take only the samples that match, such as 'lang:rust,go status:failed'.",
)
scorer_option = click.option(
    "--scorer",
    default="",
    metavar="NAME",
    expose_value=False,
    callback=_take_scorer,
    shell_complete=completion.scorers,
    help="Take this scorer's verdicts, such as constraint, in place of the main ones.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
all_tests_option = click.option(
    "--all-tests", is_flag=True, help="Keep running tests after a failure, for partial credit."
)
sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Run model code unconfined. Attempts record it."
)
detach_option = click.option("--detach", is_flag=True, help="Return at once, and go on in the background.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
cluster_option = click.option(
    "--cluster", default="", metavar="ADDRESS", help="Run the jobs on this scheduler's machines."
)
jobs_option = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="Jobs at once. By default one per allowed core.",
)


def settings_options(command: F) -> F:
    """Adds to a command the options that say where and how its jobs run."""
    for option in (
        tls_option,
        cluster_option,
        sandbox_option,
        click.option(
            "--cold", is_flag=True, help="Reuse nothing: start a new sandbox and compiler for every program."
        ),
        click.option("--no-cache", is_flag=True, help="Run programs again although their outcome is known."),
        click.option(
            "--timeout",
            type=float,
            metavar="S",
            callback=_parse_seconds,
            help="CPU seconds per run, start-up aside. By default 10, or the benchmark's own.",
        ),
        jobs_option,
    ):
        command = option(command)
    return command
