"""A library set: the installed libraries of one ecosystem from one source. It never changes once built."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from toolchains.job import UsedLibrary
from toolchains.libraries import catalogue, imports
from toolchains.libraries.library import Ecosystem, Library, LibrarySource, Name, PinnedVersion
from toolchains.locks import Hold

RECORD = "set.json"


class Lock(BaseModel, defer_build=True):
    """Everything that another machine needs to build the same library set."""

    ecosystem: Ecosystem
    source: LibrarySource
    owner: str = ""
    """The benchmark whose jobs use this set. Without one, the set is shared by all jobs."""
    libraries: list[Library]
    pins: list[tuple[Name, PinnedVersion]] = []
    """Every package that was downloaded, with its exact version."""
    files: dict[str, str] = {}
    """The package manager's own lock files, by name."""


class Package(BaseModel, defer_build=True):
    """An installed package, which was asked for or is needed by one that was."""

    name: str
    version: str
    imports: list[str]
    features: list[str] = []
    link: list[str] = []
    """The files that a program which imports it is linked with. Like all paths here, they are relative."""


class Contents(BaseModel, defer_build=True):
    """The packages and folders that building a library set has made."""

    packages: list[Package]
    search_paths: list[str]
    """The folders to add to the language's import path."""
    binary_paths: list[str] = []
    """The folders with shared objects."""


class SetRecord(BaseModel, defer_build=True):
    lock: Lock
    contents: Contents
    versions: dict[str, str]
    """The installed version of each of the lock's libraries."""
    compiler: str = ""
    """The compiler that it was built for, if it works with no other."""


class LibrarySet:
    """An installed library set. Its folder is not removed while this object exists."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.files = folder, folder / "files"
        self.hold = Hold(folder)
        self.record = SetRecord.model_validate_json((folder / RECORD).read_bytes())
        self.lock = self.record.lock

    @property
    def search_paths(self) -> list[Path]:
        return [self.files / path for path in self.record.contents.search_paths]

    @property
    def binary_paths(self) -> list[Path]:
        return [self.files / path for path in self.record.contents.binary_paths]

    @cached_property
    def providers(self) -> dict[str, Package]:
        """The package that provides each import name. If several do, it is the first."""
        packages = reversed(self.record.contents.packages)
        return {name: package for package in packages for name in package.imports}

    @cached_property
    def versions_by_root(self) -> dict[str, str]:
        """The packages' versions, by the names under which libraries outside the catalogue are listed."""
        return {
            imports.root(self.lock.ecosystem, name): package.version
            for name, package in self.providers.items()
        }


class Use(NamedTuple):
    """One of a program's imports, with the installed package that provides it."""

    imported: str
    package: Package
    set: LibrarySet

    @property
    def link(self) -> list[Path]:
        return [self.set.files / path for path in self.package.link]

    def recorded(self) -> UsedLibrary:
        name = catalogue.name_for(self.set.lock.ecosystem, self.imported)
        package = self.package
        return UsedLibrary(name, self.imported, package.name, package.version, tuple(package.features))


def uses(sets: Sequence[LibrarySet], names: Iterable[str]) -> tuple[Use, ...]:
    """Finds the package for each import name that these sets provide, in the first set that has it."""
    provided = (next(_providing(sets, name), None) for name in names)
    return tuple({use.imported: use for use in provided if use}.values())


def _providing(sets: Sequence[LibrarySet], name: str) -> Iterator[Use]:
    for prefix in imports.prefixes(sets[0].lock.ecosystem, name):
        yield from (
            Use(prefix, library_set.providers[prefix], library_set)
            for library_set in sets
            if prefix in library_set.providers
        )
