"""The commands that read and write files: `import`, `export` and `compile-test`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graders.engine.settings import Settings
from graders.model.text import printable
from tui.cli.context import Context, F, scorer_option, settings_options, where_option
from tui.cli.reports import print_scores
from tui.cli.runs import follow

if TYPE_CHECKING:
    from graders.benchmarks.reading import ImportOptions
    from graders.workspace.importing.report import ImportReport
    from store.filters import Filter

PATH = click.Path(path_type=Path, readable=False)
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
COLUMN_ROLES = ("reply", "language", "model", "id", "tests", "prompt", "reference")


class _ExportName(click.Choice[str]):
    """The choice among exports. It loads plug-ins only when used, so that other commands start quickly."""

    def __init__(self) -> None:
        self.case_sensitive = False

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from graders.workspace.exporting.exports import offers

        return list(offers())


def import_options(command: F) -> F:
    """Adds the options by which a user says what files hold."""
    for option in reversed(
        [
            click.option("--model", metavar="M", help="The model's name. By default its folder's or file's."),
            click.option(
                "--benchmark", metavar="B", callback=_benchmark, help="Read the files as this benchmark's."
            ),
            click.option(
                "--group", metavar="G", help="The replies' group, where their file's name does not say it."
            ),
            click.option(
                "--dataset",
                default="",
                metavar="D",
                help="The dataset that the replies answer, if several fit.",
            ),
            click.option(
                "--answer-key", is_flag=True, help="The files are the key to multiple-choice questions."
            ),
            click.option(
                "--language", default="", metavar="L", help="For a table of replies that has no such column."
            ),
            *(
                click.option(
                    f"--{role}-column",
                    metavar="C",
                    help=f"For a table: the column with the {role}.",
                )
                for role in COLUMN_ROLES
            ),
            click.option(
                "--compare",
                metavar="HOW",
                help="For a table's tests: lines, tokens, numbers, a tolerance such as 1e-4, "
                "or a checker's file.",
            ),
            click.option("--files", type=_FOLDER, help="For a table: the project that its replies change."),
            click.option(
                "--test-files", type=_FOLDER, help="For a table: the tests to lay over the project."
            ),
            click.option(
                "--virtualenv",
                type=_FOLDER,
                callback=_virtualenv,
                help="For a project: the Python environment in which its tests run.",
            ),
            click.option(
                "--join", is_flag=True, help="Take names that differ only in the language for one model's."
            ),
        ]
    ):
        command = option(command)
    return command


def _benchmark(ctx: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if not name:
        return None
    from graders.benchmarks import registry

    if name.lower() not in registry.importable():
        raise click.BadParameter(f"use one of {', '.join(registry.importable())}.", param_hint="--benchmark")
    return name


def _virtualenv(ctx: click.Context, parameter: click.Parameter, folder: Path | None) -> str:
    if not folder:
        return ""
    from toolchains.machine import virtualenv

    if defect := virtualenv.defect(folder):
        raise click.BadParameter(printable(defect), param_hint="--virtualenv")
    return str(folder)


def take_import_options(values: dict[str, Any]) -> "ImportOptions":
    """Takes the values of `import_options`, all but `join`, out of a command's."""
    from graders.benchmarks import comparing
    from graders.benchmarks.reading import ImportOptions

    named, how = {role: values.pop(f"{role}_column") for role in COLUMN_ROLES}, values.pop("compare")
    return ImportOptions(
        **{
            name: values.pop(name)
            for name in ("model", "benchmark", "group", "answer_key", "language", "dataset")
        },
        **{name: values.pop(name) for name in ("files", "test_files", "virtualenv")},
        columns={role: column for role, column in named.items() if column is not None},
        comparing=comparing.parse(how) if how else None,
    )


