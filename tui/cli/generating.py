"""The commands `generate`, `repair`, `judge` and `templates`."""

import math
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graders.engine.settings import Settings
from graders.llm.settings import EDIT_FORMATS, MAX_CONCURRENCY, MAX_SAMPLES, MAX_TOKENS, STYLES, Generation
from tui.cli import completion
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    F,
    detach_option,
    sandbox_option,
    where_option,
)
from tui.cli.runs import follow

if TYPE_CHECKING:
    from store.filters import Filter


def _finite(ctx: click.Context, parameter: click.Parameter, number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise click.BadParameter("must be a number")
    return number


def number_option(
    flag: str, kind: click.IntRange | click.FloatRange, help_text: str, defaults: type = Generation
) -> Callable[[F], F]:
    """Returns an option for a number, whose default is the field of the same name in `defaults`."""
    default = getattr(defaults, flag.strip("-").replace("-", "_"))
    return click.option(
        flag, type=kind, default=default, show_default=True, metavar="N", callback=_finite, help=help_text
    )


_temperature_option = number_option(
    "--temperature",
    click.FloatRange(0),
    "The sampling temperature. By default 0, or 0.8 for several samples.",
)


def request_options(*, needs_model: bool = True) -> Callable[[F], F]:
    """Returns a decorator that adds --detach and the options of `request_settings`, except --temperature."""
    above_0 = click.FloatRange(0, min_open=True)
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    options: list[Callable[[F], F]] = [
        click.option(
            "--base-url",
            default="",
            metavar="URL",
            help="An OpenAI-compatible server. Its key comes from OPENAI_API_KEY.",
        ),
        click.option(
            "--model",
            required=needs_model,
            metavar="NAME",
            shell_complete=completion.models,
            help="The model, as the server names it.",
        ),
        click.option(
            "--name",
            default="",
            metavar="M",
            shell_complete=completion.models,
            help="Store the model under this name instead.",
        ),
        click.option("--templates", type=folder, help="A folder with your own prompt templates."),
        number_option("--top-p", click.FloatRange(0, 1), "Nucleus sampling. By default the server's."),
        number_option(
            "--max-tokens",
            click.IntRange(1, MAX_TOKENS),
            "A reply's limit, reasoning included. By default the server's, or 2,048 for completions.",
        ),
        click.option(
            "--extra", default="", metavar="JSON", help="More fields for each request. A null removes one."
        ),
        number_option("--concurrency", click.IntRange(1, MAX_CONCURRENCY), "Requests at once."),
        number_option("--rpm", above_0, "At most this many requests a minute."),
        number_option("--request-timeout", above_0, "Seconds to wait for a reply."),
        detach_option,
    ]
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def request_settings(model: str | None, templates: Path | None, extra: str, **options: Any) -> Generation:
    from graders.workspace.generating.starting import extra_fields
    from graders.workspace.generating.template_files import read_own

    own_templates = read_own(templates) if templates else {}
    return Generation(model=model or "", templates=own_templates, extra=extra_fields(extra), **options)


def _asking_options(command: F) -> F:
    command = click.option(
        "--style", type=click.Choice(STYLES), default="chat", show_default=True, help="The endpoint to ask."
    )(command)
    command = click.option(
        "--edit-format",
        type=click.Choice(EDIT_FORMATS),
        callback=lambda ctx, parameter, chosen: chosen or "",
        help="Ask for a project's edits as SEARCH/REPLACE blocks (the default) or whole files.",
    )(command)
    return request_options()(_temperature_option(sandbox_option(where_option(command))))


@click.command(cls=Command, examples=["generate --model wren --base-url http://127.0.0.1:8000/v1"])
@_asking_options
@number_option("--samples", click.IntRange(1, MAX_SAMPLES), "Replies to each problem.")
@click.option(
    "--batch-file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the requests to an OpenAI Batch file instead.",
)
@click.pass_obj
def generate(context: Context, /, **options: Any) -> None:
    """Ask a model for the replies that it lacks, and grade them.

    The same command resumes. With a higher --max-tokens, it asks again for what was cut off.
    """
    _ask(context, **options)


@click.command(cls=Command, examples=["repair --model wren --base-url http://127.0.0.1:8000/v1"])
@_asking_options
@click.option(
    "--scorer",
    default="",
    metavar="NAME",
    shell_complete=completion.scorers,
    help="Send back the failures by this scorer.",
)
@click.pass_obj
def repair(context: Context, /, scorer: str, **options: Any) -> None:
    """Send failures back to a model, and grade the next round.

    It takes this model's failures, unless the filter has model: or sample:.
    """
    from graders.workspace import scoring

    _ask(
        context,
        repair=True,
        scorer=scoring.through(context.database, scorer.strip().lower()).scorer,
        **options,
    )


@click.command(cls=Command, examples=["judge --model heron --base-url http://127.0.0.1:8000/v1"])
@request_options()
@_temperature_option
@where_option
@click.option(
    "--scorer",
    default="",
    metavar="NAME",
    shell_complete=completion.scorers,
    help="Give only this scorer's verdicts, or name a rubric's.",
)
@click.option(
    "--rubric",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Judge by this text, which says what a reply must do.",
)
@click.pass_obj
def judge(
    context: Context, /, selection: "Filter", rubric: Path | None, detach: bool, **options: Any
) -> None:
    """Ask a model for the verdicts that no rule can give.

    The same command resumes, and asks again for what was left ungraded.
    """
    from graders.workspace.judging import rubric_files, starting
    from tui.cli import output

    if not options["base_url"]:
        raise click.UsageError("Missing option '--base-url'.")
    if rubric and not options["scorer"]:
        raise click.UsageError("--rubric needs a name for its verdicts, such as --scorer readable.")
    rubric_text = rubric_files.read(rubric) if rubric else ""
    options["scorer"] = options["scorer"].strip().lower()
    started = starting.start(context.database, selection, request_settings(**options), rubric_text)
    output.say(*started.notes)
    if started.runs:
        follow(context, started.runs, detach=detach)
    for name in () if detach else starting.scorers_in(started.runs):
        output.say(f"`codeeval-tui scores --scorer {name}` shows the scores.")


@click.command(cls=Command, examples=["templates prompts"])
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
def templates(folder: Path) -> None:
    """Write the prompt templates into a folder, for you to edit.

    No file is overwritten.
    """
    from graders.workspace.generating.template_files import write_built_in
    from tui.cli import output

    output.say(write_built_in(folder))


def _ask(
    context: Context,
    selection: "Filter",
    detach: bool,
    no_sandbox: bool,
    batch_file: Path | None = None,
    **options: Any,
) -> None:
    from graders.workspace.generating import batches, starting
    from tui.cli import output

    if not (options["base_url"] or batch_file):
        raise click.UsageError("Missing option '--base-url'.")
    settings = request_settings(**options)
    with context.database.read() as session:
        output.say(*(f"Warning: {line}" for line in starting.warnings(session, selection, settings)))
    if batch_file:
        output.say(batches.write_requests(context.database, selection, settings, batch_file))
        return
    started = starting.generate(context.database, selection, settings, Settings(no_sandbox=no_sandbox))
    output.say(*started.notes)
    if started.runs:
        follow(context, started.runs, detach=detach)
