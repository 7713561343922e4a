"""The address at which a service listens, and how to connect to it."""

import os
import socket
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, unquote, urlsplit

if TYPE_CHECKING:
    from http.client import HTTPConnection

_CONNECT_SECONDS, _PROBE_SECONDS = 10, 30


@dataclass(frozen=True)
class Endpoint:
    scheme: str
    """One of "http", "https" and "unix"."""
    host: str
    port: int | None = None
    prefix: str = ""
    token: str = field(default="", repr=False)

    @classmethod
    def of(cls, address: str, token: str | None) -> "Endpoint":
        """Reads a URL. The token is the given one, else the URL's, else CODEEVAL_TOKEN."""
        url = urlsplit(address if "://" in address else f"http://{address}")
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("a grader's address is a URL, such as http://127.0.0.1:8080")
        in_url = unquote(url.password or url.username or "") or parse_qs(url.query).get("token", [""])[0]
        token = token or in_url or os.environ.get("CODEEVAL_TOKEN", "")
        return cls(url.scheme, url.hostname, url.port, url.path.rstrip("/"), token)

    def __str__(self) -> str:
        if self.scheme == "unix":
            return "The grader's process"
        return f"The grader at {self.host}:{self.port}" if self.port else f"The grader at {self.host}"

    def connect(self) -> "HTTPConnection":
        """Opens a connection that waits for an answer as long as the other side is alive."""
        import http.client

        if self.scheme == "unix":
            connection = http.client.HTTPConnection("localhost")
            connection.sock = socket.socket(socket.AF_UNIX)
            try:
                connection.sock.connect(self.host)
            except OSError:
                connection.close()
                raise
        else:
            kind = http.client.HTTPSConnection if self.scheme == "https" else http.client.HTTPConnection
            connection = kind(self.host, self.port, timeout=_CONNECT_SECONDS)
            connection.connect()
            connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            if hasattr(socket, "TCP_KEEPIDLE"):
                connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, _PROBE_SECONDS)
        connection.sock.settimeout(None)
        return connection
