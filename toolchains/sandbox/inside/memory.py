"""Measures a command's memory without a cgroup: what it has mapped, and what the kernel holds for it."""

from __future__ import annotations

import ctypes
import os
import stat
import sys

from .kernel import LIBC, memory_file
from .processes import Tree, names_in, read

_PIDFD_OPEN, _PIDFD_GETFD = 434, 438  # the same on every architecture
_UNREAD, _UNSENT = 0x541B, 0x5411  # the ioctls FIONREAD and TIOCOUTQ
_SOL_SOCKET, _SO_DOMAIN, _AF_UNIX = 1, 39, 1
_FEW_CHANNELS = 16
"""Up to this many pipes and sockets are not worth measuring."""
_RECORD_BYTES = 64
"""About what the kernel needs for a System V message or semaphore."""


class Gauge:
    """Checks one command against a memory limit, by sampling."""

    def __init__(self, limit: int, stored: int, stdin: int | None, spare: int = 0) -> None:
        """Starts measuring. `stored` is what the job's files held before. Neither it nor `stdin` counts.

        A copy of a warm process may exceed the limit by `spare` bytes, since those may be the warm process's
        own.
        """
        self.peak = 0
        self._limit, self._spare, self._stored_before = limit, spare, stored
        probe = memory_file("probe") if stdin is None else os.dup(stdin)
        self._stdin = os.fstat(probe)
        """The status of stdin, which also names the device of `memfd` files and other shared memory."""
        os.close(probe)
        self._least_shared = sys.maxsize
        self._expected_after: int | None = None

    def is_exceeded(self, tree: Tree, stored: int) -> bool:
        folders = [_folder_of(pid, fields) for pid, fields in tree.items()]
        statuses = [read(f"{folder}/status") for folder in folders]
        # Mapped files do not count. They are shared, and would make an empty Julia look like 250 MB.
        private = sum(_sum_of(status, b"RssAnon", b"VmSwap", b"VmPTE") for status in statuses)
        mapped = sum(_sum_of(status, b"RssShmem") for status in statuses)
        files, buffered = self._open_files(folders)
        kept = max(0, stored - self._stored_before)
        # The larger counts and not the sum, since the two may be the same pages.
        shared = max(mapped, sum(files.values()) + kept)
        self.peak = max(self.peak, private + buffered + shared)
        if self.peak > self._limit + self._spare:
            return True

        # Some shared memory shows nowhere but in the machine's total.
        on_the_machine = _shared_on_the_machine()
        self._least_shared = min(self._least_shared, on_the_machine)
        growth = on_the_machine - self._least_shared
        if private + buffered + growth > self._limit and any(self._may_hide(pid, files) for pid in tree):
            self.peak = private + buffered + growth
            # Its death should free what was measured, except its files, and at least half of the rest.
            self._expected_after = on_the_machine - (shared - kept) - (growth - shared) // 2
            return True
        return False

    def confirm(self) -> None:
        """Raises OSError if the command was ended for another program's memory.

        Call it once the command is dead.
        """
        if self._expected_after is not None and _shared_on_the_machine() > self._expected_after:
            raise OSError("the program's shared memory could not be told from that of others on this machine")

    def _open_files(self, folders: list[str]) -> tuple[dict[int, int], int]:
        """Returns the size of each open `memfd` file by inode, and the bytes waiting in pipes and sockets."""
        files, channels = {}, {}
        for folder in folders:
            for name in names_in(f"{folder}/fd"):
                try:
                    status = os.stat(f"{folder}/fd/{name}")
                except OSError:
                    continue
                if status.st_dev == self._stdin.st_dev:
                    files[status.st_ino] = status.st_blocks * 512
                elif stat.S_ISFIFO(status.st_mode) or stat.S_ISSOCK(status.st_mode):
                    channels[status.st_dev, status.st_ino] = int(folder.split("/")[2]), int(name)
        files[self._stdin.st_ino] = 0
        is_few = len(channels) <= _FEW_CHANNELS
        return files, 0 if is_few else sum(_buffered_bytes(*channel) for channel in channels.values())

    def _may_hide(self, pid: int, measured: dict[int, int]) -> bool:
        """Returns whether a process may hold shared memory whose size cannot be read."""
        device = b"%02x:%02x" % (os.major(self._stdin.st_dev), os.minor(self._stdin.st_dev))
        for task in names_in(f"/proc/{pid}/task"):
            folder = f"/proc/{pid}/task/{task}"
            if b"RssAnon" not in read(f"{folder}/status"):  # it has ended
                continue
            try:
                if os.readlink(f"{folder}/ns/user") != os.readlink("/proc/self/ns/user"):
                    return True  # it can mount a tmpfs of its own
                for name in os.listdir(f"{folder}/fd"):
                    status = os.stat(f"{folder}/fd/{name}")
                    is_in_flight = _sum_of(read(f"{folder}/fdinfo/{name}"), b"scm_fds")
                    if is_in_flight or (
                        status.st_dev == self._stdin.st_dev and status.st_ino not in measured
                    ):
                        return True
            except PermissionError:
                return True
            except OSError:
                continue
        with_inodes = (line.split()[3:5] for line in _lines(f"/proc/{pid}/maps"))
        return any(on == device and int(inode) not in measured for on, inode in with_inodes)


