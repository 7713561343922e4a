"""The commands `datasets` and `datasets get`."""

import click

from tui.cli import completion
from tui.cli.context import Context
from tui.cli.data import print_report
from tui.cli.help import Group
from tui.cli.options import (
    json_option,
)


@click.group(invoke_without_command=True, cls=Group, examples=["datasets"])
@json_option
@click.pass_context
def datasets(ctx: click.Context, as_json: bool) -> None:
    """List the public datasets, or download one."""
    from graders.workspace.datasets import catalogue
    from tui.cli import output

    if ctx.invoked_subcommand:
        return
    if as_json:
        output.json_lines(
            {
                **dataset.model_dump(include={"name", "benchmark", "about", "licence", "revision"}),
                "source": f"https://{dataset.source}",
                "releases": list(dataset.releases),
                "downloaded": dataset.is_downloaded,
                "files": [
                    {
                        "address": dataset.address(path),
                        "path": str(dataset.folder / path),
                        "sha256": checksum or None,
                    }
                    for path, checksum in dataset.files.items()
                ],
            }
            for dataset in catalogue.every()
        )
        return
    rows = [
        (
            dataset.name,
            "yes" if dataset.is_downloaded else "",
            dataset.licence,
            dataset.pinned_by,
            dataset.source,
            dataset.about,
        )
        for dataset in catalogue.every()
    ]
    output.table(("name", "here", "licence", "pinned by", "source", "content"), rows)
    output.say("`codeeval-tui datasets get NAME` downloads and imports one.")


@datasets.command(examples=["datasets get humaneval-plus livecodebench:release_v5"])
@click.argument(
    "names", nargs=-1, required=True, metavar="NAME...", shell_complete=completion.public_datasets
)
@click.pass_obj
def get(context: Context, names: tuple[str, ...]) -> None:
    """Download datasets and import them.

    Files that are already here are not downloaded again.
    """
    from graders.workspace.datasets import catalogue, getting
    from tui.cli import output

    for dataset in [catalogue.named(name) for name in names]:
        output.say(f"{dataset.name}: from {dataset.source}. Licence: {dataset.licence}.")
        with output.progress(dataset.name) as update:
            report = getting.get(context.database, dataset, update)
        print_report(report)
        if report.errors:
            raise click.exceptions.Exit(1)
