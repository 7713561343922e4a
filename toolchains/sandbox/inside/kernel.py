"""Wraps the system calls that Python lacks, and forking."""

from __future__ import annotations

import ctypes
import os
import resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

LIBC = ctypes.CDLL(None, use_errno=True)
_PR_CAPBSET_DROP, _PR_SET_CHILD_SUBREAPER = 24, 36
_CAPSET, _CAPABILITY_HEADER = LIBC.capset, (ctypes.c_uint32 * 2)(0x20080522, 0)
_MFD_CLOEXEC, _MFD_ALLOW_SEALING, _OWN_FOLDERS = 1, 2, 0x200
_F_ADD_SEALS, _F_SEAL_GROW = 1033, 4
MOST_THREADS = 2048
IDLE = 20
"""A value that stands for the idle scheduling class in place of a niceness, whose highest is 19."""


def call(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def memory_file(name: str) -> int:
    """Returns the descriptor of a new file in memory. Some builds of Python have no `memfd_create`."""
    return call(LIBC.memfd_create(name.encode(), _MFD_CLOEXEC | _MFD_ALLOW_SEALING))


def forbid_growth(descriptor: int) -> None:
    """Keeps a `memory_file` from ever getting larger."""
    call(LIBC.fcntl(descriptor, _F_ADD_SEALS, _F_SEAL_GROW))


def set_limit(kind: int, value: int, *, for_good: bool = False) -> None:
    """Sets an rlimit, but never above the inherited hard limit. `for_good` lowers that one too."""
    hard = resource.getrlimit(kind)[1]
    value = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (value, value if for_good else hard))


def counts_by_namespace() -> bool:
    """Returns whether RLIMIT_NPROC counts a user namespace's processes apart from the user's others."""
    return tuple(int(part) for part in os.uname().release.partition("-")[0].split(".")[:2]) >= (5, 14)


def give_way(niceness: int) -> None:
    """Lowers this thread's priority for good, so that what it starts cannot starve the supervisor."""
    try:
        if niceness == IDLE:
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        else:
            os.setpriority(os.PRIO_PROCESS, 0, niceness)
    except OSError:  # this kernel is emulated, or the thread is lower already
        pass


def adopt_orphans() -> None:
    LIBC.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def join(namespace: int) -> None:
    call(LIBC.unshare(_OWN_FOLDERS))  # or another thread would keep us from leaving our mounts
    call(LIBC.setns(namespace, 0))


def empty_bounding_set() -> None:
    """Keeps any program from gaining a capability by being started."""
    capability = 0
    while LIBC.prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:
        capability += 1


def keep_capabilities_to_ourselves() -> None:
    """Keeps this process's capabilities, and passes none to the programs that it starts."""
    empty_bounding_set()
    sets = (ctypes.c_uint32 * 6)()  # effective, permitted and inheritable, for each half of the capabilities
    call(LIBC.capget(_CAPABILITY_HEADER, sets))
    sets[2] = sets[5] = 0
    call(_CAPSET(_CAPABILITY_HEADER, sets))


def clear_capabilities() -> None:
    call(_CAPSET(_CAPABILITY_HEADER, bytes(24)))


def drop_capabilities() -> None:
    empty_bounding_set()
    clear_capabilities()


def in_child(work: Callable[[], object]) -> int:
    """Forks. The child does the work and never returns into its parent's code."""
    if pid := os.fork():
        return pid
    try:
        work()
    except BaseException as error:
        os.write(2, f"{error}\n".encode())
    else:
        os._exit(0)
    finally:
        os._exit(1)


def wait_for(pid: int) -> None:
    if os.waitpid(pid, 0)[1]:
        raise ChildProcessError("a supervisor failed")
