"""Remembers which self-tests have passed, as empty files in the user's cache that are named by key."""

import time
from contextlib import suppress
from pathlib import Path

from toolchains import folders
from toolchains.machine import fingerprint

_BOOT = Path("/proc/sys/kernel/random/boot_id")
_KEPT_SECONDS = 14 * 86_400


def key_of(*dependencies: object) -> str:
    """Returns a self-test's key.

    It holds until the machine restarts, since the kernel's settings count too.
    """
    return fingerprint.digest((dependencies, _BOOT.read_text() if _BOOT.exists() else time.time()))


def has(key: str) -> bool:
    return (_folder() / key).exists()


def add(key: str) -> None:
    with suppress(OSError):  # the test is then only repeated
        _folder().mkdir(exist_ok=True)
        (_folder() / key).touch()
        for file in _folder().iterdir():
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()


def remove(key: str) -> None:
    with suppress(OSError):
        (_folder() / key).unlink()


def _folder() -> Path:
    return folders.cache_folder() / "self-tests"
