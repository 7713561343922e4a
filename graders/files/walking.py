"""Lists the files in folders and archives."""

import io
import os
import re
import shutil
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from graders.files import bundles, limits, signatures
from graders.files.bundles import Bundle, BundleKind
from graders.files.compression import UNPACKERS, UNREADABLE, tarfile, zipfile, zstd
from graders.files.errors import BadFileError
from graders.files.folders import is_litter, listing
from graders.files.locations import ARCHIVE_SUFFIX, Format, Location
from graders.files.slices import slice_of
from graders.files.trees import read_tree
from graders.model.text import storable
from toolchains.errors import reason
from toolchains.tree import Tree, TreeFile

_SHORT_SUFFIXES = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz", ".tzst": ".zst"}

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]
_Wanted = Callable[[Location], bool]


class Copies:
    """Keeps compressed copies of the files in tar archives.

    The copies share one nameless temporary file, so nothing is left behind if the process is killed.
    """

    def add(self, content: IO[bytes]) -> Callable[[], IO[bytes]]:
        """Copies a file, and returns a function that opens the copy."""
        start = os.fstat(self._descriptor).st_size
        with open(self._descriptor, "ab", closefd=False) as file, zstd.ZstdFile(file, "wb") as copy:
            shutil.copyfileobj(content, copy)
        return partial(self._open, start, os.fstat(self._descriptor).st_size - start)

    def _open(self, start: int, size: int) -> IO[bytes]:
        return cast(IO[bytes], zstd.ZstdFile(slice_of(self._descriptor, start, size)))

    @cached_property
    def _descriptor(self) -> int:
        with tempfile.TemporaryFile() as file:
            descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, descriptor)
        return descriptor


def absolute(path: Path) -> Path:
    """Makes a path absolute without resolving it: a link keeps its name, which may be the model's."""
    return Path(os.path.abspath(os.path.expanduser(path)))  # noqa: PTH100, PTH111


def walk(*paths: Path) -> Iterator[Location]:
    """Yields the files under these paths. What cannot be listed is yielded too, and fails when opened."""
    copies = Copies()
    by_root: defaultdict[Path, list[Bundle]] = defaultdict(list)
    for listed in listing(map(absolute, paths)):
        if listed.bundle:
            by_root[listed.root].append(_on_disk(listed.path, listed.bundle))
        elif listed.is_error:
            yield _failing(listed.path, BadFileError(listed.skipped))
        elif not listed.skipped:
            yield from locations_in(listed.path, copies, named=listed.path == listed.root)
    for root, root_bundles in by_root.items():
        yield from _of_bundles(root_bundles, _shown(root))


def _shown(path: Path) -> PurePosixPath:
    return PurePosixPath(storable(str(path)))


def _of_bundles(of_root: Sequence[Bundle], root: PurePosixPath) -> Iterator[Location]:
    for path, members in bundles.gathered(of_root, root).items():
        yield Location(path, io.BytesIO, bundles=tuple(members))


def _on_disk(folder: Path, kind: BundleKind) -> Bundle:
    if kind is BundleKind.EXERCISE:
        return Bundle(_shown(folder), kind, partial(read_tree, folder))
    present = (name for name in bundles.FILES[kind] if (folder / name).is_file())
    files = {name: partial(_open, folder / name) for name in present}
    return Bundle(_shown(folder), kind, partial(_read_files, files))


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _read_files(files: Mapping[str, _Opener]) -> Tree:
    contents, size = {}, 0
    for name, open_file in files.items():
        try:
            with open_file() as file:
                content = file.read(limits.FILE_BYTES + 1)
        except UNREADABLE as error:
            raise BadFileError(f"{name}: {reason(error)}") from error
        limits.check(size := size + len(content), limits.FILE_BYTES, "one of its folders")
        contents[name] = TreeFile.of_bytes(content)
    return Tree(contents)


def locations_in(file: Path, copies: Copies, *, named: bool = False) -> list[Location]:
    """Returns the files in an archive, or else the file itself."""
    shown = _shown(file)
    try:
        if ARCHIVE_SUFFIX.search(file.name):
            return _members(file, shown, copies)
        return [Location(shown, partial(_open, file), named, file.stat().st_size)]
    except (*UNREADABLE, BadFileError) as error:
        return [_failing(file, error)]


def _failing(path: Path, error: Exception) -> Location:
    return Location(_shown(path), partial(_fail, error), named=True)


