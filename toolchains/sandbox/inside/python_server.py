"""The part of a warm Python that waits for runs and forks. It runs under the Python being graded.

Its socket is descriptor 3. It gets the resident's Landlock policy, or None, and answers "ready". A job
begins with a message that names its folder. A run is a message with arguments, and is answered with the
copy's wait status and CPU time; under Landlock, the copy first sends its id and its listener.

The server never reads a job's files or streams, so no copy inherits any.
"""

from __future__ import annotations

import _socket
import _thread
import ctypes
import marshal
import os
import struct

from . import kernel, landlock, processes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SOCKET, MESSAGE_BYTES = 3, 1 << 17
MARSHAL_VERSION = 4
NAMESPACES = ("pid", "net", "ipc", "mnt")
"""A job sends the descriptors of these before its first run. A run sends its three streams and any memo."""
_DESCRIPTOR_BYTES = _socket.CMSG_SPACE(4 * 4)
_PR_SET_PTRACER = 0x59616D61
_C_FORK = ctypes.PyDLL(None, use_errno=True).fork


def serve(before_fork: Callable[[], None]) -> tuple[Any, int | None]:
    """Returns only in a copy, confined like any command of its job, with the run's message and memo."""
    control = _socket.socket(fileno=SOCKET)
    policy = marshal.loads(control.recv(MESSAGE_BYTES))
    kernel.adopt_orphans()
    kernel.empty_bounding_set()
    processes.in_our_session = bool(policy)
    _send(control, "ready")
    while True:
        message, attached, _, _ = control.recvmsg(MESSAGE_BYTES, _DESCRIPTOR_BYTES)
        if not message:
            os._exit(0)
        descriptors = struct.unpack(f"{len(attached[0][2]) // 4}i", attached[0][2]) if attached else ()
        kind, content = marshal.loads(message)
        if kind == "job":
            _move(descriptors, content)
            continue
        before_fork()
        before = processes.reaped_seconds()
        if not (pid := _fork()):
            try:
                _confine(policy, descriptors[:3], control)
            except BaseException as error:
                _send(control, f"a copy cannot be confined: {error}")
                os._exit(1)
            control.close()
            return content, descriptors[3] if len(descriptors) > 3 else None
        status = os.waitpid(pid, 0)[1]
        for descriptor in descriptors:  # only now, so that the end of the streams wakes the supervisor once
            os.close(descriptor)
        if policy:
            processes.kill_everything(pid)
        _send(control, (status, processes.reaped_seconds() - before))


def _move(namespaces: tuple[int, ...], folder: str) -> None:
    """Joins a job's namespaces and folder, for the copies to inherit.

    It stays outside the process namespace.
    """
    for namespace in namespaces:
        kernel.join(namespace)
        os.close(namespace)
    os.chdir(folder)


def _fork() -> int:
    """Forks through C if there are no other threads.

    Python's own fork repairs their locks, which takes as long as a short run.
    """
    return os.fork() if _thread._count() else kernel.call(_C_FORK())


def _confine(policy: dict[str, Any] | None, streams: tuple[int, ...], control: _socket.socket) -> None:
    os.setpgid(0, 0)
    if policy:
        landlock.limit()
        # Where Yama is in force, the supervisor could not otherwise read the paths of our calls.
        kernel.LIBC.prctl(_PR_SET_PTRACER, policy["resident"], 0, 0, 0)
        landlock.confine(policy, os.path.dirname(os.getcwd()))
        landlock.filter_calls(policy, control, marshal.dumps(os.getpid(), MARSHAL_VERSION))
    else:
        kernel.clear_capabilities()
    for target, source in enumerate(streams):
        os.dup2(source, target)
        os.close(source)


def _send(control: _socket.socket, answer: Any) -> None:
    control.send(marshal.dumps(answer, MARSHAL_VERSION))
