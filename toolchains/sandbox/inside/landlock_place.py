"""Runs a job where there are no namespaces: in a real folder, with Landlock around each command."""

from __future__ import annotations

import _socket
import os
import signal
import stat
import sys

from . import landlock, processes
from .kernel import give_way, in_child
from .refusals import Listener
from .supervisor import JobFolder, RunningCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from .supervisor import Step

_MOST_FILES = 20_000
_LEAST_FREE_BYTES = 16 << 20


class LandlockPlace(JobFolder):
    """A scratch folder with `job` and `tmp`, like bubblewrap's root. It is removed when the block ends."""

    def __init__(self, policy: dict[str, Any], suffix: str = "") -> None:
        self._policy, self._folder = policy, policy["folder"] + suffix
        self._files = self._bytes = 0
        processes.in_our_session = bool(policy["seccomp"])

    def __enter__(self) -> Self:
        for name in ("", "/job", "/tmp"):
            os.mkdir(self._folder + name, 0o700)
        os.chdir(f"{self._folder}/job")
        return self

    def __exit__(self, *exception: object) -> None:
        processes.kill_everything()
        try:  # most jobs make no folder, and starting `rm` takes longer than they do
            for inner in (f"{self._folder}/job", f"{self._folder}/tmp"):
                for name in os.listdir(inner):
                    os.remove(f"{inner}/{name}")
                os.rmdir(inner)
            os.rmdir(self._folder)
        except OSError:
            remove(self._folder)

    def start(self, step: Step, environment: dict[str, str], streams: list[int]) -> RunningCommand:
        """Starts a confined command. Raises OSError if confining fails, which is not the job's fault."""
        command = step["command"]
        program = _find(command[0], environment["PATH"])
        trouble, trouble_end = os.pipe()
        parent_end, child_end = _socket.socketpair()
        is_watched = self._policy["seccomp"] and step.get("watched")

        def become() -> None:
            os.dup2(trouble_end, 2)
            os.setpgid(0, 0)
            for number in (signal.SIGPIPE, signal.SIGXFSZ):
                signal.signal(number, signal.SIG_DFL)
            landlock.limit()
            if step["niceness"] is not None:
                give_way(step["niceness"])
            if self._policy["seccomp"]:
                landlock.confine(self._policy, self._folder)
                landlock.filter_calls(self._policy, child_end if is_watched else None)
            for target, source in enumerate(streams):
                os.dup2(source, target)
            try:
                os.execve(program, command, with_home(environment, self._folder))
            except (OSError, ValueError) as error:
                os.write(2, f"cannot start {command[0]}: {error}\n".encode())
                os._exit(127)

        pid = in_child(become)
        os.close(trouble_end)
        child_end.close()
        with open(trouble, "rb") as pipe:
            if complaint := pipe.read():
                raise OSError(f"a command cannot be confined: {complaint.decode().strip()}")
        running = RunningCommand(pid)
        if is_watched:
            ((_, _, attached),) = parent_end.recvmsg(1, _socket.CMSG_LEN(4))[1]
            running.listener = Listener(int.from_bytes(attached, sys.byteorder), self._policy, self._folder)
        parent_end.close()
        return running

    def stored_bytes(self, tree: processes.Tree) -> int:
        """Returns the size of the job's files, including those that are deleted but still open."""
        sizes: dict[int, int] = {}
        device = os.stat(self._folder).st_dev
        folders = [self._folder, *(f"/proc/{pid}/fd" for pid in tree)]
        is_measured = True
        while folders and len(sizes) <= _MOST_FILES:
            folder = folders.pop()
            is_open = folder.startswith("/proc/")
            try:
                for entry in os.scandir(folder):
                    status = entry.stat(follow_symlinks=is_open)
                    if not is_open or (status.st_dev == device and not status.st_nlink):
                        sizes[status.st_ino] = status.st_blocks * 512
                    if not is_open and stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                is_measured = is_measured and is_open
        # What cannot be measured might hold anything.
        self._files, self._bytes = len(sizes) if is_measured else _MOST_FILES + 1, sum(sizes.values())
        return self._bytes

    def is_overfull(self) -> bool:
        return self._files > _MOST_FILES or self._bytes > 2 * self._policy["file_bytes"]

    def reported(self, result: dict[str, Any]) -> dict[str, Any]:
        """Rewrites the paths in a result's output to those that it would have had under bubblewrap."""
        disk = os.statvfs(self._folder)
        if result["code"] and disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES:
            raise OSError(f"the disk of {os.path.dirname(self._folder)} is full; free it, or set TMPDIR")
        if result["ending"] == "scratch" and self._files > _MOST_FILES:  # bubblewrap has room for more
            result["refused"] = f"more than {_MOST_FILES:,} files, or a folder that cannot be read"
        prefix = os.fsencode(self._folder)
        return result | {name: result[name].replace(prefix, b"") for name in ("stdout", "stderr")}


def with_home(environment: dict[str, str], folder: str) -> dict[str, str]:
    return environment | dict.fromkeys(("HOME", "TMPDIR"), f"{folder}/tmp")


def _find(name: str, search: str) -> str:
    """Finds a program on the path. A built one is made executable, since its linker's `chmod` was ignored."""
    if name.startswith("./") and os.path.isfile(name) and not os.path.islink(name):
        os.chmod(name, 0o700)
    places = () if "/" in name else (f"{folder}/{name}" for folder in search.split(":"))
    return next((place for place in places if os.access(place, os.X_OK)), name)


def remove(folder: str) -> None:
    """Removes a folder with `rm`, which copes with any depth."""
    script = 'rm -rf "$0" 2>/dev/null || { chmod -R u+rwx "$0"; rm -rf "$0"; }'
    os.waitpid(os.posix_spawn("/bin/sh", ["sh", "-c", script, folder], {"PATH": "/usr/bin:/bin"}), 0)
