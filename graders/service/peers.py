"""Finds which user of this machine is at the other end of a TCP connection over loopback."""

import ipaddress
import socket
import struct
from contextlib import suppress
from pathlib import Path

Address = tuple[str, int]

# These follow sock_diag(7).
_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _REQUEST = 4, 20, 1
_HEADER = struct.Struct("=IHH8x")
_QUESTION = struct.Struct("=BB2xI36s4xQ")
_ANSWER = struct.Struct("=xB62xII")
_ANY_STATE, _NO_COOKIE = 2**32 - 1, 2**64 - 1
_ESTABLISHED, _HALF_CLOSED = 1, (4, 5)


def user_of(client: Address, server: Address) -> int | None:
    """Returns the id of the user who made the client's socket, or None if no process has that socket."""
    try:
        state, user, inode = _ask_kernel(client, server)
    except OSError:  # some kernels are built without sock_diag
        state, user, inode = _search_tables(client, server)
    # A socket that has been closed has no inode, and may be listed as root's whoever made it.
    return user if inode and state in (_ESTABLISHED, *_HALF_CLOSED) else None


def _ask_kernel(client: Address, server: Address) -> tuple[int, int, int]:
    """Returns one socket's state, user and inode, in a time that does not depend on how many there are."""
    hosts = [ipaddress.ip_address(host).packed for host, _ in (client, server)]
    family = socket.AF_INET if len(hosts[0]) == 4 else socket.AF_INET6
    ends = struct.pack("!HH16s16s", client[1], server[1], *hosts)
    question = _QUESTION.pack(family, socket.IPPROTO_TCP, _ANY_STATE, ends, _NO_COOKIE)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(_HEADER.pack(_HEADER.size + len(question), _SOCK_DIAG_BY_FAMILY, _REQUEST) + question)
        answer = kernel.recv(4096, socket.MSG_DONTWAIT)
    if _HEADER.unpack_from(answer)[1] != _SOCK_DIAG_BY_FAMILY:
        raise OSError("the kernel does not say whose socket this is")
    return _ANSWER.unpack_from(answer, _HEADER.size)


def _search_tables(client: Address, server: Address) -> tuple[int, int, int]:
    """Finds a socket's state, user and inode in /proc, which lists every socket.

    Returns zeros if it is absent.
    """
    for table, size in (("tcp", 4), ("tcp6", 16)):
        ends = [_as_listed(client, size), _as_listed(server, size)]
        with suppress(OSError), Path("/proc/net", table).open() as lines:
            for fields in map(str.split, lines):
                if fields[1:3] == ends:
                    return int(fields[3], 16), int(fields[7]), int(fields[9])
    return 0, 0, 0


def _as_listed(address: Address, size: int) -> str:
    host = ipaddress.ip_address(address[0]).packed
    if len(host) < size:  # an IPv6 socket can connect to an IPv4 address
        host = ipaddress.ip_address(f"::ffff:{address[0]}").packed
    words = struct.unpack(f"={len(host) // 4}I", host)
    return "".join(f"{word:08X}" for word in words) + f":{address[1]:04X}"
