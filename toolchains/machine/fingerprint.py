"""Computes digests that change when a toolchain's files do. They read sizes and times, and no content."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from toolchains.language import Toolchain

_SYSTEM_PACKAGES = (
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/rpm/Packages",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
)
_PACKAGE_FOLDERS = (
    "conda-meta",
    "include",
    "lib/node_modules",
    "lib/python*/*-packages",
    "lib/R/*library",
    "lib/ruby/gems/*/gems",
    "lib/perl5/site_perl/*",
)
"""Where package managers put libraries, below a prefix."""
_SCRIPT_BYTES = 16 << 10


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def of_file(path: str | Path) -> str:
    """Returns a file's size and times, or "" if it is missing.

    It includes ctime, since a copy may keep mtime.
    """
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def of_programs(toolchain: Toolchain) -> tuple[str, ...]:
    """Returns the sizes and times of a toolchain's programs, and of those that its wrapper scripts name."""
    programs = (toolchain.compiler, *toolchain.companions.values())
    return tuple(of_file(path) for program in programs for path in (program, *_called_by(program)))


def of_sizes(folder: Path) -> str:
    """Returns a digest of the name and size of every file in a folder."""
    return digest([(path, of_file(path).partition(" ")[0]) for path in _files([folder])])


def of_stamps(folder: Path) -> str:
    """Returns a digest of the name, size and times of every file in a folder."""
    return digest([(path, of_file(path)) for path in _files([folder])])


def of_libraries(toolchain: Toolchain) -> str:
    """Returns a digest of the configured libraries' files, and of the packages beside the compiler."""
    prefixes = {Path("/usr"), Path("/usr/local"), *toolchain.roots}
    folders = [
        folder for prefix in prefixes for pattern in _PACKAGE_FOLDERS for folder in prefix.glob(pattern)
    ]
    # Running a program of one's own may leave compiled files there, which change no outcome.
    packages = sorted(
        (str(package), _installed_at(package))
        for folder in folders
        for package in folder.glob("*")
        if package.name != "__pycache__"
    )
    paths = [*_SYSTEM_PACKAGES, *_files(toolchain.libraries)]
    return digest((packages, [(path, of_file(path)) for path in paths]))


def _installed_at(package: Path) -> str:
    """Returns a stamp that changes when the same version is installed again.

    A Python package's own folder gets none, since its `dist-info` shows that.
    """
    is_python_code = (
        package.parent.name.endswith("-packages") and package.is_dir() and "-" not in package.name
    )
    return "" if is_python_code else of_file(package)


@cache
def of_own_code() -> str:
    """Returns a digest of the source of `toolchains`, whose commands and helpers shape every outcome."""
    files = sorted(file for file in Path(__file__).parents[1].rglob("*.*") if file.suffix != ".pyc")
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _called_by(program: Path) -> tuple[Path, ...]:
    """Returns the programs that a script names by their absolute paths."""
    try:
        with program.open("rb") as file:
            script = os.fsdecode(file.read(_SCRIPT_BYTES)) if file.read(2) == b"#!" else ""
    except OSError:
        return ()
    named = set(re.findall(r"/[\w./+@-]+", script))
    return tuple(Path(name) for name in sorted(named) if os.access(name, os.X_OK) and Path(name).is_file())


def _files(roots: Iterable[Path]) -> Iterator[str]:
    """Lists the files below the roots in a fixed order. A link to a folder is listed and not followed."""
    for root in roots:
        if not root.is_dir():
            yield str(root)
        for folder, inner, names in os.walk(root):
            inner[:] = sorted(name for name in inner if name not in (".git", "__pycache__"))
            links = [name for name in inner if Path(folder, name).is_symlink()]
            yield from (f"{folder}/{name}" for name in sorted([*names, *links]))
