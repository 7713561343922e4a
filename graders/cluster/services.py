"""Runs a cluster's long-lived processes: the scheduler, and a box."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

from graders.cluster import box, certificates, connection
from graders.model.errors import UserError
from toolchains.errors import reason

Say = Callable[[str], None]


async def serve(host: str, port: int, tls: str, say: Say) -> None:
    scheduler = connection.distributed().Scheduler(
        host=host,
        port=port,
        protocol="tls",
        security=connection.security(tls),
        dashboard=False,
        dashboard_address=connection.LOOPBACK_HTTP,
    )
    await _start(scheduler, f"{host}:{port}")
    # This must come after the start, which clears the metadata.
    scheduler.set_metadata([connection.ANNOUNCEMENT], connection.our_version())
    say(f"Serving at {scheduler.address}")
    await _until_stopped(scheduler)


async def join(
    address: str, tls: str, names: Sequence[str], cores: int, say: Say, *, no_sandbox: bool
) -> None:
    async with connection.client(address, tls):
        say("Self-testing the toolchains…")
    try:
        private = [certificates.folder_of(tls)]
        announcement = await asyncio.to_thread(box.open_box, names, private, no_sandbox=no_sandbox)
        if not announcement["languages"]:
            raise UserError("No toolchain works here. `codeeval-tui doctor` says why.")
        await take_jobs(address, tls, announcement, cores, say)
    finally:
        box.close_box()


async def take_jobs(address: str, tls: str, announcement: dict[str, Any], cores: int, say: Say) -> None:
    scheduler = connection.address_of(address)
    is_on_loopback = urlsplit(scheduler).hostname in ("127.0.0.1", "localhost")
    worker = connection.distributed().Worker(
        scheduler,
        host="127.0.0.1" if is_on_loopback else None,  # Dask's default is every address of the box
        protocol="tls",
        security=connection.security(tls),
        nthreads=cores,
        memory_limit=0,
        death_timeout=30,
        dashboard=False,
        dashboard_address=connection.LOOPBACK_HTTP,
        startup_information={connection.ANNOUNCEMENT: lambda worker: announcement},
    )
    await _start(worker, address)
    say(f"Joined with {', '.join(announcement['languages'])}")
    if not await _until_stopped(worker, executor_wait=False):
        raise UserError(f"The scheduler at {address} is gone.")


async def _start(server: Any, place: str) -> None:
    try:
        await server
    except (OSError, RuntimeError) as error:
        raise UserError(f"{place}: {reason(error.__cause__ or error)}") from error
    connection.close_http_port(server)


async def _until_stopped(server: Any, **closing: bool) -> bool:
    """Waits for a signal or for the server to end, closes it, and returns whether it was a signal."""
    asked = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, asked.set)
    ends = [asyncio.create_task(asked.wait()), asyncio.create_task(server.finished())]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    await server.close(**closing)
    return asked.is_set()
