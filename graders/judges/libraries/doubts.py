"""Reasons to think that an installed library is not the one that a reply was written for."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from graders.judges.libraries import manifests
from toolchains.job import UsedLibrary
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem, is_older, numbers

_INCOMPLETE = (
    r"gated behind the `|was configured out|class file for \S+ not found|[Cc]annot access class '"
    r"|TS2709|TS7016|undefined reference to `(?![a-z]+[('])|Missing optional dependency|NoSuchMethodError"
)
"""Matches a compiler's own statement that a feature, a part or the types of a library are not installed."""
_GENERATORS = (
    (
        ("lombok", "dagger", "org.mapstruct", "com.google.auto"),
        "annotation processor",
        "cannot find symbol|constructor|initialized",
    ),
    (("io.grpc", "com.google.protobuf"), "protoc", "cannot find symbol|does not exist|does not override"),
    (("tonic", "prost"), "build script", "OUT_DIR|E04(?:12|22|25|32|33)"),
    (("kotlinx.serialization",), "compiler plug-in", "[Ss]erializer"),
    (("sqlx", "diesel"), "database", "DATABASE_URL"),
)
"""Libraries that generate code in a real build.

Each row has their imports, the generator that they need, and the errors that occur without it.
"""
_DATES = (1900,)
"""Version numbers from here on are dates, which say nothing about compatibility."""


class Extent(Enum):
    """Which errors a doubt about a library's version can explain."""

    ADDITIONS = auto()
    """Errors saying that the library lacks something, since a compatible later version only adds things."""
    INTERFACE = auto()
    """Any error that involves the library."""
    ALL = auto()


class VersionDoubt(NamedTuple):
    library: str
    reason: str
    extent: Extent
    pattern: str = ""
    """If this is set, the doubt explains only the errors that match it."""


def about(ecosystem: Ecosystem, used: UsedLibrary, text: str) -> Iterator[VersionDoubt]:
    """Yields the doubts about a library, the most telling first. `text` may ask for a version of it."""
    known = catalogue.of(ecosystem).get(used.name)

    def doubt(reason: str, extent: Extent, pattern: str = "") -> VersionDoubt:
        return VersionDoubt(
            used.name, f"This machine has {used.name} {used.version}, {reason}.", extent, pattern
        )

    without_debians_affixes = used.package.removeprefix("lib").removesuffix("-java")
    packages = (used.package, without_debians_affixes, *(known.packages if known else ()))
    for request in manifests.versions_asked(
        text, [used.name, *(name.rpartition(":")[2] for name in packages)]
    ):
        is_too_new = not (
            request.or_newer
            or numbers(used.version) >= _DATES
            or _is_compatible(used.version, request.version)
        )
        if is_too_new or is_older(used.version, request.version):
            yield doubt(f"and the reply or its prompt asks for {request.version}", Extent.INTERFACE)
    if known and is_older(used.version, known.version):
        extent = Extent.ADDITIONS if _is_compatible(used.version, known.version) else Extent.INTERFACE
        yield doubt(f"which is older than the catalogue's {known.version}", extent)
    if known and known.former:
        yield doubt("and the code is written for another one", Extent.ALL, known.former)
    if missing_features := manifests.features_asked(text, used.package) - set(used.features):
        yield doubt(
            f"without the features {', '.join(sorted(missing_features))} that the reply asks for",
            Extent.ADDITIONS,
        )
    for names, generator, errors in _GENERATORS:
        if used.imported.startswith(names):
            yield doubt(f"but a check has no {generator} to generate code for it", Extent.ALL, errors)
    yield doubt("but not every part of it", Extent.ALL, _INCOMPLETE)
    yield doubt("but not all the types that it refers to", Extent.INTERFACE, "library's types need")


def _is_compatible(installed: str, requested: str) -> bool:
    """Returns whether two versions agree up to their first number that is not 0, as compatible ones do."""
    installed_numbers, wanted = numbers(installed), numbers(requested)
    length = next((place + 1 for place, number in enumerate(wanted) if number), 1)
    return installed_numbers[:length] == wanted[:length]
