"""Notices when Landlock refuses a program something that bubblewrap allows, whatever the program says.

The kernel stops each call that may be refused, and asks us. A call on a path goes on to Landlock, and any
other gets the answer of the plain filter. So nothing is allowed here that is not allowed otherwise.
"""

from __future__ import annotations

import ctypes
import os
import select
import struct

from .kernel import LIBC
from .scratch import SCRATCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNREADABLE = "a path that could not be read from its memory"

# These follow seccomp_unotify(2).
_RECEIVE, _SEND, _CONTINUE = ctypes.c_ulong(0xC0502100), ctypes.c_ulong(0xC0182101), 1
_NOTIFICATION, _RESPONSE = struct.Struct("=QI4xi12x6Q"), struct.Struct("=QqiI")
_AT_FDCWD, _PATH_MAX = -100 & 0xFFFFFFFF, 4096
_ONLY_IN_BUBBLEWRAP = ("/", "/etc", "/dev", "/dev/pts", "/dev/ptmx")
"""The paths that can be opened under bubblewrap only, besides the scratch folders."""


class Listener:
    """Answers the system calls of one command, and remembers the first that only Landlock refuses."""

    def __init__(self, descriptor: int, policy: dict[str, Any], folder: str) -> None:
        os.set_inheritable(descriptor, False)
        self.descriptor, self._policy, self._folder = descriptor, policy, folder
        self.has_callers = True
        self.refused = ""

    def duplicate(self) -> Listener:
        """Returns a listener for a further run in the same process, with a descriptor of its own."""
        return Listener(os.dup(self.descriptor), self._policy, self._folder)

    def answer(self) -> None:
        """Answers a call, once the descriptor is ready."""
        waiting = select.poll()
        waiting.register(self.descriptor, select.POLLIN)
        events = sum(event for _, event in waiting.poll(0))
        self.has_callers = not events & select.POLLHUP
        notification = ctypes.create_string_buffer(_NOTIFICATION.size)
        if not events & select.POLLIN or LIBC.ioctl(self.descriptor, _RECEIVE, notification):
            return  # the caller has ended or been interrupted
        key, pid, number, *arguments = _NOTIFICATION.unpack(notification.raw)
        if shape := self._policy["on_paths"].get(number):
            self.refused = self.refused or self._refused_path(pid, shape, arguments)
            response = _RESPONSE.pack(key, 0, 0, _CONTINUE)
        else:
            name, code = self._policy["answers"][number]
            if not (self.refused or (name == "fchmod" and _is_nameless(pid, arguments[0]))):
                self.refused = f"the system call `{name}`"
            response = _RESPONSE.pack(key, 0, -code, 0)
        LIBC.ioctl(self.descriptor, _SEND, response)

    def _refused_path(self, pid: int, shape: dict[str, Any], arguments: list[int]) -> str:
        """Returns the path that Landlock will refuse in this call although bubblewrap would not, or ""."""
        if shape["flags"] and arguments[shape["flags"]] & os.O_PATH:
            return ""
        try:
            paths = [_path(pid, arguments, index, relative=shape["relative"]) for index in shape["paths"]]
        except PermissionError:
            return UNREADABLE
        except (OSError, OverflowError, ValueError):  # the call is faulty, or its process has ended
            return ""
        if all(_is_within(path, self._folder) for path in paths):
            is_move = len(set(map(os.path.dirname, paths))) > 1
            return "a move between folders" if is_move and self._policy["version"] == 1 else ""
        path = paths[-1]
        if not shape["flags"] and _is_within(self._folder, path):  # `mkdir -p` goes through these
            return ""
        if path not in _ONLY_IN_BUBBLEWRAP and not any(_is_within(path, folder) for folder in SCRATCH):
            return ""
        shown = (self._folder, *self._policy["readable"], *self._policy["writable"])
        return "" if any(_is_within(path, allowed) for allowed in shown) else ascii(path[:200])


def _path(pid: int, arguments: list[int], index: int, *, relative: bool) -> str:
    """Reads the absolute path in an argument. In a `relative` call, a folder's descriptor comes before it."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        path = os.fsdecode(os.pread(memory.fileno(), _PATH_MAX, arguments[index]).partition(b"\0")[0])
    if not path.startswith("/"):
        descriptor = arguments[index - 1] & 0xFFFFFFFF if relative else _AT_FDCWD
        start = "cwd" if descriptor == _AT_FDCWD else f"fd/{descriptor}"
        path = os.path.join(os.readlink(f"/proc/{pid}/{start}"), path)
    return os.path.normpath(path)


def _is_nameless(pid: int, descriptor: int) -> bool:
    """Returns whether an open file has no name, so that its mode does not matter. Julia sets such a mode."""
    try:
        return not os.stat(f"/proc/{pid}/fd/{descriptor}").st_nlink
    except OSError:
        return False


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")
