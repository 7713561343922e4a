"""The command `serve`."""

import math
import signal
from contextlib import suppress

import click

from graders.engine.settings import Settings
from graders.service.limits import LONGEST_SECONDS, ServiceLimits
from tui.cli.context import Context
from tui.cli.help import Command
from tui.cli.options import (
    NUMBER,
    cluster_option,
    jobs_option,
    tls_option,
)

_DEFAULT_LIMITS = ServiceLimits()


@click.command(cls=Command, examples=["serve --port 8080 --record"])
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="H",
    help="The address to listen on. Any but loopback needs a token.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8080,
    show_default=True,
    metavar="N",
    help="The port, or 0 for a free one.",
)
@click.option(
    "--token",
    envvar="CODEEVAL_TOKEN",
    default="",
    metavar="T",
    help="What clients must send. By default CODEEVAL_TOKEN, which other users cannot see.",
)
@click.option("--record", is_flag=True, help="Store what /v1/grade grades in the database.")
@jobs_option
@click.option(
    "--timeout",
    type=click.FloatRange(0, LONGEST_SECONDS, min_open=True),
    metavar="S",
    help="CPU seconds per run, unless the batch says. By default 10.",
)
@click.option(
    "--max-body",
    type=NUMBER,
    show_default=True,
    default=_DEFAULT_LIMITS.body_mb,
    metavar="MB",
    help="The largest request.",
)
@click.option(
    "--max-batch",
    type=NUMBER,
    show_default=True,
    default=_DEFAULT_LIMITS.batch,
    metavar="N",
    help="The most samples in a request.",
)
@click.option(
    "--max-queue",
    type=NUMBER,
    show_default=True,
    default=_DEFAULT_LIMITS.queue,
    metavar="N",
    help="The most samples waiting.",
)
@cluster_option
@tls_option
@click.pass_obj
def serve(
    context: Context,
    host: str,
    port: int,
    token: str,
    record: bool,
    jobs: int | None,
    timeout: float | None,
    max_body: int,
    max_batch: int,
    max_queue: int,
    cluster: str,
    tls: str,
) -> None:
    """Grade replies over HTTP, such as for a trainer's rewards.

    It also speaks SandboxFusion's protocol. Without a token, it answers only you.
    """
    from graders.service import server
    from tui.cli import output

    if timeout is not None and math.isnan(timeout):
        raise click.BadParameter("must be a number", param_hint="--timeout")
    settings = Settings(jobs=jobs, timeout=timeout, cluster=cluster, tls=tls)
    limits = ServiceLimits(max_body, max_batch, max_queue)
    with server.listen(host, port, token) as listener:
        database = context.database.path if record else None
        with server.opened(settings, database, token, limits) as service, suppress(KeyboardInterrupt):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            output.say(f"Serving on {server.url_of(listener)}")
            if database:
                output.say(f"Recording in {database}")
            service.run([listener])
