"""The commands `libraries`, and `libraries add`, `list`, `remove` and `lock`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.engine.settings import Settings
from tui.cli.context import Context
from tui.cli.help import Group
from tui.cli.options import (
    NUMBER,
    json_option,
    where_option,
    yes_option,
)

if TYPE_CHECKING:
    from store.filters import Filter
    from toolchains.libraries.library import Ecosystem, Library
    from toolchains.setup.libraries.installation import Installation, InstallResult
    from toolchains.setup.libraries.plan import LibraryPlan


@click.group(invoke_without_command=True, cls=Group, examples=["libraries --where lang:rust"])
@where_option
@json_option
@click.pass_context
def libraries(ctx: click.Context, selection: "Filter", as_json: bool) -> None:
    """List the libraries that samples lack, or install them."""
    from graders.workspace import libraries
    from tui.cli import output

    if ctx.invoked_subcommand:
        if selection or as_json:
            raise click.UsageError(f"Put the options after `{ctx.invoked_subcommand}`.")
        return
    with ctx.obj.database.read() as session:
        needs = libraries.needs(session, selection, libraries.Installed())
    if as_json:
        output.json_lines(
            {
                "language": need.language,
                "library": need.library,
                "samples": need.samples,
                "installed": bool(need.version),
                "package": need.known.package if need.known else None,
                "benchmark": need.owner or None,
            }
            for need in needs
        )
    elif needs:
        rows = [(need.language, need.library, f"{need.samples:,}", need.state) for need in needs]
        output.table(("language", "library", "samples", "state"), rows, right=("samples",))
        if libraries.from_catalogue(needs):
            output.say("`codeeval-tui libraries add --missing --rerun` installs those of the catalogue.")
    else:
        output.say("No sample here lacks a library.")


@libraries.command(examples=["libraries add --missing --rerun"])
@click.argument("words", nargs=-1, metavar="[LANGUAGE NAME...]")
@click.option("--missing", is_flag=True, help="Install the catalogue's libraries that samples lack.")
@click.option("--top", type=NUMBER, metavar="N", help="With --missing, take only the N most needed.")
@click.option("--for", "benchmark", metavar="B", help="Install this benchmark's own set.")
@click.option(
    "--lock", type=click.Path(path_type=Path), metavar="FILE", help="Install the sets of a lock file."
)
@click.option(
    "--from",
    "source",
    type=click.Choice(["registry", "debian"], case_sensitive=False),
    default="registry",
    help="Use the language's registry (the default) or Debian's packages.",
)
@where_option
@click.option("--rerun", is_flag=True, help="Then rerun the samples that lacked them.")
@yes_option
@click.option("--dry-run", is_flag=True, help="Show the plan and install nothing.")
@click.pass_obj
def add(
    context: Context,
    words: Sequence[str],
    missing: bool,
    top: int | None,
    benchmark: str | None,
    lock: Path | None,
    source: str,
    selection: "Filter",
    rerun: bool,
    yes: bool,
    dry_run: bool,
) -> None:
    """Install libraries for grading, after showing the plan.

    NAME is a package or an import name, as in numpy, rand@0.8.5, tokio[full] or org.json:json:20240303.
    """
    from graders.workspace import libraries
    from toolchains.libraries.library import Ecosystem, LibrarySource
    from toolchains.setup.libraries import plan, requesting
    from toolchains.setup.libraries.installation import Installation
    from tui.cli import output

    if bool(words) + missing + bool(lock) + bool(benchmark) != 1 or len(words) == 1:
        raise click.UsageError("Give a language and at least one name, or --missing, --for B or --lock FILE.")
    if top and not missing:
        raise click.UsageError("--top goes with --missing.")
    installation, needs = Installation(), []
    if missing or rerun:
        with context.database.read() as session:
            needs = libraries.needs(session, selection, libraries.Installed())
        needs = [need for need in needs if missing or not need.version]
    if lock:
        planned = plan.restoring(requesting.read_locks(lock))
    elif missing:
        planned = libraries.plan_for(installation, needs, LibrarySource(source), top)
    elif benchmark:
        owner, requested = _set_of(context, benchmark)
        planned = installation.plan({Ecosystem.PYTHON: requested}, LibrarySource(source), owner)
    else:
        ecosystem = _ecosystem(words[0])
        requested = [requesting.library_of(ecosystem, word) for word in words[1:]]
        by_name = {library.name: library for library in requested}
        planned = installation.plan({ecosystem: list(by_name.values())}, LibrarySource(source))
    output.say(*planned.lines() or ["There is nothing to install."])
    if planned.refused and not missing:
        raise click.ClickException("Nothing was installed.")
    if dry_run:
        return
    if planned.changes and not yes:
        if not sys.stdin.isatty():
            raise click.ClickException("Nothing was installed. Pass --yes to go ahead without a terminal.")
        click.confirm("Go ahead?", default=True, abort=True, err=True)
    results = _carry_out(installation, planned)
    samples = libraries.affected(selection, results, needs)
    if samples and rerun:
        _rerun(context, samples)
    elif samples:
        output.say("Samples keep their verdicts until `codeeval-tui rerun --where blame:dependency`.")
    if not all(result.succeeded for result in results):
        raise click.exceptions.Exit(1)


@libraries.command("list", examples=["libraries list"])
@json_option
def list_(as_json: bool) -> None:
    """List the installed libraries, with their versions."""
    from graders.workspace.libraries import Installed
    from toolchains.libraries import storage
    from tui.cli import output

    installed = Installed()
    rows: list[dict[str, object]] = []
    for library_set in storage.every_set():
        lock = library_set.lock
        is_usable = library_set.folder in (
            usable.folder for usable in installed.sets(lock.ecosystem, lock.owner)
        )
        rows += (
            {
                "language": lock.ecosystem,
                "library": library.name,
                "package": library.package,
                "version": library_set.record.versions[library.name],
                "source": lock.source,
                "usable": is_usable if as_json else "yes" if is_usable else "no",
                "benchmark": lock.owner or (None if as_json else "all"),
            }
            for library in lock.libraries
        )
        if not is_usable:
            compiler = library_set.record.compiler
            flags = f"--for {lock.owner} --from {lock.source}" if lock.owner else f"--from {lock.source}"
            output.say(
                f"The {lock.ecosystem} libraries were built for {compiler}, which is not in"
                f" use now. Adding any of them again, {flags}, rebuilds them all."
            )
    output.records(rows, as_json=as_json, otherwise="No library is installed.")


@libraries.command(examples=["libraries remove rust rand"])
@click.argument("language", required=False)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--all", "everything", is_flag=True, help="Remove all of the language's shared libraries.")
@click.option("--for", "benchmark", metavar="B", help="Remove this benchmark's own set.")
@click.option("-y", "--yes", is_flag=True, hidden=True, expose_value=False)
def remove(language: str | None, names: Sequence[str], everything: bool, benchmark: str | None) -> None:
    """Remove libraries, and rebuild the rest of their set."""
    from toolchains.setup.libraries import plan
    from toolchains.setup.libraries.installation import Installation
    from tui.cli import output

    if benchmark and not language:
        language, everything = "python", True
    if not language or bool(names) == everything:
        raise click.UsageError("Give a language with at least one name or --all, or give --for B.")
    planned = plan.removing(_ecosystem(language), None if everything else names, benchmark or "")
    if not planned.changes:
        output.say(f"No library is installed for that {'benchmark' if benchmark else 'language'}.")
    if not all(result.succeeded for result in _carry_out(Installation(), planned)):
        raise click.exceptions.Exit(1)


@libraries.command("lock", examples=["libraries lock --out libraries.lock"])
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="The file to write. By default it prints."
)
def lock_(out: Path | None) -> None:
    """Write the exact versions, for `libraries add --lock`."""
    from graders.files.atomic import write_files
    from toolchains.libraries import storage
    from toolchains.setup.libraries import requesting

    text = requesting.lock_text([library_set.lock for library_set in storage.every_set()])
    if out and str(out) != "-":
        write_files({out: [text.encode()]})
    else:
        click.echo(text, nl=False)


def _set_of(context: Context, benchmark: str) -> "tuple[str, list[Library]]":
    """Returns a benchmark's name and libraries. The database is opened only for a benchmark file's."""
    from graders.workspace import libraries

    if benchmark.lower() in libraries.library_sets(None):
        return benchmark.lower(), libraries.set_of(benchmark.lower(), None)
    with context.database.read() as session:
        return benchmark, libraries.set_of(benchmark, session)


def _ecosystem(word: str) -> "Ecosystem":
    from graders.model.text import printable
    from toolchains.errors import ExpectedError
    from toolchains.setup.libraries import requesting

    try:
        return requesting.ecosystem_of(word)
    except ExpectedError as error:
        raise click.UsageError(printable(str(error))) from error


def _carry_out(installation: "Installation", planned: "LibraryPlan") -> list["InstallResult"]:
    from tui.cli import output

    results = []
    try:
        for result in installation.carry_out(planned, output.say):
            output.say(result.message if result.succeeded else f"Error: {result.message}")
            results.append(result)
    finally:
        installation.stop()
    return results


def _rerun(context: Context, samples: "Filter") -> None:
    from graders.workspace.libraries import Rerun
    from tui.cli import output, runs

    rerun = Rerun(context.database, samples, Settings())
    if rerun.runs:
        runs.follow(context, rerun.runs)
    output.say(*rerun.summary())