def system_v_bytes() -> int:
    """Returns the size of the shared memory, messages and semaphores in this IPC namespace."""
    segments, queues, semaphores = (
        [line.split() for line in _lines(f"/proc/sysvipc/{kind}")[1:]] for kind in ("shm", "msg", "sem")
    )
    return (
        sum(int(fields[-2]) + int(fields[-1]) for fields in segments)  # in memory, and swapped out
        + sum(int(fields[3]) + _RECORD_BYTES * int(fields[4]) for fields in queues)
        + sum(_RECORD_BYTES * int(fields[3]) for fields in semaphores)
    )


def _lines(path: str) -> list[bytes]:
    try:
        with open(path, "rb") as file:
            return file.readlines()
    except OSError:
        return []


def _shared_on_the_machine() -> int:
    return _sum_of(read("/proc/meminfo"), b"Shmem")


def _sum_of(text: bytes, *names: bytes) -> int:
    """Adds up lines such as `Shmem: 12 kB`, in bytes."""
    values = (text.partition(b"\n%s:" % name)[2].split(None, 1) for name in names)
    return sum(int(words[0]) for words in values if words) << 10


def _folder_of(pid: int, fields: list[bytes]) -> str:
    """Returns the folder in /proc that describes a process.

    Once its first thread has ended, that is another's.
    """
    threads = names_in(f"/proc/{pid}/task")[1:] if fields[0] == b"Z" else []
    return f"/proc/{pid}/task/{threads[0]}" if threads else f"/proc/{pid}"


def _buffered_bytes(pid: int, descriptor: int) -> int:
    """Returns the bytes waiting in another process's pipe or socket, or 0 if we cannot get its descriptor."""
    if (process := LIBC.syscall(_PIDFD_OPEN, pid, 0)) < 0:
        return 0
    copy = LIBC.syscall(_PIDFD_GETFD, process, descriptor, 0)
    os.close(process)
    if copy < 0:
        return 0
    unread, unsent, family, size = (ctypes.c_int(value) for value in (0, 0, _AF_UNIX, 4))
    LIBC.ioctl(copy, _UNREAD, ctypes.byref(unread))
    LIBC.getsockopt(copy, _SOL_SOCKET, _SO_DOMAIN, ctypes.byref(family), ctypes.byref(size))
    # A Unix socket's unsent bytes are already counted as its peer's unread ones.
    if family.value != _AF_UNIX:
        LIBC.ioctl(copy, _UNSENT, ctypes.byref(unsent))
    os.close(copy)
    return unread.value + unsent.value
