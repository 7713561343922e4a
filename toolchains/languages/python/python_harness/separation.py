"""Gives the reply a process of its own, from which it cannot reach the tests or the run's secret."""

from __future__ import annotations

import _thread
import contextlib
import os
import signal
import struct
from typing import Any, NamedTuple

from . import memo, reporting
from .hosting import Host

_PR_SET_DUMPABLE, _PR_GET_SECCOMP, _FILTERED = 4, 21, 2
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_MAKE_BLOCK, _REFER = 1 << 11, 1 << 13

_LIBC: Any = None
with contextlib.suppress(ImportError):
    import ctypes

    _LIBC = ctypes.PyDLL(None)
    _FORK, _PRCTL, _SYSCALL = _LIBC.fork, _LIBC.prctl, _LIBC.syscall


class Child(NamedTuple):
    pid: int
    reading: int
    writing: int

    def end(self) -> None:
        with contextlib.suppress(OSError):  # it has been waited for already
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)


def fork(file: str) -> Child:
    """Starts the reply's process, which waits for requests.

    It inherits all memory, so the tests must be unread.

    A process may read the memory of another of the same user, unless that one is not dumpable or lies outside
    its Landlock domain. A domain is used under seccomp, where the supervisor may have to read this process's
    paths.
    """
    (requests, requests_end), (answers, answers_end) = os.pipe(), os.pipe()
    landlock = _landlock_version() if _LIBC and _PRCTL(_PR_GET_SECCOMP, 0, 0, 0, 0) == _FILTERED else 0
    # Python's own fork repairs the locks of other threads, and takes as long as a short run.
    pid = _FORK() if _LIBC and not _thread._count() else os.fork()
    if pid < 0:
        raise OSError("no process can be started for the reply")
    if pid:
        os.close(requests)
        os.close(answers_end)
        if _LIBC and not landlock:
            _PRCTL(_PR_SET_DUMPABLE, 0, 0, 0, 0)
        return Child(pid, answers, requests_end)
    try:
        os.close(requests_end)
        os.close(answers)
        memo.close()
        reporting.erase_secret()
        if landlock:
            _enter_domain(landlock)
        Host(requests, answers_end, file).serve()
    except BaseException as error:
        reporting.crash(error)
    os._exit(1)


def _landlock_version() -> int:
    return max(0, int(_SYSCALL(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def _enter_domain(version: int) -> None:
    """Enters a Landlock domain that forbids nothing of use.

    Any domain forbids moving files unless a rule allows it, so that rule is added.
    """
    rights = _MAKE_BLOCK | (_REFER if version > 1 else 0)
    ruleset, root = (
        _SYSCALL(_CREATE_RULESET, struct.pack("Q", rights), ctypes.c_size_t(8), 0),
        os.open("/", os.O_PATH),
    )
    if version > 1:
        _SYSCALL(_ADD_RULE, ruleset, 1, struct.pack("=Qi", _REFER, root), 0)
    if _SYSCALL(_RESTRICT_SELF, ruleset, 0):
        raise OSError("the reply's process cannot be confined")
    os.close(ruleset)
    os.close(root)
