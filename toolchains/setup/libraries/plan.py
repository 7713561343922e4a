"""Deciding how the library sets are to change, and saying so before anything is installed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from toolchains import languages
from toolchains.errors import ExpectedError
from toolchains.job import FaultError
from toolchains.libraries import storage
from toolchains.libraries.library import Ecosystem, Library, LibrarySource, is_older
from toolchains.libraries.library_set import LibrarySet, Lock
from toolchains.machine import config
from toolchains.machine.locate import locate
from toolchains.setup.libraries.debian import Apt
from toolchains.setup.libraries.installer import Installer
from toolchains.setup.libraries.installers import BY_ECOSYSTEM


@dataclass(frozen=True)
class SetChange:
    """The libraries to add to one library set, and those to remove from it."""

    ecosystem: Ecosystem
    source: LibrarySource
    added: Sequence[Library] = ()
    removed: Sequence[str] = ()
    lock: Lock | None = None
    """A lock file's entry. If there is one, the set is replaced by exactly what it lists."""
    details: Sequence[str] = ()
    """What would be fetched for each added library, in words."""
    owner: str = ""
    """The benchmark whose own set is changed. It is empty for the shared set."""

    @property
    def name(self) -> str:
        return f"{self.installer.title} for {self.owner}" if self.owner else self.installer.title

    @property
    def installer(self) -> Installer:
        return BY_ECOSYSTEM[self.ecosystem]

    @property
    def title(self) -> str:
        origin = "Debian's packages" if self.source is LibrarySource.DEBIAN else self.installer.registry
        return f"{self.name}, from {origin}"


@dataclass
class LibraryPlan:
    changes: list[SetChange] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """A sentence on each library that cannot be installed as it was asked for."""
    present: list[str] = field(default_factory=list)
    """The libraries that need no installing."""

    def extend(self, other: "LibraryPlan") -> None:
        self.changes += other.changes
        self.refused += other.refused
        self.present += other.present

    def lines(self) -> list[str]:
        lines = [
            line for c in self.changes for line in (f"{c.title}:", *(f"  {detail}" for detail in c.details))
        ]
        present = [f"Already installed: {', '.join(self.present)}."] if self.present else []
        return [*lines, *present, *self.refused]


def usable(ecosystem: Ecosystem, owner: str = "") -> Sequence[LibrarySet]:
    """Lists the ecosystem's shared sets, or one benchmark's, that work with this machine's compiler."""
    sets = storage.installed(ecosystem, owner)
    if not any(library_set.record.compiler for library_set in sets):
        return sets
    language = languages.BY_NAME[ecosystem]
    try:
        toolchain = locate(language, config.load().get(ecosystem, config.Overrides()))
    except FaultError:
        return []
    return [
        library_set
        for library_set in sets
        if library_set.record.compiler == language.binary_interface(toolchain)
    ]


def adding(
    wanted: Mapping[Ecosystem, Sequence[Library]], source: LibrarySource, apt: Apt, owner: str = ""
) -> LibraryPlan:
    plan = LibraryPlan()
    for ecosystem, libraries in wanted.items():
        installer = BY_ECOSYSTEM[ecosystem]
        # The registry's sets are searched before Debian's, so a library from the registry can be added on top
        # of Debian's but not the other way round.
        sets = [
            library_set
            for library_set in usable(ecosystem, owner)
            if source is LibrarySource.DEBIAN or library_set.lock.source is source
        ]
        installed = [library for library_set in sets for library in library_set.lock.libraries]
        have = [library.model_dump() for library in installed]
        libraries = [_keeping_features(library, installed) for library in libraries]
        other_sources = [
            other_source for other_source in storage.sources(ecosystem) if other_source is not source
        ]
        new = [library for library in libraries if library.model_dump() not in have]
        plan.present += (library.name for library in libraries if library not in new)
        if new and other_sources and installer.has_one_source:
            plan.refused.append(
                f"Not {_names(new)}: {installer.title}'s libraries must all have one source, and those that "
                f"are installed are --from {other_sources[0]}. `codeeval-tui libraries remove "
                f"{ecosystem} --all` makes way for another."
            )
            continue
        details = {library.name: _details(library, source, installer, apt) for library in new}
        if lacking := [library for library in new if not details[library.name]]:
            who = "Debian has no package" if source is LibrarySource.DEBIAN else "Only Debian has a package"
            plan.refused.append(f"{who} of these for {installer.title}: {', '.join(map(_asked, lacking))}.")
            plan.refused += _other_versions(lacking, installer, apt) if source is LibrarySource.DEBIAN else ()
        if added := [library for library in new if details[library.name]]:
            lines = [*filter(None, details.values())]
            plan.changes.append(SetChange(ecosystem, source, added, details=lines, owner=owner))
    return plan


