"""Watches and ends the processes below this one."""

from __future__ import annotations

import os
import resource
import signal

Tree = dict[int, list[bytes]]
"""The fields of /proc/PID/stat that follow the name, keyed by process id."""

_READ_BYTES = 1 << 13
_TICKS = os.sysconf("SC_CLK_TCK")

in_our_session = False
"""Whether no descendant can leave our session, so that the machine's other processes need not be read."""


def read(path: str) -> bytes:
    """Reads a file under /proc, or returns nothing if its process has just ended."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        data = os.read(descriptor, _READ_BYTES)
        while data and not len(data) % _READ_BYTES and (more := os.read(descriptor, _READ_BYTES)):
            data += more
        return data
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _stat_fields(path: str) -> list[bytes]:
    return read(path).rpartition(b") ")[2].split()


def _session(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None


def _candidates() -> list[int]:
    pids, our_session = [int(name) for name in os.listdir("/proc") if name.isdigit()], _session(0)
    return [pid for pid in pids if _session(pid) == our_session] if in_our_session else pids


def on_the_machine() -> int:
    """Returns the number of threads in all namespaces, in a time that does not depend on that number."""
    return int(read("/proc/loadavg").partition(b"/")[2].partition(b" ")[0] or 0)


def descendants(parent: int | None = None) -> Tree:
    """Returns the processes below `parent`, which by default is this process."""
    children: dict[int, Tree] = {}
    for pid in _candidates():
        if fields := _stat_fields(f"/proc/{pid}/stat"):
            children.setdefault(int(fields[1]), {})[pid] = fields
    tree: Tree = {}
    parents = [os.getpid() if parent is None else parent]
    while parents:
        generation = children.pop(parents.pop(), {})
        tree.update(generation)
        parents.extend(generation)
    return tree


def threads(tree: Tree) -> int:
    return sum(int(fields[17]) for fields in tree.values())


def names_in(folder: str) -> list[str]:
    """Lists a folder under /proc, or returns nothing if its process has just ended or is hidden."""
    try:
        return os.listdir(folder)
    except OSError:
        return []


def is_runnable(pid: int) -> bool:
    try:
        tasks = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return True
    return any(_stat_fields(f"/proc/{pid}/task/{tid}/stat")[:1] in ([b"R"], [b"D"]) for tid in tasks)


def live_seconds(tree: Tree) -> float:
    return sum(int(field) for fields in tree.values() for field in fields[11:15]) / _TICKS


def reaped_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def signal_all(group: int, number: int) -> None:
    """Signals the whole namespace, or else the group, in one call that no fork can outrun."""
    _kill(-1 if os.getpid() == 1 else -group, number)


def kill_everything(group: int | None = None) -> None:
    """Kills and reaps every descendant, starting with the process group that holds most of them."""
    if group:
        signal_all(group, signal.SIGKILL)
    while _has_children():
        if os.getpid() == 1:
            _kill(-1)
        else:
            for pid, fields in descendants().items():
                _kill(pid if int(fields[2]) == os.getpgrp() else -int(fields[2]))
        os.wait()


def _has_children() -> bool:
    """Reaps the children that have ended, and returns whether any is left."""
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _kill(target: int, number: int = signal.SIGKILL) -> None:
    try:  # noqa: SIM105
        os.kill(target, number)
    except ProcessLookupError:
        pass
