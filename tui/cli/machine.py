"""`doctor` and `setup`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui.cli.context import json_option

if TYPE_CHECKING:
    from graders.health import Check
    from graders.installation import Action

names_argument = click.argument("words", nargs=-1, metavar="[NAME]...")


@click.command()
@names_argument
@json_option
def doctor(words: Sequence[str], as_json: bool) -> None:
    """Self-test the sandbox and each toolchain.

    Fails if the sandbox or something that you named does not work.
    """
    from graders import health
    from tui.cli import output

    checks = _examine(_names(words))
    if as_json:
        output.json_lines(asdict(check) | {"ok": check.works} for check in checks)
    else:
        _print(checks)
    if any(not check.works and (words or check.name == health.SANDBOX) for check in checks):
        raise click.exceptions.Exit(1)


@click.command()
@names_argument
@click.option("-y", "--yes", is_flag=True, help="Do not ask before installing.")
@click.option("--dry-run", is_flag=True, help="Show the commands and run none.")
@click.option(
    "--guesslang-wheel", type=click.Path(path_type=Path), help="Take guesslang 2.2.1's wheel from this file."
)
def setup(words: Sequence[str], yes: bool, dry_run: bool, guesslang_wheel: Path | None) -> None:
    """Install bubblewrap, guesslang's model and the toolchains.

    NAME is sandbox, guesslang or a language; by default all. Shows each command first, and on a terminal
    asks.
    """
    from graders import health, installation
    from tui.cli import output

    output.say("Looking at what is installed…")
    names = _names(words)
    wanted = installation.wanting(names)
    if not wanted and not guesslang_wheel:
        output.say("Everything is installed and current.")
        return
    succeeded = _install(wanted, guesslang_wheel, ask=not yes, dry_run=dry_run)
    if dry_run:
        return
    tried = [check.name for check in wanted]
    # What was found before there was a sandbox has yet to be tested.
    untested = [name for name in names if name not in tried] if health.SANDBOX in tried else []
    if untested and next(health.checks([health.SANDBOX])).works and (more := installation.wanting(untested)):
        succeeded &= _install(more, None, ask=not yes, dry_run=False)
        tried += [check.name for check in more]
    checks = _examine(tried)
    _print(checks)
    # With no name given, what no package source has is advice, and no failure.
    needed = [check for check in checks if words or installation.can_install(check.name)]
    if not succeeded or not all(check.works for check in needed):
        raise click.exceptions.Exit(1)


def _install(wanted: Sequence["Check"], guesslang_wheel: Path | None, *, ask: bool, dry_run: bool) -> bool:
    from graders import installation
    from tui.cli import output

    if refresh := installation.refresh_index(wanted):
        output.say(f"{'Would first run' if dry_run else 'Reading the package lists'}: {refresh.shown}")
        if not dry_run:
            _perform(refresh)
    planned = installation.setup(wanted, guesslang_wheel)
    output.say(*(f"To get {name}, {advice}." for name, advice in planned.advice.items()))
    if planned.actions:
        output.say("Would run:" if dry_run else "Will run:")
        click.echo("\n".join(f"  {action.shown}" for action in planned.actions))
    if dry_run:
        return True
    if planned.actions and ask and sys.stdin.isatty():
        click.confirm("Go ahead?", default=True, abort=True, err=True)
    succeeded = [_perform(action) for action in planned.actions]
    return all(succeeded)


def _names(words: Sequence[str]) -> list[str]:
    from graders import health
    from graders.errors import UserError
    from graders.text import printable

    try:
        return health.known_names(words)
    except UserError as error:
        raise click.UsageError(printable(str(error))) from error


def _perform(action: "Action") -> bool:
    from graders.errors import UserError
    from tui.cli import output

    try:
        action.perform()
    except UserError as error:
        output.say(f"Error: {error}")
        return False
    return True


def _examine(names: Sequence[str]) -> list["Check"]:
    from graders import health
    from tui.cli import output

    checks: list[Check] = []
    with output.progress("Self-testing") as update:
        update(0, len(names))
        for check in health.checks(names):
            checks.append(check)
            update(len(checks), len(names), check.name)
    return checks


def _print(checks: Sequence["Check"]) -> None:
    from tui.cli import output

    rows = [(check.name, check.state, check.version, check.message or check.path) for check in checks]
    output.table(("name", "state", "version", "details"), rows)
