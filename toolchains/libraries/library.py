"""A library that can be asked for, and the places that libraries come from."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

# These words go into package managers' command lines and files, so none may be a flag, a path or a URL.
NAME = r"@?\w[\w.+~-]*(?:[/:]\w[\w.+~-]*)*"
VERSION = r"v?[0-9][\w.+~:!=-]*"
Name = Annotated[str, StringConstraints(pattern=f"^{NAME}$", max_length=200)]
VersionText = Annotated[str, StringConstraints(pattern=f"^(?:{VERSION})?$", max_length=200)]
PinnedVersion = Annotated[str, StringConstraints(pattern=r"^\w[\w.+~:!=-]*$", max_length=200)]
"""Registries also have versions such as `r09`."""


class Ecosystem(StrEnum):
    """The languages that share libraries and a package manager, named after the first of them."""

    PYTHON = "python"
    RUST = "rust"
    JAVA = "java"
    JAVASCRIPT = "javascript"
    GO = "go"
    CPP = "cpp"


class LibrarySource(StrEnum):
    REGISTRY = "registry"
    """The ecosystem's own registry, such as PyPI, or the mirror that the user has set for its tool."""
    DEBIAN = "debian"


class Library(BaseModel):
    """An entry of the catalogue, or a package that the user has named."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: Name
    """The name under which it is listed. In the catalogue, that is how code imports it."""
    package: Name
    version: VersionText = ""
    """The oldest version that will do. Any later release that is compatible with it may be installed."""
    exact: bool = False
    """Whether only exactly that version will do."""
    features: tuple[Name, ...] = ()
    default_features: bool = True
    also: dict[Name, VersionText] = {}
    """Further packages that belong to it, such as its type declarations, each with its version."""
    imports: tuple[str, ...] = ()
    """The catalogue's import names for it."""
    debian: tuple[Name, ...] | None = None
    """Debian's packages of it. None if their names follow Debian's convention."""
    only_debian: bool = False
    """Whether the registry lacks it."""
    former: str = Field(default="", exclude=True)
    """A pattern for the errors of code that is written for another version, as models often do."""

    @property
    def packages(self) -> dict[str, str]:
        return {self.package: self.version, **self.also}

    def __str__(self) -> str:
        features = f"[{','.join(self.features)}]" if self.features else ""
        return f"{self.package}{features} {self.version}".strip()


def numbers(version: str) -> tuple[int, ...]:
    """Returns the numbers with which a version begins, so that versions can be compared."""
    match = re.match(r"v?(\d+(?:\.\d+)*)", version)
    return tuple(map(int, match[1].split("."))) if match else ()


def is_older(version: str, wanted_version: str) -> bool:
    """Whether a version is older than another. 1.2 is as old as 1.2.0."""
    actual, wanted = numbers(version), numbers(wanted_version)
    return actual + (0,) * (len(wanted) - len(actual)) < wanted
