"""Locks on files, which the kernel frees when the last process that has the file open ends.

These are plain `flock` locks. The `filelock` package has no shared ones, and its own cannot be handed to a
child process.
"""

import fcntl
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


def lock(file: IO[Any] | int, *, shared: bool = False) -> None:
    """Waits for the lock on an open file. Closing the file releases it."""
    fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)


def try_lock(file: IO[Any] | int, *, shared: bool = False) -> bool:
    """Takes the lock on an open file if that needs no waiting, and returns whether it did."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_locked(path: Path) -> bool:
    """Returns whether a process has the exclusive lock on a file. One that cannot be opened is unlocked."""
    try:
        with path.open() as file:
            return not try_lock(file, shared=True)
    except OSError:
        return False


@contextmanager
def exclusively(folder: Path) -> Iterator[None]:
    """Lets one process at a time change what is in a folder."""
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as file:
        lock(file)
        yield


class Hold:
    """Marks a folder as in use, until `release` is called or this object is gone. Many may hold one."""

    def __init__(self, folder: Path) -> None:
        descriptor = os.open(folder / "lock", os.O_RDONLY | os.O_CREAT, 0o666)
        self.release = weakref.finalize(self, os.close, descriptor)
        lock(descriptor, shared=True)


def is_held(folder: Path) -> bool:
    """Returns whether a process has a `Hold` on a folder, which must then not be removed."""
    try:
        with (folder / "lock").open("r+") as file:
            return not try_lock(file)
    except FileNotFoundError:
        return False
