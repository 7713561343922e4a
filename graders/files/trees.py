"""Reads a project's files, from a folder or from a cell of a table."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from graders.files import limits
from graders.files.errors import BadFileError
from graders.files.spool import Spool
from graders.model.text import storable
from toolchains.errors import reason
from toolchains.job import is_inside
from toolchains.tree import FileKind, Tree, TreeFile

_LEFT_OUT = re.compile(r"\.(?:git|hg|svn|tox|nox|\w+_cache)|__pycache__")
_PATHS = ("path", "name", "filename", "file_name", "key")
_TEXTS = ("content", "contents", "text", "value")


def read_tree(folder: Path, spool: Spool | None = None) -> Tree:
    """Reads all files below a folder, but for version control, caches and virtual environments.

    A link counts as what it leads to, and is left out if that is outside the folder.
    """
    spool, files, size = spool or Spool(), {}, 0
    try:
        entries = []
        for path, status in _files_below(folder.resolve(strict=True)):
            entries.append((path, status))
            _check_size(len(entries), size := size + status.st_size, folder.name)
        for path, status in entries:
            text = (folder / path).read_bytes().decode(errors="surrogateescape")
            kind = FileKind.EXECUTABLE if status.st_mode & stat.S_IXUSR else FileKind.PLAIN
            files[_checked(path)] = TreeFile(spool.blob(text), kind)
    except OSError as error:
        raise BadFileError(f"{storable(str(error.filename))}: {reason(error)}") from error
    return Tree(files)


def _files_below(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    waiting: list[tuple[PurePosixPath, tuple[Path, ...]]] = [(PurePosixPath(), (root,))]
    while waiting:
        relative, folders = waiting.pop()
        for entry in folders[-1].iterdir():
            target = Path(os.path.realpath(entry)) if entry.is_symlink() else entry
            if _LEFT_OUT.fullmatch(entry.name) or not (target.is_relative_to(root) and target.exists()):
                continue
            status = target.stat()
            if stat.S_ISREG(status.st_mode):
                yield str(relative / entry.name), status
            elif stat.S_ISDIR(status.st_mode) and not (target in folders or (target / "pyvenv.cfg").exists()):
                waiting.append((relative / entry.name, (*folders, target)))


def texts_in(cell: Any) -> dict[str, Any] | None:
    """Returns the texts by path in a mapping, or in a list of pairs or of {path, content}.

    It is None for anything else.
    """
    if isinstance(cell, dict):
        # Arrow gives every row the paths of all rows, with nulls.
        texts = {str(path): text for path, text in cell.items() if text is not None}
    elif isinstance(cell, list) and None not in (pairs := list(map(_path_and_text, cell))):
        texts = dict(filter(None, pairs))
        if len(texts) < len(pairs):
            raise BadFileError("it has two files of one name")
    else:
        return None
    return texts if all(isinstance(text, str) for text in texts.values()) else None


def _path_and_text(item: Any) -> tuple[str, Any] | None:
    if isinstance(item, list | tuple) and len(item) == 2:
        return str(item[0]), item[1]
    if not isinstance(item, dict):
        return None
    path, text = ([item[name] for name in names if name in item] for names in (_PATHS, _TEXTS))
    return (str(path[0]), text[0]) if path and text else None


def tree_of(texts: Mapping[str, str], spool: Spool) -> Tree:
    _check_size(len(texts), sum(map(len, texts.values())), "its project")
    paths = [_checked(path.replace("\\", "/").removeprefix("./")) for path in texts]
    if len(set(paths)) < len(paths):
        raise BadFileError("it has two files of one name")
    blobs = (spool.blob(text.encode(errors="replace").decode()) for text in texts.values())
    return Tree({path: TreeFile(blob) for path, blob in zip(paths, blobs, strict=True)})


def refuse_clashes(paths: set[str]) -> None:
    """Raises BadFileError if a file is also the folder of another."""
    folders = {path.rpartition("/")[0] for path in paths}
    parents = {str(parent) for folder in folders for parent in PurePosixPath(folder, "_").parents}
    if clashing := paths & parents:
        raise BadFileError(f"{min(clashing)} is both a file and a folder")


def _checked(path: str) -> str:
    if not is_inside(path):
        raise BadFileError(f"{path[:200]!r} is not a plain path inside the project, at most 16 levels deep")
    return path


def _check_size(files: int, size: int, what: str) -> None:
    if files > limits.PROJECT_FILES or size > limits.PROJECT_BYTES:
        most = f"{limits.PROJECT_FILES:,} files or {limits.shown(limits.PROJECT_BYTES)}"
        raise BadFileError(f"{storable(what)} holds more than {most}, which is the most for a project")