@click.command("import")
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@import_options
@click.option("--dry-run", "preview", is_flag=True, help="Show what would be taken, and store nothing.")
@click.pass_obj
def import_(context: Context, /, paths: tuple[Path, ...], join: bool, preview: bool, **values: Any) -> None:
    """Import datasets and replies from files, folders or archives, or merge another database."""
    from graders.workspace.importing import inventory
    from graders.workspace.importing.importer import import_paths
    from tui.cli import output

    options = replace(take_import_options(values), preview=preview)
    with output.progress("Importing") as update:
        report = import_paths(context.database, paths, options, update)
    print_report(report)
    if joinable := report.joinable(at_least=1 if join else 2):
        question = printable(inventory.join_question(joinable))
        if preview or not (join or (sys.stdin.isatty() and sys.stdout.isatty())):
            output.say(f"{question} --join does it.")
        elif join or click.confirm(question, default=True):
            output.say(inventory.join_models(context.database, joinable))
    if report.errors:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("kind", type=_ExportName())
@click.option(
    "--out",
    required=True,
    type=click.Path(readable=False, allow_dash=True),
    help="The file, - for stdout or, for a kind that writes several, the folder.",
)
@click.option(
    "--best",
    type=click.IntRange(min=1),
    metavar="N",
    help="For sft and dpo: take up to N replies or pairs for each problem. By default 1.",
)
@click.option(
    "--reasoning/--no-reasoning",
    default=None,
    help="For sft and dpo: keep the model's reasoning in <think> tags, as by default, or leave it out.",
)
@where_option
@scorer_option
@click.pass_obj
def export(
    context: Context, kind: str, out: str, best: int | None, reasoning: bool | None, selection: "Filter"
) -> None:
    """Write results to a file or folder."""
    from graders.workspace.exporting import exports
    from graders.workspace.exporting.selected import TRAINING, TrainingOptions
    from tui.cli import output

    if kind not in TRAINING and (best or reasoning is not None):
        raise click.UsageError("--best and --reasoning go with sft and dpo.")
    options = TrainingOptions(best or 1, with_reasoning=reasoning is not False)
    if out == "-":
        output.say(exports.export_to_stdout(context.database, kind, selection, sys.stdout.buffer, options))
    else:
        output.say(exports.export(context.database, kind, selection, Path(out), options))


@click.command("compile-test")
@click.option(
    "--output_dir", "--output-dir", required=True, type=PATH, help="The models' folders of replies."
)
@click.option("--prompt_dir", "--prompt-dir", required=True, type=PATH, help="The prompt files.")
@click.option("--detail_dir", "--detail-dir", required=True, type=PATH, help="Where the details go.")
@click.option("--save_path", "--save-path", type=PATH, help="Where the aggregate goes.")
@click.option("--model", metavar="M", help="Only this model.")
@settings_options
@click.pass_obj
def compile_test(
    context: Context,
    /,
    output_dir: Path,
    prompt_dir: Path,
    detail_dir: Path,
    save_path: Path | None,
    model: str | None,
    **options: Any,
) -> None:
    """MultiCodeIF's script: import, grade and export in one go."""
    from graders.files.atomic import require_writable
    from graders.workspace.compile_test import import_folders
    from graders.workspace.exporting import exports
    from graders.workspace.running import control
    from tui.cli import output

    targets = {"details": detail_dir} | ({"aggregate": save_path} if save_path else {})
    for kind, path in targets.items():
        require_writable(path, folder=kind == "details")
    with output.progress("Importing") as update:
        report, selection = import_folders(context.database, output_dir, prompt_dir, model, update)
    print_report(report)
    if selection:
        settings = Settings(**options)
        # Verdicts already in the database were not reached under these settings, so they are redone.
        again = settings.timeout or settings.no_cache or settings.cold
        follow(context, (control.rerun if again else control.grade)(context.database, selection, settings))
        for kind, path in targets.items():
            output.say(exports.export(context.database, kind, selection, path))
        print_scores(context, selection)
    if report.errors:
        raise click.exceptions.Exit(1)


def print_report(report: "ImportReport") -> None:
    from tui.cli import output

    output.say(*report.summary(), *report.remarks(), *report.leftovers())
    output.say(*(f"Warning: {line}" for line in report.warnings()))
    output.say(*(f"Error: {line}" for line in report.complaints()))
