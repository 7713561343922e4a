"""Lists the files under folders, each of them once, however many links lead to it."""

import heapq
import operator
import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from graders.files import limits
from graders.files.bundles import BundleKind, kind_of
from graders.files.locations import is_readable_name
from toolchains.errors import reason


class Listed(NamedTuple):
    """A file that was found or, if `skipped` is set, anything that was passed over."""

    path: Path
    root: Path
    """The path that was asked for, and under which this one lies."""
    skipped: str = ""
    """The reason why it was passed over."""
    is_error: bool = False
    """Whether it was passed over because it could not be listed."""
    bundle: BundleKind | None = None
    """The kind of bundle, if it is a folder that was not entered because it is read as one record."""


def listing(roots: Iterable[Path]) -> Iterator[Listed]:
    """Yields what lies at or under these absolute paths.

    Links are followed last, and only to what has not been reached by then. So `latest -> step-200` adds
    nothing, while a link to something outside keeps its own name, which may be the model's.
    """
    return _FolderWalk().of(roots)


def is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "__pycache__", "node_modules")


class _FolderWalk:
    def __init__(self) -> None:
        self._names: dict[str, Path] = {}
        """The name by which each real path has been reached."""
        self._links: list[tuple[tuple[int, ...], Path, str, Path]] = []

    def of(self, roots: Iterable[Path]) -> Iterator[Listed]:
        # The deepest come first, so that a file counts as named even if its folder is named too.
        for root in sorted(set(roots), key=lambda path: (-len(path.parts), path)):
            if _has_link(root):
                self._put_off(root, root)
            else:
                yield from self._visit(root, str(root), root)
        while self._links:
            _, link, real, root = heapq.heappop(self._links)
            yield from self._visit(link, real, root)

    def _put_off(self, link: Path, root: Path) -> None:
        """Queues a link to follow later. Of several links to one place, the least alias-like comes first."""
        real = os.path.realpath(link)
        is_named = link == root and not os.path.isdir(link)  # noqa: PTH112 - it never raises
        rank = (
            0 if is_named else real.count(os.sep),
            -_shared_ending(link, Path(real)),
            not re.search(r"\d", link.name),
            _leads_to_link(link),
        )
        heapq.heappush(self._links, (rank, link, real, root))

    def _visit(self, path: Path, real: str, root: Path) -> Iterator[Listed]:
        if real in self._names:
            yield Listed(path, root, f"it is the same as {self._names[real]}")
            return
        try:
            if path.is_dir():
                self._names[real] = path
                if kind := kind_of(PurePosixPath(path), os.path.isfile):
                    yield Listed(path, root, f"it is {kind.value}, which only `import` reads", bundle=kind)
                else:
                    yield from self._inside(path, real, root)
            elif path.is_file() or path == root:
                # A download cache keeps a file under its hash, and only the link's name gives its format.
                if path == root or is_readable_name(path.name):
                    self._names[real] = path
                yield Listed(path, root)
            else:
                is_broken = path.is_symlink() and not path.exists()
                yield Listed(path, root, "it is a broken link" if is_broken else "it is no ordinary file")
        except OSError as error:
            yield Listed(path, root, reason(error), is_error=True)

    def _inside(self, folder: Path, real: str, root: Path) -> Iterator[Listed]:
        if len(folder.parts) - len(root.parts) >= limits.FOLDER_LEVELS:
            yield Listed(folder, root, f"it lies more than {limits.FOLDER_LEVELS} folders deep", True)
            return
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            path = folder / entry.name
            if is_litter(entry.name):
                yield Listed(path, root, "it is hidden, or a tool's own")
            elif entry.is_symlink():
                self._put_off(path, root)
            else:
                yield from self._visit(path, os.path.join(real, entry.name), root)  # noqa: PTH118


def _has_link(path: Path) -> bool:
    return os.path.realpath(path) != str(path)


def _shared_ending(link: Path, real: Path) -> int:
    """Counts the names at the end of two paths that are the same."""
    return len(list(takewhile(bool, map(operator.eq, reversed(link.parts), reversed(real.parts)))))


def _leads_to_link(path: Path) -> bool:
    try:
        return (path.parent / path.readlink()).is_symlink()
    except OSError:
        return False
