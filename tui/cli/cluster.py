"""The commands `cluster init`, `serve`, `join` and `status`."""

from pathlib import Path

import click

from tui.cli.help import Group
from tui.cli.options import (
    jobs_option,
    json_option,
    sandbox_option,
    tls_option,
)


@click.group(cls=Group, examples=["cluster status 10.0.0.1:8786"])
def cluster() -> None:
    """Spread grading over several machines."""


@cluster.command(examples=["cluster init certificates"])
@click.argument("folder", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
def init(folder: Path | None) -> None:
    """Make the certificates that every member needs."""
    from graders.cluster import certificates
    from tui.cli import output

    output.say(certificates.create(certificates.folder_of(folder)))


@cluster.command(examples=["cluster serve --tls certificates"])
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8786,
    show_default=True,
    metavar="N",
    help="The port to listen on.",
)
@click.option("--host", default="0.0.0.0", show_default=True, metavar="H", help="The address to listen on.")
@tls_option
def serve(port: int, host: str, tls: str) -> None:
    """Run the cluster's scheduler."""
    import asyncio

    from graders.cluster import services
    from tui.cli import output

    asyncio.run(services.serve(host, port, tls, output.say))


@cluster.command(examples=["cluster join 10.0.0.1:8786 --tls certificates"])
@click.argument("address")
@tls_option
@jobs_option
@click.option("--languages", default="", metavar="L,L", help="Offer only these languages.")
@sandbox_option
def join(address: str, tls: str, jobs: int | None, languages: str, no_sandbox: bool) -> None:
    """Add this machine to a cluster, until it is stopped."""
    import asyncio

    from graders.cluster import services
    from graders.workspace.running.control import language_name
    from toolchains.allowance import allowed_cores
    from toolchains.languages import BY_NAME
    from tui.cli import output

    names = list(dict.fromkeys(filter(None, map(language_name, languages.split(","))))) or list(BY_NAME)
    asyncio.run(
        services.join(address, tls, names, jobs or allowed_cores(), output.say, no_sandbox=no_sandbox)
    )


@cluster.command(examples=["cluster status 10.0.0.1:8786"])
@click.argument("address")
@tls_option
@json_option
def status(address: str, tls: str, as_json: bool) -> None:
    """List the cluster's machines and their toolchains."""
    from graders.cluster import roster
    from tui.cli import output

    rows = [box.row for box in roster.fetch_boxes(address, tls)]
    for row in () if as_json else rows:
        offered = [*row["toolchains"], *row.pop("latest")]
        row["libraries"] = ", ".join(
            f"{len(names)} for {language}" for language, names in row["libraries"].items()
        )
        row["toolchains"] = row.pop("refusal") or ", ".join(offered)
    output.records(rows, as_json=as_json, otherwise="No box has joined.")
