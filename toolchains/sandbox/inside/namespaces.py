"""Creates the namespaces and scratch folders that each job of a resident gets under bubblewrap."""

from __future__ import annotations

import fcntl
import os
import socket
import struct

from .kernel import LIBC, call, in_child, join, wait_for
from .processes import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NEW_PID, NEW_MOUNT, NEW_NETWORK, NEW_IPC = 0x20000000, 0x20000, 0x40000000, 0x8000000
NEW_USER, DETACH = 0x10000000, 2
READ_ONLY, NO_SETUID, NO_DEVICES, NO_EXEC = 1, 2, 4, 8
BIND, RECURSIVE = 0x1000, 0x4000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def as_process_one(work: Callable[[], object]) -> None:
    """Starts the work in an orphan that is the first process of a new process namespace."""

    def start() -> None:
        call(LIBC.unshare(NEW_PID))
        in_child(work)

    wait_for(in_child(start))


def lock_mounts() -> None:
    """Moves this process to an inner user namespace, such as any program may make for itself.

    Its capabilities there suffice to make and join a job's namespaces. But the kernel lets it neither remove
    one of the sandbox's mounts nor make one writable.
    """
    _mount_proc(0)
    own_proc = os.open("/proc/self", os.O_PATH)
    call(LIBC.umount2(b"/proc", DETACH))
    _mount_proc(READ_ONLY)  # A later mount of /proc is allowed only beside one of which no part is covered.
    call(LIBC.unshare(NEW_USER | NEW_MOUNT))
    for name, text in (("setgroups", b"deny"), ("uid_map", b"0 0 1"), ("gid_map", b"0 0 1")):
        descriptor = os.open(name, os.O_WRONLY, dir_fd=own_proc)
        os.write(descriptor, text)
        os.close(descriptor)
    os.close(own_proc)


def _mount_proc(flags: int) -> None:
    call(LIBC.mount(b"proc", b"/proc", b"proc", flags | NO_SETUID | NO_DEVICES | NO_EXEC, None))


class Namespaces:
    """The namespaces of a resident's jobs.

    Create it in a process from `as_process_one`, whose /proc it mounts.
    """

    def __init__(self, request: dict[str, Any]) -> None:
        self.outer_pid, self._folder = os.readlink("/proc/self"), os.getcwd()
        self._scratch, self._kept = request["scratch"], request["kept"]
        self._options = f"size={request['scratch_bytes']},nr_inodes=100k,mode=755".encode()
        call(LIBC.unshare(NEW_MOUNT))
        _mount_proc(READ_ONLY)
        self._unused_mounts = os.open("/proc/self/ns/mnt", os.O_RDONLY)
        self._unused_network = b""

    def renew(self) -> None:
        """Moves this process to unused mount, network and IPC namespaces. The kernel frees the others."""
        join(self._unused_mounts)
        call(LIBC.unshare(NEW_MOUNT | NEW_IPC))
        self._mount_scratch()
        os.chdir(self._folder)
        # The kernel makes and frees networks one at a time, which would hold up a box with many cores.
        if not self._unused_network or _network_use() != self._unused_network:
            call(LIBC.unshare(NEW_NETWORK))
            with socket.socket(type=socket.SOCK_DGRAM) as control:
                fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
            self._unused_network = _network_use()

    def _mount_scratch(self) -> None:
        """Mounts empty scratch folders. A toolchain inside one is mounted again, still read-only."""
        kept = {path: os.open(path, os.O_PATH) for path in self._kept if os.path.exists(path)}
        for scratch in self._scratch:
            call(LIBC.mount(b"tmpfs", scratch.encode(), b"tmpfs", NO_SETUID | NO_DEVICES, self._options))
        for path, descriptor in kept.items():
            source = f"/proc/self/fd/{descriptor}"
            if not os.path.exists(path):
                os.makedirs(path if os.path.isdir(source) else os.path.dirname(path), exist_ok=True)
                if not os.path.isdir(source):
                    os.mknod(path)
                call(LIBC.mount(source.encode(), os.fsencode(path), None, BIND | RECURSIVE, None))
            os.close(descriptor)


def _network_use() -> bytes:
    """Returns the counts of packets sent and of existing sockets, or nothing if the kernel has none."""
    packets, sockets = read("/proc/self/net/dev"), read("/proc/self/net/sockstat").partition(b"\n")[0]
    return packets and sockets and packets + sockets
