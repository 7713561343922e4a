"""The commands `generate`, `repair`, `judge` and `templates`."""

import math
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graders.engine.settings import Settings
from graders.llm.settings import EDIT_FORMATS, MAX_CONCURRENCY, MAX_SAMPLES, MAX_TOKENS, STYLES, Generation
from tui.cli.context import Context, F, sandbox_option, where_option
from tui.cli.runs import detach_option, follow

if TYPE_CHECKING:
    from store.filters import Filter


def _finite(ctx: click.Context, parameter: click.Parameter, number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise click.BadParameter("must be a number")
    return number


def number_option(
    flag: str, kind: click.IntRange | click.FloatRange, text: str, defaults: type = Generation
) -> Callable[[F], F]:
    default = getattr(defaults, flag.strip("-").replace("-", "_"))
    return click.option(
        flag, type=kind, default=default, show_default=True, metavar="N", callback=_finite, help=text
    )


def request_options(temperature: str, *, needs_model: bool = True, grades: bool = True) -> Callable[[F], F]:
    """Returns a decorator that adds the options of `request_settings`, and --detach.

    A command that `grades` the replies also gets --no-sandbox.
    """
    above_0, folder = (
        click.FloatRange(0, min_open=True),
        click.Path(exists=True, file_okay=False, path_type=Path),
    )
    options: list[Callable[[F], F]] = [
        click.option("--base-url", default="", metavar="URL", help="Such as http://127.0.0.1:8000/v1."),
        click.option("--model", required=needs_model, metavar="NAME", help="As the server knows it."),
        click.option("--name", default="", metavar="M", help="The model's name here, if it is another."),
        click.option("--templates", type=folder, help="A folder with your own wording."),
        number_option("--temperature", click.FloatRange(0), temperature),
        number_option("--top-p", click.FloatRange(0, 1), "By default the server's."),
        number_option(
            "--max-tokens",
            click.IntRange(1, MAX_TOKENS),
            "Of a reply with its reasoning. By default the server's, and 2,048 for completions.",
        ),
        click.option(
            "--extra", default="", metavar="JSON", help="More fields for each request. A null removes one."
        ),
        number_option("--concurrency", click.IntRange(1, MAX_CONCURRENCY), "Requests at once."),
        number_option("--rpm", above_0, "At most this many requests a minute."),
        number_option("--request-timeout", above_0, "Seconds to wait for a reply."),
        detach_option,
        *([sandbox_option] if grades else []),
    ]
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def request_settings(model: str | None, templates: Path | None, extra: str, **options: Any) -> Generation:
    from graders.workspace.generating.starting import extra_fields
    from graders.workspace.generating.template_files import read_own

    own = read_own(templates) if templates else {}
    return Generation(model=model or "", templates=own, extra=extra_fields(extra), **options)


def _asking_options(command: F) -> F:
    command = click.option("--style", type=click.Choice(STYLES), default="chat", show_default=True)(command)
    command = click.option(
        "--edit-format",
        type=click.Choice(EDIT_FORMATS),
        callback=lambda ctx, parameter, chosen: chosen or "",
        help="For a project: SEARCH/REPLACE blocks (the default), or whole files. A repair keeps the last.",
    )(command)
    return request_options("By default 0, and 0.8 for several samples.")(where_option(command))


@click.command()
@_asking_options
@number_option("--samples", click.IntRange(1, MAX_SAMPLES), "Replies to each problem.")
@click.option(
    "--batch-file", type=click.Path(path_type=Path), help="Ask no server: write an OpenAI Batch file."
)
@click.pass_obj
def generate(context: Context, /, **options: Any) -> None:
    """Ask a model for the replies that it lacks, and grade them as they arrive.

    The key comes from OPENAI_API_KEY. The same command resumes an unfinished run, and with a higher
    --max-tokens it asks again for the replies that were cut off.
    """
    _ask(context, **options)


@click.command()
@_asking_options
@click.option(
    "--scorer", default="", metavar="NAME", help="Send back the failures by this scorer, such as constraint."
)
@click.pass_obj
def repair(context: Context, /, scorer: str, **options: Any) -> None:
    """Send failures back with their diagnostics, and store the replies as the next round.

    Takes this model's failures, unless the filter has model: or sample:.
    """
    from graders.workspace import scoring

    _ask(
        context,
        repair=True,
        scorer=scoring.through(context.database, scorer.strip().lower()).scorer,
        **options,
    )


@click.command()
@request_options("By default 0.", grades=False)
@where_option
@click.option(
    "--scorer", default="", metavar="NAME", help="Only this scorer's verdicts, or the name for a rubric's."
)
@click.option(
    "--rubric",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A text that says what a reply must do to pass.",
)
@click.pass_obj
def judge(
    context: Context, /, selection: "Filter", rubric: Path | None, detach: bool, **options: Any
) -> None:
    """Ask a model for the verdicts that no rule can give, or judge any samples by your own rubric.

    The key comes from OPENAI_API_KEY. The same command resumes an unfinished run, and asks again only for
    what was left ungraded.
    """
    from graders.workspace.judging import rubric_files, starting
    from tui.cli import output

    if not options["base_url"]:
        raise click.UsageError("Missing option '--base-url'.")
    if rubric and not options["scorer"]:
        raise click.UsageError("--rubric needs a name for its verdicts, such as --scorer readable.")
    text, options["scorer"] = rubric_files.read(rubric) if rubric else "", options["scorer"].strip().lower()
    started = starting.start(context.database, selection, request_settings(**options), text)
    output.say(*started.notes)
    if started.runs:
        follow(context, started.runs, detach=detach)
    for name in () if detach else starting.scorers_in(started.runs):
        output.say(f"`codeeval-tui scores --scorer {name}` shows the scores.")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def templates(folder: Path) -> None:
    """Write the prompt templates into a folder, to be edited."""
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
