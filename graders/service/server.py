"""Starts the service on a socket, and stops it."""

import ctypes
import logging
import re
import resource
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import uvicorn

from graders.engine.settings import Settings
from graders.model.errors import UserError
from graders.service import access, app
from graders.service.app import Service
from graders.service.connections import ImpatientProtocol
from graders.service.limits import ServiceLimits
from graders.standalone.executors import executor_for
from graders.workspace.gc_tuning import collect_less_often
from toolchains.errors import reason

_BACKLOG = 4096
_KEEP_ALIVE_SECONDS = 75
_STOPPING_SECONDS = 5
_M_MMAP_THRESHOLD, _LARGE_BYTES = -3, 1 << 20


def listen(host: str, port: int, token: str) -> socket.socket:
    """Opens a TCP socket. Raises UserError if that fails, or if it needs a token and has none."""
    if token and not re.fullmatch(r"[!-~]+", token):
        raise UserError("A token is made of ASCII letters, digits and punctuation.")
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not token and not access.is_loopback(str(address[0])):
            raise UserError(
                f"Whoever reaches {host} could run code here, so it needs a token."
                " Set CODEEVAL_TOKEN, or pass --token."
            )
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise UserError(f"Cannot listen on {host}, port {port}: {reason(error)}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Its connections inherit this.
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def opened(
    settings: Settings, database: Path | None, token: str, limits: ServiceLimits
) -> Iterator["HttpServer"]:
    """Yields a server that is ready to run. With a database, it records."""
    with ExitStack() as stack:
        recorder = None
        if database:
            from graders.service.recorder import Recorder

            recorder = stack.enter_context(closing(Recorder(database)))
        executor = stack.enter_context(closing(executor_for(settings, recorder.files if recorder else ())))
        server = HttpServer(Service(executor, recorder, token, limits, settings.timeout))
        _tune_process()
        yield server


class HttpServer(uvicorn.Server):
    """Uvicorn, without the log of requests, which would show the tokens in their URLs."""

    def __init__(self, service: Service) -> None:
        self._gate = app.create(service)
        super().__init__(
            uvicorn.Config(
                self._gate,
                interface="asgi3",
                loop="asyncio",
                http=ImpatientProtocol,
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                backlog=_BACKLOG,
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                timeout_graceful_shutdown=_STOPPING_SECONDS,
            )
        )

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._gate.stop()
        await super().shutdown(sockets)


def _tune_process() -> None:
    collect_less_often()
    logging.basicConfig(level=logging.ERROR, format="%(message)s", force=True)
    # Once it has freed a large block, glibc would put the next on heaps that it rarely gives back.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)  # every waiting client takes a descriptor
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4 * _BACKLOG)), hard))
