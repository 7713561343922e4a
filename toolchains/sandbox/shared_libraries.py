"""Finds the libraries that programs take from LD_LIBRARY_PATH, as those of an HPC module do.

The variable often names folders of the user's own. So a sandbox is shown only the libraries that a program
asks for by name, and is told only of the folders that hold them.
"""

import mmap
import os
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

VARIABLE = "LD_LIBRARY_PATH"

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_PT_LOAD, _PT_DYNAMIC, _DT_NEEDED, _DT_STRTAB = 1, 2, 1, 5
_WITHOUT_PROGRAMS = {"include", "share", "__pycache__", "conda-meta", "envs", "pkgs", ".git"}


@dataclass(frozen=True)
class SharedLibraries:
    folders: tuple[Path, ...] = ()
    files: tuple[Path, ...] = ()

    @property
    def environment(self) -> dict[str, str]:
        return {VARIABLE: ":".join(map(str, self.folders))} if self.folders else {}


def needed_by(roots: Iterable[Path], search_path: str) -> SharedLibraries:
    """Finds on the search path what the programs and libraries in these files and folders need.

    A folder of the path that lies in a root is always kept: what a compiler builds may need it.
    """
    entries = [entry for entry in search_path.split(":") if entry.startswith("/")]
    search = list(dict.fromkeys(Path(entry).resolve() for entry in entries if os.access(entry, os.X_OK)))
    if not search:
        return SharedLibraries()
    # The distribution's own programs need nothing from the path.
    outside_system = {root.resolve() for root in roots if not _is_the_distributions(root.resolve())}
    wanted = {name for root in outside_system for file in _binaries(root) for name in _dependencies(file)}
    libraries: dict[str, Path | None] = {}
    while wanted:
        name = wanted.pop()
        libraries[name] = library = next(filter(_is_elf, (folder / name for folder in search)), None)
        if library:
            wanted.update(set(_dependencies(library)) - libraries.keys())
    files = sorted(filter(None, libraries.values()))
    supplying = {file.parent for file in files}
    folders = [
        folder for folder in search if folder in supplying or any(map(folder.is_relative_to, outside_system))
    ]
    return SharedLibraries(tuple(folders), tuple(dict.fromkeys([*files, *map(Path.resolve, files)])))


def _is_the_distributions(path: Path) -> bool:
    return path == Path("/usr") or any(map(path.is_relative_to, ("/usr/bin", "/usr/lib", "/usr/lib64")))


def _binaries(root: Path) -> Iterator[Path]:
    """Yields the root itself, and the files in it that are named like a program or a shared library."""
    yield root
    for folder, inner, names in os.walk(root):
        inner[:] = set(inner) - _WITHOUT_PROGRAMS
        is_bin = Path(folder).name == "bin"
        yield from (Path(folder, name) for name in names if is_bin or ".so" in name or "." not in name)


def _is_elf(file: Path) -> bool:
    try:
        if not file.is_file():
            return False
        with file.open("rb") as stream:
            return stream.read(len(_ELF_64_LITTLE_ENDIAN)) == _ELF_64_LITTLE_ENDIAN
    except OSError:
        return False


def _dependencies(file: Path) -> list[str]:
    """Returns the libraries that a file needs.

    `ldd` would be slow over thousands of files, and may run one.
    """
    if not _is_elf(file):
        return []
    try:
        with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as image:
            return [name for name in _needed_entries(image) if "/" not in name]
    except (OSError, ValueError, OverflowError, struct.error):
        return []


def _needed_entries(image: mmap.mmap) -> Iterator[str]:
    table, entry_size, count = struct.unpack_from("<32xQ14xHH", image)
    segments = [struct.unpack_from("<I4xQQ8xQ", image, table + n * entry_size) for n in range(count)]
    entries = [
        entry
        for kind, offset, _, size in segments
        if kind == _PT_DYNAMIC
        for entry in struct.iter_unpack("<qQ", image[offset : offset + size])
    ]
    strings = dict(entries).get(_DT_STRTAB, -1)
    for kind, offset, address, size in segments:
        if kind == _PT_LOAD and address <= strings < address + size:
            starts = (offset + strings - address + value for tag, value in entries if tag == _DT_NEEDED)
            yield from (os.fsdecode(image[start : image.find(b"\0", start)]) for start in starts)
