"""The commands that read and write files: `import`, `export` and `compile-test`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graders.engine.settings import Settings
from graders.model.text import printable
from tui.cli import completion
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    F,
    scorer_option,
    settings_options,
    where_option,
)
from tui.cli.reports import print_scores
from tui.cli.runs import follow

if TYPE_CHECKING:
    from graders.benchmarks.reader_types import ImportOptions
    from graders.workspace.importing.report import ImportReport
    from store.filters import Filter

PATH = click.Path(path_type=Path, readable=False)
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
COLUMN_ROLES = ("reply", "language", "model", "id", "tests", "prompt", "reference")
# Listed here for a shell's completion, which cannot wait for every benchmark to load.
BUILT_IN_EXPORTS = (
    *("csv", "jsonl", "markdown", "html", "latex", "figure", "parquet", "rows", "sft", "dpo"),
    *("aggregate", "details", "codeapex", "codabench", "cruxeval-x"),
    *("evalplus-samples", "evalplus-results", "livecodebench"),
)
PLUG_INS = "codeeval.benchmarks"


class _ExportCommand(Command):
    """The command `export`, whose help lists the exports, including those of plug-ins."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from graders.workspace.exporting.exports import offers

        general_first = sorted(offers().items(), key=lambda entry: bool(entry[1].benchmark))
        with formatter.section("Kinds"):
            formatter.write_dl([(name, printable(offer.export.description)) for name, offer in general_first])
        super().format_epilog(ctx, formatter)


def _check_export(ctx: click.Context, parameter: click.Parameter, name: str) -> str:
    if ctx.resilient_parsing:
        return name
    from graders.workspace.exporting.exports import offers

    return click.Choice(list(offers()), case_sensitive=False).convert(name, parameter, ctx)


def _complete_export(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from importlib.metadata import entry_points

    if not entry_points(group=PLUG_INS):
        return completion.plain_names(BUILT_IN_EXPORTS, start)
    from graders.workspace.exporting.exports import offers

    return completion.plain_names(offers(), start)


def import_options(command: F) -> F:
    """Adds the options by which a user says what files hold."""
    for option in reversed(
        [
            click.option(
                "--model",
                metavar="M",
                shell_complete=completion.models,
                help="The model's name. By default its folder's or file's.",
            ),
            click.option(
                "--benchmark",
                metavar="B",
                callback=_check_benchmark,
                help="Read the files as this benchmark's.",
            ),
            click.option("--group", metavar="G", help="The part of the benchmark that the replies answer."),
            click.option(
                "--dataset",
                default="",
                metavar="D",
                shell_complete=completion.stored_datasets,
                help="The dataset that the replies answer, if several fit.",
            ),
            click.option(
                "--answer-key", is_flag=True, help="The files are the key to multiple-choice questions."
            ),
            click.option(
                "--language", default="", metavar="L", help="The language, if a table has no such column."
            ),
            *(
                click.option(
                    f"--{role}-column",
                    metavar="C",
                    help=f"A table's {role} column.",
                )
                for role in COLUMN_ROLES
            ),
            click.option(
                "--compare",
                metavar="HOW",
                help="Compare outputs by lines, tokens, numbers, a tolerance or a checker's file.",
            ),
            click.option("--files", type=_FOLDER, help="The project that a table's replies change."),
            click.option("--test-files", type=_FOLDER, help="The tests to lay over that project."),
            click.option(
                "--virtualenv",
                type=_FOLDER,
                callback=_check_virtualenv,
                help="The Python environment for that project's tests.",
            ),
            click.option("--join", is_flag=True, help="Join models whose names differ only in the language."),
        ]
    ):
        command = option(command)
    return command


def _check_benchmark(ctx: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    if not name or ctx.resilient_parsing:
        return None
    from graders.benchmarks import registry

    if name.lower() not in registry.importable():
        raise click.BadParameter(f"use one of {', '.join(registry.importable())}.", param_hint="--benchmark")
    return name


def _check_virtualenv(ctx: click.Context, parameter: click.Parameter, folder: Path | None) -> str:
    if not folder or ctx.resilient_parsing:
        return ""
    from toolchains.machine import virtualenv

    if defect := virtualenv.defect(folder):
        raise click.BadParameter(printable(defect), param_hint="--virtualenv")
    return str(folder)


def take_import_options(values: dict[str, Any]) -> "ImportOptions":
    """Removes the import options, except `join`, from a command's `values`, and returns them."""
    from graders.benchmarks import comparing
    from graders.benchmarks.reader_types import ImportOptions

    columns = {role: values.pop(f"{role}_column") for role in COLUMN_ROLES}
    comparison = values.pop("compare")
    return ImportOptions(
        **{
            name: values.pop(name)
            for name in ("model", "benchmark", "group", "answer_key", "language", "dataset")
        },
        **{name: values.pop(name) for name in ("files", "test_files", "virtualenv")},
        columns={role: column for role, column in columns.items() if column is not None},
        comparing=comparing.parse(comparison) if comparison else None,
    )


@click.command("import", cls=Command, examples=["import replies.jsonl --model wren --language python"])
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@import_options
@click.option("--dry-run", "preview", is_flag=True, help="Show what would be taken, and store nothing.")
@click.pass_obj
def import_(context: Context, /, paths: tuple[Path, ...], join: bool, preview: bool, **values: Any) -> None:
    """Import datasets and replies from files, folders or archives.

    They may come in any order. Another database is merged into this one.
    """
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


@click.command(cls=_ExportCommand, examples=["export html --out report.html"])
@click.argument("kind", callback=_check_export, shell_complete=_complete_export)
@click.option(
    "--out",
    required=True,
    type=click.Path(readable=False, allow_dash=True),
    help="The file or folder, or - for stdout.",
)
@click.option(
    "--best",
    type=click.IntRange(min=1),
    metavar="N",
    help="For sft and dpo: replies or pairs per problem. By default 1.",
)
@click.option(
    "--reasoning/--no-reasoning",
    default=None,
    help="For sft and dpo: keep the model's reasoning (the default), or drop it.",
)
@where_option
@scorer_option
@click.pass_obj
def export(
    context: Context, kind: str, out: str, best: int | None, reasoning: bool | None, selection: "Filter"
) -> None:
    """Write results as a table, a report or training data."""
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


@click.command(
    "compile-test",
    cls=Command,
    examples=["compile-test --output_dir replies --prompt_dir prompts\n--detail_dir details"],
)
@click.option(
    "--output_dir", "--output-dir", required=True, type=PATH, help="The models' folders of replies."
)
@click.option("--prompt_dir", "--prompt-dir", required=True, type=PATH, help="The prompt files.")
@click.option("--detail_dir", "--detail-dir", required=True, type=PATH, help="Where the details go.")
@click.option("--save_path", "--save-path", type=PATH, help="Where the aggregate goes.")
@click.option("--model", metavar="M", help="Take only this model.")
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
    """Import, grade and export, as MultiCodeIF's script does."""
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
        must_redo = settings.timeout or settings.no_cache or settings.cold
        follow(
            context, (control.rerun if must_redo else control.grade)(context.database, selection, settings)
        )
        for kind, path in targets.items():
            output.say(exports.export(context.database, kind, selection, path))
        print_scores(context, selection)
    if report.errors:
        raise click.exceptions.Exit(1)


def print_report(report: "ImportReport") -> None:
    """Says what an import has taken, and what it has not."""
    from tui.cli import output

    output.say(*report.summary(), *report.remarks(), *report.leftovers())
    output.say(*(f"Warning: {line}" for line in report.warnings()))
    output.say(*(f"Error: {line}" for line in report.complaints()))
