"""Reads files out of a job's folder, once its processes are dead."""

from __future__ import annotations

import os
import stat

_MOST_FILES = 10_000


def fetch(names: list[str], most_bytes: int) -> list[tuple[str, bytes, bool]] | None:
    """Returns each file's name, its content and whether it is executable, or None if they are too large.

    The name "." stands for all files. Anything that is missing, or is not a regular file inside the folder,
    is left out. A program may have made a link, and the supervisor can read more than the program can.
    """
    if names == ["."]:
        names = [
            os.path.join(folder, name)[2:] for folder, _, its_files in os.walk(".") for name in its_files
        ]
    if len(names) > _MOST_FILES:
        return None
    files, inside = [], os.getcwd() + "/"
    for name in names:
        try:
            path = os.path.realpath(name)
            status = os.lstat(path)
            if not (path.startswith(inside) and stat.S_ISREG(status.st_mode)):
                continue
            if (most_bytes := most_bytes - status.st_size) < 0:
                return None
            with open(path, "rb") as file:
                files.append((name, file.read(), bool(status.st_mode & stat.S_IXUSR)))
        except (OSError, RecursionError):
            continue
    return files
