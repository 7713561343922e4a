"""The commands `doctor` and `setup`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui.cli.help import Command
from tui.cli.options import (
    json_option,
    yes_option,
)

if TYPE_CHECKING:
    from toolchains.setup.doctor import HealthCheck
    from toolchains.setup.installation import SetupAction

names_argument = click.argument("words", nargs=-1, metavar="[NAME]...")


@click.command(cls=Command, examples=["doctor rust go"])
@names_argument
@json_option
def doctor(words: Sequence[str], as_json: bool) -> None:
    """Test the sandbox, the toolchains and the test frameworks.

    It fails if the sandbox, or something that you named, does not work.
    """
    from toolchains import languages
    from toolchains.setup import doctor
    from tui.cli import output

    names = _names(words)
    if as_json and not words:  # a script may expect every row to be ok
        names = [name for name in names if name not in (*languages.LATEST, *languages.FRAMEWORKS)]
    findings = _examine(names)
    if as_json:
        output.json_lines(asdict(finding) | {"ok": finding.works} for finding in findings)
    else:
        _print(findings)
    if any(not finding.works and (words or finding.name == doctor.SANDBOX) for finding in findings):
        raise click.exceptions.Exit(1)


@click.command(cls=Command, examples=["setup rust junit"])
@names_argument
@yes_option
@click.option("--dry-run", is_flag=True, help="Show the commands and run none.")
@click.option(
    "--guesslang-wheel",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Take guesslang 2.2.1's wheel from this file.",
)
def setup(words: Sequence[str], yes: bool, dry_run: bool, guesslang_wheel: Path | None) -> None:
    """Install the sandbox, toolchains and test frameworks.

    NAME is sandbox, guesslang, a language, a test framework, frameworks for all of those, or latest for the
    current compilers. By default it installs whatever is missing or old.
    """
    from toolchains.setup import doctor, installation
    from tui.cli import output

    output.say("Looking at what is installed…")
    names = _names(words)
    missing = installation.wanting(names)
    if not missing and not guesslang_wheel:
        output.say("Everything is installed and current.")
        return
    succeeded = _install(missing, guesslang_wheel, ask=not yes, dry_run=dry_run)
    if dry_run:
        return
    tried = [finding.name for finding in missing]
    # Toolchains that were found before the sandbox was installed have not been self-tested yet.
    untested = [name for name in names if name not in tried] if doctor.SANDBOX in tried else []
    if (
        untested
        and next(doctor.findings([doctor.SANDBOX])).works
        and (also_missing := installation.wanting(untested))
    ):
        succeeded &= _install(also_missing, None, ask=not yes, dry_run=False)
        tried += [finding.name for finding in also_missing]
    findings = _examine(tried)
    _print(findings)
    # Unless the user named it, a toolchain that no package source offers gets advice and is not a failure.
    needed = [
        finding
        for finding in findings
        if words or (installation.can_install(finding.name) and not finding.is_optional)
    ]
    if not succeeded or not all(finding.works for finding in needed):
        raise click.exceptions.Exit(1)


def _install(
    missing: Sequence["HealthCheck"], guesslang_wheel: Path | None, *, ask: bool, dry_run: bool
) -> bool:
    from toolchains.setup import installation
    from tui.cli import output

    if refresh := installation.refresh_index(missing):
        output.say(f"{'Would first run' if dry_run else 'Reading the package lists'}: {refresh.shown}")
        if not dry_run:
            _perform(refresh)
    planned = installation.setup(missing, guesslang_wheel)
    output.say(*(f"To get {name}, {advice}." for name, advice in planned.advice.items()))
    if planned.actions:
        output.say("Would run:" if dry_run else "Will run:")
        click.echo("\n".join(f"  {action.shown}" for action in planned.actions))
    if dry_run:
        return True
    if planned.actions and ask and sys.stdin.isatty():
        click.confirm("Go ahead?", default=True, abort=True, err=True)
    succeeded = [_perform(action) or action.optional for action in planned.actions]
    return all(succeeded)


def _names(words: Sequence[str]) -> list[str]:
    from graders.model.text import printable
    from toolchains.errors import ExpectedError
    from toolchains.setup import doctor

    try:
        return doctor.known_names(words)
    except ExpectedError as error:
        raise click.UsageError(printable(str(error))) from error


def _perform(action: "SetupAction") -> bool:
    from toolchains.errors import ExpectedError
    from tui.cli import output

    try:
        action.perform()
    except ExpectedError as error:
        output.say(f"Error: {error}")
        return False
    return True


def _examine(names: Sequence[str]) -> list["HealthCheck"]:
    from toolchains.setup import doctor
    from tui.cli import output

    findings: list[HealthCheck] = []
    with output.progress("Self-testing") as update:
        update(0, len(names))
        for finding in doctor.findings(names):
            findings.append(finding)
            update(len(findings), len(names), finding.name)
    return findings


def _print(findings: Sequence["HealthCheck"]) -> None:
    from tui.cli import output

    rows = [
        (finding.name, finding.state, finding.version, finding.message or finding.path)
        for finding in findings
    ]
    output.table(("name", "state", "version", "details"), rows, longest=2000)
