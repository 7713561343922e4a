"""Connects to a scheduler. It always uses mutual TLS, since Dask runs whatever a peer sends it."""

import logging
import re
import ssl
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from graders.cluster import certificates
from graders.model.errors import UserError
from toolchains import folders
from toolchains.errors import reason
from toolchains.machine.fingerprint import of_own_code

ANNOUNCEMENT = "codeeval"
"""The key of a box's announcement, and of the version in a scheduler's metadata."""
LOOPBACK_HTTP = "127.0.0.1:0"
"""Dask's HTTP server listens here until `close_http_port`, since no setting keeps it from starting."""

_CONFIG = {
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.comm.timeouts.connect": "10s",
    "distributed.scheduler.http.routes": [],
    "distributed.scheduler.worker-ttl": "60s",
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
}


@cache
def our_version() -> str:
    """Returns the version that a cluster's members must share.

    It includes a digest of the code that runs jobs, so that an unreleased change alters it too.
    """
    return f"{version('codeeval-tui')}+{of_own_code()[:8]}"


@cache
def distributed() -> Any:
    """Imports Dask's `distributed` module, configured so that an idle box does no background work."""
    try:
        import dask.config
        import distributed
    except ImportError as error:
        raise UserError(certificates.MISSING_EXTRA) from error
    # Dask imports from its scratch folder, which by default is one in /tmp that any user may have made.
    dask.config.set(_CONFIG | {"temporary-directory": str(folders.cache_folder())})
    for name in ("distributed", "distributed.worker", "distributed.client", "tornado"):
        logging.getLogger(name).setLevel(logging.DEBUG if sys.flags.dev_mode else logging.CRITICAL)
    return distributed


def close_http_port(server: Any) -> None:
    """Stops the HTTP server of a scheduler or a worker, which asks for no certificate."""
    server.http_server.stop()


def security(tls: str | Path | None) -> Any:
    folder = certificates.folder_of(tls)
    files = {
        f"tls_{role}_{part}": str(folder / name)
        for role in ("client", "scheduler", "worker")
        for part, name in (("cert", certificates.CERTIFICATE), ("key", certificates.KEY))
    }
    credentials = distributed().Security(
        require_encryption=True, tls_ca_file=str(folder / certificates.AUTHORITY), **files
    )
    try:
        credentials.get_connection_args("client")
    except OSError as error:
        advice = "`codeeval-tui cluster init DIR` makes them, and --tls DIR names them"
        raise UserError(f"{folder} holds no usable certificates ({reason(error)}). {advice}.") from error
    return credentials


def address_of(text: str) -> str:
    if not (match := re.fullmatch(r"(?:tls://)?([\w.-]+:\d{1,5}|\[[\da-fA-F:]+\]:\d{1,5})/?", text.strip())):
        raise UserError(f"A scheduler's address is HOST:PORT or tls://HOST:PORT, and not '{text}'.")
    return f"tls://{match[1]}"


@asynccontextmanager
async def client(address: str, tls: str | Path | None) -> AsyncIterator[Any]:
    """Connects to a scheduler, and refuses one of another version.

    A scheduler that dask-jobqueue has started announces no version, and is accepted.
    """
    address = address_of(address)
    dask_client = distributed().Client(
        address, security=security(tls), asynchronous=True, set_as_default=False, timeout=10
    )
    try:
        try:
            await dask_client
        except OSError as error:
            is_refusal = isinstance(error.__cause__ or error.__context__, ssl.SSLError) or "TLS" in str(error)
            why = "its certificates are not these" if is_refusal else "is `cluster serve` running there?"
            raise UserError(f"{address} cannot be reached: {why}") from error
        if (their_version := await dask_client.get_metadata(ANNOUNCEMENT, our_version())) != our_version():
            raise UserError(
                f"{address} runs codeeval-tui {their_version}, and this is {our_version()}. Install the same."
            )
        yield dask_client
    finally:
        await dask_client.close()
