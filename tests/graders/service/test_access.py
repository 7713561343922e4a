"""Whom the service answers without a token, and how long it waits for headers."""

import ctypes
import http.client
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from graders.engine.settings import Settings
from graders.service import connections, peers, server
from graders.service.app import Service
from graders.service.limits import ServiceLimits
from graders.standalone.executors import executor_for
from tests.checks.served import exchange
from tests.support import need

NOBODY = 65534
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can make another user's socket")


@pytest.fixture(params=["sock_diag", "proc"])
def either_lookup(request, monkeypatch):
    def unavailable(*arguments):
        raise OSError

    monkeypatch.setattr(peers, "_ask_kernel" if request.param == "proc" else "_search_tables", unavailable)


@pytest.fixture
def start():
    """Gives a function that serves from a thread, and returns the address."""
    need()
    started = []
    with closing(executor_for(Settings(jobs=1), ())) as executor:

        def serve(host="127.0.0.1", token=""):
            if ":" in host and not socket.has_dualstack_ipv6():
                pytest.skip("this machine has no IPv6")
            listener = server.listen(host, 0, token)
            service = server.HttpServer(Service(executor, None, token, ServiceLimits()))
            started.append((service, thread := threading.Thread(target=service.run, args=[[listener]])))
            address = listener.getsockname()[:2]
            thread.start()
            return address

        yield serve
        for service, thread in started:
            service.should_exit = True
            thread.join()


def connected(address, user=None):
    """A connection whose socket belongs to a user. A socket is its maker's, by the thread's fsuid."""

    def connect():
        if user is not None:
            ctypes.CDLL(None).setfsuid(user)
        connection = http.client.HTTPConnection("localhost")
        connection.sock = socket.create_connection(address, timeout=60)
        return connection

    with ThreadPoolExecutor(1) as own_thread:
        return closing(own_thread.submit(connect).result())


@pytest.mark.parametrize(
    ("host", "dialled"), [("127.0.0.1", "127.0.0.1"), ("::1", "::1"), ("127.0.0.1", "::ffff:127.0.0.1")]
)
def test_its_own_user_needs_no_token(start, either_lookup, host, dialled):
    if ":" in dialled and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    with connected((dialled, start(host)[1])) as connection:
        assert exchange(connection, "/v1/ping") == (200, "pong")


@as_root
@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_another_user_is_refused_without_a_token(start, either_lookup, host):
    with connected(start(host), NOBODY) as connection:
        status, answer = exchange(connection, "/run_code", {"code": "print(1)", "language": "python"})
    assert status == 403 and "CODEEVAL_TOKEN" in answer["detail"]


@as_root
def test_another_user_gets_in_with_the_token(start):
    with connected(start(token="s3cret"), NOBODY) as connection:
        assert exchange(connection, "/v1/ping?token=s3cret") == (200, "pong")


def test_a_socket_that_has_been_closed_is_nobodys(either_lookup):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as client:
            ends = client.getsockname(), listener.getsockname()
            assert peers.user_of(*ends) == os.geteuid()
        assert peers.user_of(*ends) is None


@pytest.mark.parametrize("is_second_request", [False, True])
@pytest.mark.parametrize("sent", [b"", b"GET /v1/ping HTTP/1.1\r\nHost: loc"], ids=["nothing", "a part"])
def test_a_connection_that_never_finishes_its_headers_is_dropped(start, monkeypatch, sent, is_second_request):
    address = start()
    with connected(address) as first:
        exchange(first, "/v1/ping")  # so that the service has started
        monkeypatch.setattr(connections, "HEADER_SECONDS", 0.05)
        with connected(address) as second, suppress(ConnectionResetError):
            line = (first if is_second_request else second).sock
            line.sendall(sent or b"G" * is_second_request)
            assert line.recv(1) == b""


def test_a_request_may_outlast_the_time_for_its_headers(start, monkeypatch):
    need("python")
    monkeypatch.setattr(connections, "HEADER_SECONDS", 0.3)
    with connected(start()) as connection:
        _, answer = exchange(
            connection, "/run_code", {"code": "import time; time.sleep(0.5)", "language": "python"}
        )
    assert answer["status"] == "Success"
