"""Writes files atomically: each is written whole or not at all."""

import os
import re
import uuid
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from graders.model.errors import UserError
from toolchains import permissions
from toolchains.errors import reason

Content = Iterable[bytes]


def write_files(files: Mapping[Path, Content] | Iterable[tuple[Path, Content]]) -> list[Path]:
    """Writes the files and returns their paths. None is replaced until all have been written.

    A file that replaces another gets its permissions.
    """
    staged: dict[Path, Path] = {}
    created: list[Path] = []
    written: list[Path] = []
    swept: set[Path] = set()
    target = Path()
    try:
        for target, content in files.items() if isinstance(files, Mapping) else files:
            written.append(target)
            if target.is_char_device() or target.is_fifo():  # /dev/stdout cannot be replaced
                with target.open("wb") as stream:
                    stream.writelines(content)
                continue
            if target.is_dir():
                raise UserError(f"{target}: this is a folder; name a file")
            final = target.resolve()
            for folder in reversed([folder for folder in final.parents if not folder.exists()]):
                folder.mkdir()
                created.append(folder)
            if final.parent not in swept:
                swept.add(final.parent)
                _sweep(final.parent)
            temporary = final.with_name(f".codeeval-{os.getpid()}-{uuid.uuid4().hex}.partial")
            staged[temporary] = final
            opened = permissions.create_like(final, temporary) if final.exists() else temporary
            with open(opened, "wb") as stream:  # noqa: PTH123
                stream.writelines(content)
                stream.flush()
                os.fsync(stream.fileno())
        for temporary, target in staged.items():
            temporary.replace(target)
    except BaseException as error:
        for remove in (*(temporary.unlink for temporary in staged), *(f.rmdir for f in reversed(created))):
            with suppress(OSError):
                remove()
        if isinstance(error, OSError):
            raise UserError(f"{target}: cannot be written: {reason(error)}") from error
        raise
    return written


def _sweep(folder: Path) -> None:
    """Removes the temporary files that a killed export has left in a folder."""
    for file in folder.glob(".codeeval-*-*.partial"):
        if not Path("/proc", file.name.split("-")[1]).exists():
            with suppress(OSError):
                file.unlink()


def require_other_than(database_files: Collection[Path], path: Path) -> None:
    """Refuses to write over the database."""
    if path.resolve() in database_files:
        raise UserError(f"{path}: this is the database; name another file")


def require_writable(path: Path, *, folder: bool) -> None:
    """Raises UserError if the path cannot be written, so that long work is not done in vain."""
    path = path.absolute()
    existing = next(place for place in (path, *path.parents) if os.path.lexists(place))
    if existing == path and not folder:
        if path.is_dir():
            raise UserError(f"{path}: this is a folder; name a file")
        existing = path.parent if path.is_file() else path
    elif not existing.is_dir():
        raise UserError(f"{path}: cannot be written: {existing} is not a folder")
    if not os.access(existing, os.W_OK):
        raise UserError(f"{path}: cannot be written: no permission to write to {existing}")


def path_segment(name: str) -> str:
    """Turns a name into one harmless path component. Different names give different components."""
    safe = re.sub(r"[/\\\x00-\x1f]|^\.", "_", name).encode()[:200].decode(errors="ignore")
    return safe if safe == name and name else f"{safe}-{sha256(name.encode()).hexdigest()[:6]}"
