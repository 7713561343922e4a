"""Builds the Landlock policy, which says which files a job may read and write."""

import hashlib
import os
import socket
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from toolchains.sandbox import bubblewrap, seccomp
from toolchains.sandbox.inside import landlock
from toolchains.sandbox.inside.landlock_place import remove

PREFIX = "codeeval-job-"

# Bubblewrap leaves the last few out. Here they exist, and a program gives up on a file that it may not read.
_SYSTEM = (
    *bubblewrap.SYSTEM,
    "/proc",
    "/etc/ssl/openssl.cnf",
    "/etc/localtime",
    "/etc/mime.types",
    "/sys/devices/system/cpu",
)
# Bubblewrap shows stand-ins for these. Landlock cannot, and users and hosts are looked up in them.
_NAMES = ("/etc/passwd", "/etc/group", "/etc/hosts", "/etc/nsswitch.conf")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")


def _folder_prefix() -> str:
    """Returns the prefix of the scratch folders of this user, host and PID namespace.

    Only the process ids in those folders' names can be looked up here.
    """
    owner = f"{os.getuid()} {socket.gethostname()} {Path('/proc/self/ns/pid').readlink()}"
    return f"{PREFIX}{hashlib.sha256(owner.encode()).hexdigest()[:8]}-"


def sweep() -> None:
    """Removes the folders that are left because a worker was killed together with its supervisors."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_folder_prefix()}*-*"):
        if not Path("/proc", folder.name.split("-")[-2]).exists():
            remove(str(folder))


def unconfined() -> dict[str, Any]:
    """Returns a policy for `inside.landlock_place` that names a new scratch folder and confines nothing."""
    folder = (
        Path(tempfile.gettempdir()).resolve() / f"{_folder_prefix()}{os.getpid()}-{uuid.uuid4().hex[:12]}"
    )
    return {"folder": str(folder), "file_bytes": bubblewrap.SCRATCH_BYTES, "seccomp": b""}


def confined(readable: Iterable[Path], writable: Iterable[Path], private: Sequence[Path]) -> dict[str, Any]:
    """Builds a policy, or raises RuntimeError without Landlock."""
    if not (version := landlock.version()):
        raise RuntimeError("this kernel has none")
    policy = unconfined() | seccomp.policy(version)
    hidden = [*private, Path(policy["folder"]).parent]
    roots = {root.resolve() for root in (*map(Path, (*_SYSTEM, *_NAMES)), *readable)}
    return policy | {
        "version": version,
        "readable": [str(path) for root in roots for path in _around(root, hidden)],
        "writable": [*_DEVICES, *map(str, writable)],
    }


def _around(root: Path, private: Sequence[Path]) -> Iterator[Path]:
    """Yields paths that cover a root except for what is private, since Landlock has no rule that denies."""
    if not any(root in path.parents for path in private):
        yield root
    else:
        for child in root.iterdir():
            if child not in private and not child.is_symlink():
                yield from _around(child, private)
