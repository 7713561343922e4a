"""Sets the CPU priority of supervisors and their jobs.

Where no rlimit caps a job's processes, as under root, a fork bomb could starve the supervisor that has to end
it. The supervisor must then outrank its jobs. It is raised if we may do that, and otherwise they are lowered.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from toolchains.sandbox.inside.kernel import IDLE, counts_by_namespace

_LEAD = 20
"""How many steps of niceness a supervisor is raised by. That gives it the weight of some 87 processes."""


@cache
def job_niceness() -> int | None:
    """Returns the niceness that a supervisor gives its jobs, perhaps IDLE, or None if they keep its own."""
    if os.getuid() != 0 and counts_by_namespace():
        return None
    niceness = max(0, os.nice(0))
    try:
        with _thread_at(niceness - _LEAD):
            return niceness
    except OSError:
        return IDLE


@contextmanager
def of_a_supervisor() -> Iterator[None]:
    """Gives this thread the priority of a supervisor, for the one that it starts to inherit."""
    niceness = job_niceness()
    if niceness is None or niceness == IDLE:
        yield
    else:
        with _thread_at(niceness - _LEAD):
            yield


@contextmanager
def _thread_at(niceness: int) -> Iterator[None]:
    before = os.getpriority(os.PRIO_PROCESS, 0)
    os.setpriority(os.PRIO_PROCESS, 0, niceness)  # on Linux, that of the calling thread alone
    try:
        yield
    finally:
        os.setpriority(os.PRIO_PROCESS, 0, before)


def pass_on(session_leader: int) -> None:
    """Sets a session's niceness to ours, if the user has raised that with `nice`.

    Otherwise Linux shares the cores equally between sessions, however nice their processes are.
    """
    if (niceness := os.nice(0)) > 0:
        with suppress(OSError):
            Path(f"/proc/{session_leader}/autogroup").write_text(str(niceness))
