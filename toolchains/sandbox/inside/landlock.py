"""Confines this process, and all that it starts, with Landlock and a seccomp filter."""

from __future__ import annotations

import _socket
import ctypes
import os
import resource
import struct

from . import processes
from .kernel import LIBC, MOST_THREADS, call, drop_capabilities, set_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_PR_SET_NO_NEW_PRIVS, _SET_MODE_FILTER, NEW_LISTENER = 38, 1, 8

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_IN_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_TCP, _TCP_VERSION = 3, 4  # binding and connecting
_LARGEST_FILE = 4 << 30
_SCOPES = 3  # abstract Unix sockets and signals

SCOPED_VERSION = 6


class SeccompProgram(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))

    @staticmethod
    def of(program: bytes) -> SeccompProgram:
        return SeccompProgram(len(program) // 8, program)


def version() -> int:
    """Returns the version of this kernel's Landlock, or 0 if it has none."""
    return max(0, int(LIBC.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def limit() -> None:
    """Sets the rlimits that hold a job even if its supervisor falls behind."""
    set_limit(resource.RLIMIT_FSIZE, _LARGEST_FILE, for_good=True)
    set_limit(resource.RLIMIT_NPROC, processes.on_the_machine() + MOST_THREADS, for_good=True)


def confine(policy: dict[str, Any], folder: str) -> None:
    """Confines this process for good to a job's scratch folder, and to the files that the policy allows."""
    known, writable = policy["version"], [f"{folder}/job", f"{folder}/tmp", *policy["writable"]]
    everything = (1 << _RIGHTS_IN_VERSION.get(known, 16)) - 1
    attributes = struct.pack(
        "3Q", everything, _TCP if known >= _TCP_VERSION else 0, _SCOPES if known >= SCOPED_VERSION else 0
    )
    ruleset = call(LIBC.syscall(_CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), 0))
    for paths, rights in (
        (policy["readable"], _EXECUTE | _READ_FILE | _READ_DIR),
        (writable, everything & ~_MAKE_DEVICES),
    ):
        for path in filter(os.path.exists, paths):
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights if os.path.isdir(path) else rights & _OF_A_FILE, descriptor)
            call(LIBC.syscall(_ADD_RULE, ruleset, 1, rule, 0))
            os.close(descriptor)
    drop_capabilities()
    call(LIBC.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    call(LIBC.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def filter_calls(policy: dict[str, Any], supervisor: _socket.socket | None, message: bytes = b".") -> None:
    """Installs the seccomp filter. A supervisor is sent the descriptor for its `refusals.Listener`."""
    program = ctypes.byref(SeccompProgram.of(policy["watching" if supervisor else "seccomp"]))
    listener = call(
        LIBC.syscall(policy["seccomp_call"], _SET_MODE_FILTER, NEW_LISTENER if supervisor else 0, program)
    )
    if supervisor:
        supervisor.sendmsg([message], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener))])
        os.close(listener)