def _members(path: Path, shown: PurePosixPath, copies: Copies) -> list[Location]:
    def is_plain(member: Location) -> bool:
        return not any(map(is_litter, member.path.relative_to(shown).parts))

    members = _listed(
        path, shown, copies, lambda member: is_plain(member) and member.format is not Format.OTHER
    )
    kinds = _bundle_folders(members, shown)

    def folder_of(member: Location) -> PurePosixPath | None:
        """Returns the folder of the bundle that an archive's file lies in, if any."""
        return next((folder for folder in reversed(member.path.parents) if folder in kinds), None)

    def is_read(member: Location) -> bool:
        folder = folder_of(member)
        return folder is not None and bundles.is_read(member.path.relative_to(folder), kinds[folder])

    files: defaultdict[PurePosixPath, dict[str, _Opener]] = defaultdict(dict)
    # Only now is it known which other files of a tar must be copied.
    for member in filter(is_read, _listed(path, shown, copies, is_read).values() if kinds else ()):
        if folder := folder_of(member):
            files[folder][str(member.path.relative_to(folder))] = member.open
    folder_bundles = [
        Bundle(folder, kinds[folder], partial(_read_files, files[folder])) for folder in sorted(files)
    ]
    sorted_members = (members[inner] for inner in sorted(members))
    return [
        *(member for member in sorted_members if is_plain(member) and not folder_of(member)),
        *_of_bundles(folder_bundles, shown),
    ]


def _listed(
    path: Path, shown: PurePosixPath, copies: Copies, is_wanted: _Wanted
) -> dict[PurePosixPath, Location]:
    """Returns all files of an archive by their paths. In a tar, only the wanted ones have their content."""
    is_zip = path.suffix.lower() == ".zip"
    by_path: dict[PurePosixPath, Location] = {}
    try:
        for member in _in_zip(path, shown) if is_zip else _in_tar(path, shown, copies, is_wanted):
            inner = member.path.relative_to(shown)
            if by_path.setdefault(member.path, member) is not member and not any(map(is_litter, inner.parts)):
                raise BadFileError(f"it holds two files named {inner}")
    except UNREADABLE:
        with path.open("rb") as file:
            signatures.refuse_other(file.read(signatures.SIZE), path.name)
        raise
    return by_path


def _bundle_folders(
    members: Mapping[PurePosixPath, Location], archive: PurePosixPath
) -> dict[PurePosixPath, BundleKind]:
    kinds = {}
    for folder in filter(None, map(bundles.folder_marked_by, members)):
        is_hidden = any(map(is_litter, folder.relative_to(archive).parts))
        if not is_hidden and (kind := bundles.kind_of(folder, members.__contains__)):
            kinds[folder] = kind
    return kinds


def _inner_path(archive: PurePosixPath, name: str) -> PurePosixPath | None:
    parts = [part for part in re.split(r"[/\\]", storable(name)) if part not in ("", ".", "..")]
    return archive.joinpath(*parts) if parts else None


def check_archive(files: int, size: int) -> None:
    """Refuses an archive that says it holds too much, before any of that is unpacked."""
    if files > limits.ARCHIVE_FILES or size > limits.ARCHIVE_BYTES:
        raise BadFileError(
            f"it holds more than {limits.ARCHIVE_FILES:,} files or {limits.shown(limits.ARCHIVE_BYTES)}"
        )


def _in_zip(path: Path, shown: PurePosixPath) -> Iterator[Location]:
    members = [member for member in _zip(path, path.stat().st_ctime_ns).infolist() if not member.is_dir()]
    check_archive(len(members), sum(member.file_size for member in members))
    for member in members:
        if inner := _inner_path(shown, member.filename):
            yield Location(inner, partial(_zip_member, path, member), size=member.file_size)


@lru_cache(maxsize=1)
def _zip(path: Path, version: object) -> zipfile.ZipFile:
    """Opens a zip and keeps it open, or its whole index would be read again for each file in it."""
    return zipfile.ZipFile(path)


def _zip_member(path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
    return _zip(path, path.stat().st_ctime_ns).open(member)


def _in_tar(path: Path, shown: PurePosixPath, copies: Copies, is_wanted: _Wanted) -> Iterator[Location]:
    """Reads a tar once from start to end, since a compressed one cannot be read in any other order."""
    size, suffix = 0, path.suffix.lower()
    unpack = UNPACKERS.get(_SHORT_SUFFIXES.get(suffix, suffix))
    with (
        path.open("rb") as file,
        unpack(file) if unpack else file as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        for number, member in enumerate(archive, 1):
            check_archive(number, size := size + member.size)
            if not (member.isfile() and (inner := _inner_path(shown, member.name))):
                continue
            location = Location(inner, io.BytesIO, size=member.size)
            if is_wanted(location) and (content := archive.extractfile(member)):
                location = replace(location, open=copies.add(content))
            yield location
        # `tarfile` takes a missing header for the end. A whole tar has a second empty block after it.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise BadFileError("the archive is cut short or damaged")
        stream.read(tarfile.RECORDSIZE * 100)  # its end holds the checksum


def _fail(error: Exception) -> AbstractContextManager[IO[bytes]]:
    raise error
