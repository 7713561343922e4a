"""The types that describe what each version of a language added."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from toolchains.language import Version, parse_version


class SearchPlace(Enum):
    """Where a feature's pattern is looked for."""

    CODE = auto()
    """The first error's line and the one before it, with comments and the contents of strings blanked."""
    TEXT = auto()
    """The same lines as they were written."""
    LITERAL = auto()
    """The string literals that begin on those lines, each as it was written and with its prefix."""
    FILE = auto()
    """Every line of the file, with comments and the contents of strings blanked."""
    ERROR = auto()
    """The compiler's text for the first error."""
    NAME = auto()
    """The name that the first error, or a crash, calls unknown."""


@dataclass(frozen=True)
class AddedFeature:
    since: str
    """The version of the compiler that added the feature, or a key of `History.standards`."""
    place: SearchPlace
    pattern: str
    what: str = ""
    if_asked: bool = False
    """Whether the feature is also a common mistake, and so counts only if the prompt asks for the version."""


def code(since: str, pattern: str, what: str) -> AddedFeature:
    return AddedFeature(since, SearchPlace.CODE, pattern, what)


def text(since: str, pattern: str, what: str) -> AddedFeature:
    return AddedFeature(since, SearchPlace.TEXT, pattern, what)


def literal(since: str, pattern: str, what: str) -> AddedFeature:
    return AddedFeature(since, SearchPlace.LITERAL, pattern, what)


def anywhere(since: str, pattern: str, what: str, *, if_asked: bool = False) -> AddedFeature:
    return AddedFeature(since, SearchPlace.FILE, pattern, what, if_asked)


def error(since: str, pattern: str, what: str, *, if_asked: bool = False) -> AddedFeature:
    return AddedFeature(since, SearchPlace.ERROR, pattern, what, if_asked)


def api(since: str, names: str, *, if_asked: bool = False) -> AddedFeature:
    """Describes new standard names, which are separated by spaces.

    `Math.clamp` is a member of that type or package, `.gather` one of any that is not the program's own, and
    `Gatherers` is that name wherever it stands.
    """
    return AddedFeature(since, SearchPlace.NAME, names, if_asked=if_asked)


@dataclass(frozen=True)
class Release:
    name: str
    compiler: Version
    """The first version of the compiler that supports the release."""
    needs_flag: bool = False
    """Whether the release needs a flag that the usual check does not pass, however new the compiler is."""
    in_latest: bool = True
    """Whether the check with the language's `latest` compiler passes that flag."""
    in_builds: bool = True
    """False for a standard that is later than the one that programs are usually built with."""


@dataclass(frozen=True)
class History:
    compiler: str
    """What the compiler's versions are called, as in "GCC 14"."""
    asks: str = ""
    """A pattern that finds a version in a prompt.

    The group that matches is a version, or a key of `standards`.
    """
    features: tuple[AddedFeature, ...] = ()
    standards: Mapping[str, Release] = field(default_factory=dict)
    """The releases that are not named after the compiler's version. Keys are in capitals, without spaces."""
    admits: str = ""
    """Finds an error in which the compiler itself says that the code is for a later version."""
    unknown: tuple[str, ...] = ()
    """Patterns that find an unknown `name` in an error, and perhaps the `owner` in which it was looked up."""
    brackets: tuple[str, ...] = ("()", "[]", "{}")
    """The brackets that come in pairs in valid code."""
    has_short_types: bool = False
    """Whether a standard type may have a name of one letter, as type parameters do."""
    semicolons: bool = False
    """Whether statements must end in a semicolon."""

    unknown_when_run: tuple[str, ...] = ()
    """Patterns like those of `unknown`, for the output of a program that has crashed."""
    runs_on: "History | None" = None
    """The history of the interpreter that runs its programs, if that is another language's."""
    forgotten_import: str = ""
    """Finds an error in which the compiler names the standard import that is missing."""

    def release(self, key: str) -> Release:
        return self.standards.get(key) or Release(f"{self.compiler} {key}", parse_version(key))
