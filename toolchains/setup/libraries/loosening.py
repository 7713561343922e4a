"""Relaxing one library's version, so that it does not keep the rest of a benchmark's set from installing."""

from collections.abc import Sequence

from toolchains.libraries.library import Library
from toolchains.setup.libraries import failures
from toolchains.setup.libraries.workshop import InstallError


def loosened(libraries: Sequence[Library], error: InstallError) -> list[Library] | None:
    """Returns the libraries to try after an error, or None if relaxing a version cannot help.

    The library that the error names goes from its exact version to a compatible later one, then to any
    version, and is then left out.
    """
    named = [] if failures.is_for_want_of_network(error) else failures.named_by(error, libraries)
    if not named:
        return None
    culprit = max(named, key=lambda library: (library.exact, bool(library.version)))
    if culprit.version:
        looser = culprit.model_copy(update={"exact": False} if culprit.exact else {"version": ""})
        return [looser if library is culprit else library for library in libraries]
    return [library for library in libraries if library is not culprit] or None


def departures(asked: Sequence[Library], got: Sequence[Library], versions: dict[str, str]) -> list[str]:
    """Returns a sentence on each library that was installed in another version than the one asked for, or
    left out.
    """
    return [
        f"{library.name} {library.version} cannot be installed here, so it is {versions[library.name]}."
        if library.name in versions
        else f"{library.name} cannot be installed here, and is left out."
        for library in asked
        if library not in got
    ]
