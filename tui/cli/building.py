"""The `build` command."""

from pathlib import Path
from typing import Any

import click

from graders.engine.settings import Settings
from graders.workspace.building.settings import COOL, Build
from tui.cli.context import Context
from tui.cli.generating import number_option, request_options, request_settings
from tui.cli.help import Command
from tui.cli.options import (
    json_option,
    sandbox_option,
)
from tui.cli.runs import follow

_UP_TO_100 = click.IntRange(0, 100)


@click.command(
    cls=Command,
    examples=["build functions.jsonl --out built --model wren\n--base-url http://127.0.0.1:8000/v1"],
)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The folder for the dataset."
)
@click.option(
    "--languages", default="", metavar="L,L", help="The languages. By default all that are installed."
)
@click.option(
    "--steps", default="", metavar="N,N-N", help="The steps, by default 1-7. Only 4 to 6 need a server."
)
@request_options(needs_model=False)
@number_option("--temperature", click.FloatRange(0), f"The first round's temperature. By default {COOL}.")
@number_option("--tries", click.IntRange(1, 100), "Translations of each function.", Build)
@number_option("--repairs", _UP_TO_100, "Times that a failure is sent back.", Build)
@number_option("--rounds", _UP_TO_100, "Further rounds, at most.", Build)
@number_option("--budget", click.IntRange(0, 10**9), "Replies in steps 4 and 5, at most.", Build)
@click.option("--strong-model", default="", metavar="NAME", help="The model for step 6.")
@click.option(
    "--strong-base-url",
    default="",
    metavar="URL",
    help="Its server, if another, with the key in CODEEVAL_STRONG_API_KEY.",
)
@number_option("--strong-turns", _UP_TO_100, "Times that it may repair.", Build)
@sandbox_option
@json_option
@click.pass_obj
def build(
    context: Context,
    /,
    file: Path,
    out: Path,
    languages: str,
    steps: str,
    detach: bool,
    no_sandbox: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Turn Python functions into a benchmark in many languages.

    FILE is JSON Lines with id, code, input and output. The steps are: 1 run, 2 infer types, 3 write checks, 4
    translate, 5 repair, 6 ask a stronger model, 7 write. The same command resumes.
    """
    from graders.workspace.building import ledger, starting, summary
    from tui.cli import output

    step_numbers = starting.parse_steps(steps)
    installed, missing = starting.choose_languages(languages, step_numbers)
    if missing:
        output.say(f"Warning: left out, since they are not installed: {', '.join(missing)}.")
    build_options = {name: options.pop(name) for name in list(options) if hasattr(Build, name)}
    settings = Build(
        out=str(out.resolve()),
        asking=request_settings(**options),
        languages=installed,
        steps=step_numbers,
        **build_options,
    )
    started = starting.start(context.database, file, settings, Settings(no_sandbox=no_sandbox))
    follow(context, started, detach=detach)
    if not detach:
        settings = Build.of(started[0].settings)
        with context.database.read() as session:
            standings = ledger.read(session, settings.group)
            counts = summary.counts(session, settings, standings)
        if rows := ledger.yields(standings):
            output.records(rows, as_json=as_json, otherwise="")
        output.say(counts, summary.result(settings, standings))