def _keeping_features(library: Library, installed: Sequence[Library]) -> Library:
    earlier = (
        feature for present in installed if present.name == library.name for feature in present.features
    )
    return library.model_copy(update={"features": tuple(dict.fromkeys([*earlier, *library.features]))})


def _other_versions(libraries: Sequence[Library], installer: Installer, apt: Apt) -> list[str]:
    offers = ((library, apt.packages_of(library, installer.debian)) for library in libraries)
    return [f"It has {library.name} {apt.version(packages[0])}." for library, packages in offers if packages]


def _details(library: Library, source: LibrarySource, installer: Installer, apt: Apt) -> str:
    """Describes what would be fetched for a library. Returns an empty string if the source lacks it."""
    if source is LibrarySource.REGISTRY and library.only_debian:
        return ""
    if source is LibrarySource.REGISTRY:
        packages = ", ".join([str(library), *(f"{name} {version}" for name, version in library.also.items())])
        if library.version and installer.takes_later and not library.exact:
            packages += ", or a compatible later version"
        return packages if library.imports else f"{packages} (named by you, and not in the catalogue)"
    debians = apt.packages_of(library, installer.debian)
    version = apt.version(debians[0]) if debians else ""
    if not debians or (library.exact and version != library.version.lstrip("v")):
        return ""
    age = f" (the catalogue has {library.version})" if is_older(version, library.version) else ""
    features = f", with {', '.join(library.features)}" if library.features else ""
    return f"{library.name}: {debians[0]} {version}{age}{features}"


def restoring(locks: Iterable[Lock]) -> LibraryPlan:
    """Returns the plan that gives this machine the sets of a lock file, in place of its own of the same
    kind.
    """
    plan = LibraryPlan()
    for lock in locks:
        if BY_ECOSYSTEM[lock.ecosystem].has_one_source and set(storage.sources(lock.ecosystem)) - {
            lock.source
        }:
            advice = f"`codeeval-tui libraries remove {lock.ecosystem} --all` makes way for it."
            raise ExpectedError(f"The lock has {lock.ecosystem} libraries from another source. {advice}")
        names = {library.name for library in lock.libraries}
        replaced = storage.current(lock.ecosystem, lock.source, lock.owner)
        lost = (
            [library for library in replaced.lock.libraries if library.name not in names] if replaced else []
        )
        if not lock.pins:
            raise ExpectedError(f"The lock names no packages for {lock.ecosystem}: its `pins` are empty.")
        details = [f"{_names(lock.libraries)}, as these packages: {', '.join(map(' '.join, lock.pins))}"]
        details += [f"This removes {_names(lost)}."] if lost else []
        plan.changes.append(
            SetChange(
                lock.ecosystem, lock.source, lock.libraries, lock=lock, details=details, owner=lock.owner
            )
        )
    return plan


def removing(ecosystem: Ecosystem, names: Sequence[str] | None, owner: str = "") -> LibraryPlan:
    """Returns the plan that removes the libraries with these names or packages, or with None all of them."""
    plan, unknown = LibraryPlan(), set(names or ())
    for library_set in storage.installed(ecosystem, owner):
        removed = [
            library
            for library in library_set.lock.libraries
            if names is None or {library.name, library.package} & set(names)
        ]
        unknown -= {name for library in removed for name in (library.name, library.package)}
        if removed:
            plan.changes.append(
                SetChange(
                    ecosystem,
                    library_set.lock.source,
                    removed=[library.name for library in removed],
                    owner=owner,
                )
            )
    if unknown:
        raise ExpectedError(
            f"Not installed: {', '.join(sorted(unknown))}. `codeeval-tui libraries list` says what is."
        )
    return plan


def _asked(library: Library) -> str:
    return f"{library.name} {library.version}" if library.exact else library.name


def _names(libraries: Iterable[Library]) -> str:
    return ", ".join(library.name for library in libraries)
