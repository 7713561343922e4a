"""Puts a large project's files into a job's folder, as an overlay or else as a copy."""

from __future__ import annotations

import os
import shutil

from .kernel import LIBC

_NO_SETUID_OR_DEVICES = 6


def lay_out(source: str, removed: list[str], *, may_mount: bool) -> None:
    """Makes the empty current folder hold the project's files, which the job may then change."""
    if not (may_mount and _has_mounted(source)):
        shutil.copytree(source, ".", copy_function=shutil.copy, dirs_exist_ok=True)
    for name in removed:
        os.remove(name)


def _has_mounted(source: str) -> bool:
    """Mounts an overlay, which copies a file only when it is written."""
    folder, lower = os.getcwd(), os.open(source, os.O_PATH)
    for name in ("upper", "work"):
        os.mkdir(name)
    options = f"lowerdir=/proc/self/fd/{lower},upperdir={folder}/upper,workdir={folder}/work,userxattr"
    has_failed = not _has_attributes("upper") or LIBC.mount(
        b"overlay", os.fsencode(folder), b"overlay", _NO_SETUID_OR_DEVICES, os.fsencode(options)
    )
    os.close(lower)
    if has_failed:
        for name in ("upper", "work"):
            shutil.rmtree(name)
    os.chdir(folder)
    return not has_failed


def _has_attributes(folder: str) -> bool:
    """Returns whether a folder supports extended attributes, which an overlay needs to replace a folder.

    A tmpfs has none before Linux 6.6.
    """
    try:
        os.setxattr(folder, "user.probe", b"")
    except OSError:
        return False
    return True
