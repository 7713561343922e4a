"""The interface that each ecosystem's installer implements."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from toolchains.libraries.library import Library
from toolchains.libraries.library_set import Contents
from toolchains.setup.libraries.workshop import Download, Workshop


class Built(NamedTuple):
    contents: Contents
    versions: dict[str, str]
    """The version of each library that turned out to have something to import."""


class LibraryBuilder(Protocol):
    def __call__(self, workshop: Workshop, downloads: Sequence[Download]) -> Built: ...


@dataclass(frozen=True, kw_only=True)
class DebianRules:
    names: Callable[[str], Sequence[str]]
    """Given a package's name in the registry, the names that Debian may have given it."""
    pattern: str
    """Matches the packages that belong to the ecosystem."""
    features: Callable[[str, Library], Sequence[str]] = lambda package, library: ()
    """Given a library's Debian package, the names that the packages of its features would have."""
    is_native: bool = False
    """Whether they also need the shared libraries and headers that this machine lacks."""
    is_used_in_place: bool = False
    """Whether they are unpacked into the set, and not only read by the build."""


@dataclass(frozen=True, kw_only=True)
class Installer:
    title: str
    registry: str
    """A description for the user of where its libraries come from, and by which tool."""
    download: Callable[[Workshop], list[Download]]
    """Fetches the libraries, and all that they need, from the registry."""
    debian: DebianRules
    build: LibraryBuilder
    lock_files: tuple[str, ...] = ()
    """The files in the workshop's scratch folder in which the tool notes the versions that it chose."""
    takes_later: bool = True
    """Whether the tool takes the newest version that is compatible with the catalogue's."""
    has_one_source: bool = False
    """Whether two sets cannot be used together, since each would have its own copy of a shared package."""


def versions_of(downloads: Sequence[Download], contents: Contents) -> dict[str, str]:
    """Returns each library's version, for an ecosystem in which a package has the same name as its
    download.
    """
    importable = {package.name: package.version for package in contents.packages if package.imports}
    providing = [download for download in reversed(downloads) if download.name in importable]
    return {library: importable[download.name] for download in providing for library in download.libraries}
