"""Decides who may use the service.

That is whoever has its token or, if it has none, the user who started it. A web page never may.
"""

import base64
import ipaddress
import os
import secrets
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from graders.service import peers


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def check(request: Request, token: str) -> None:
    """Raises HTTPException unless the request may go on.

    Web pages are refused in three ways. A browser sends `Origin` with every POST. It sends JSON to another
    site only with that server's consent. And a page that has pointed its own name at this machine (DNS
    rebinding) still sends that name as the host.
    """
    headers = request.headers
    if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
        raise HTTPException(403, "Requests from web pages are refused.")
    if token and not any(secrets.compare_digest(offered, token.encode()) for offered in _offered(request)):
        advice = "Send it as `Authorization: Bearer TOKEN`, or in the URL: http://:TOKEN@HOST or ?token=TOKEN"
        raise HTTPException(401, f"The token is missing or wrong. {advice}", {"WWW-Authenticate": "Bearer"})
    if not token and not is_loopback(_host(headers.get("host", "localhost"))):
        raise HTTPException(403, "Without a token, the host must be localhost or a loopback address.")
    if not token and peers.user_of(request.scope["client"], request.scope["server"]) != os.geteuid():
        advice = "To share it, start it with CODEEVAL_TOKEN set."
        raise HTTPException(
            403, f"Without a token, only the user who started the service may use it. {advice}"
        )
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if request.method == "POST" and media_type != "application/json":
        raise HTTPException(415, "Send the body as `Content-Type: application/json`.")


def _offered(request: Request) -> Iterator[bytes]:
    """Yields the tokens in a request. Clients turn a URL's user and password into basic authentication."""
    yield request.query_params.get("token", "").encode()
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield value.strip().encode()
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            yield from base64.b64decode(value).split(b":", 1)


def _host(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""
