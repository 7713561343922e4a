"""Finding the names by which code imports libraries, in linear time and without running it."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from toolchains.job import Files
from toolchains.libraries.library import Ecosystem
from toolchains.outline import mask

JEST_TYPES = "@types/jest"
"""A made-up import name for a test runner's globals, such as `describe` and `it`, which test files use
without importing them.
"""

_JVM_UMBRELLAS = (
    "com.github",
    "com.google",
    "com.sun",
    "io.github",
    "org.apache",
    "org.eclipse",
    "org.jetbrains",
    "org.springframework",
)
_JVM_TOP_LEVELS = ("androidx", "com", "de", "dev", "io", "jakarta", "javax", "kotlinx", "net", "org")


def of_files(ecosystem: Ecosystem, files: Files) -> list[str]:
    """Lists what these files import from outside themselves, including the standard library."""
    paths = [PurePosixPath(file.name) for file in files]
    local_names = {path.stem if ecosystem is Ecosystem.PYTHON else path.name for path in paths}
    names = (name for file in files for name in of_code(ecosystem, file.text))
    return [name for name in dict.fromkeys(names) if name.rpartition("/")[2] not in local_names]


def of_code(ecosystem: Ecosystem, code: str) -> list[str]:
    return list(_names_in(ecosystem, code))


@lru_cache(maxsize=8)  # a job asks several times, and the next has the same prelude or tests
def _names_in(ecosystem: Ecosystem, code: str) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(_FINDERS[ecosystem](code)) if len(name) <= 200)


def prefixes(ecosystem: Ecosystem, name: str) -> Iterator[str]:
    """Yields an import name and then each shorter one that contains it: `a.b.c`, `a.b` and `a`."""
    separator = "." if ecosystem in (Ecosystem.PYTHON, Ecosystem.JAVA) else "/"
    while name:
        yield name
        name = name.rpartition(separator)[0]


def root(ecosystem: Ecosystem, name: str) -> str:
    """Returns the part of an import name that probably stands for its whole library."""
    shortest_first = list(prefixes(ecosystem, name))[::-1] or [name]
    first, depth = shortest_first[0], 1
    if ecosystem is Ecosystem.JAVA and first in _JVM_TOP_LEVELS:
        depth = 3 if name.startswith(_JVM_UMBRELLAS) else 2
    elif ecosystem is Ecosystem.GO:
        depth = 3 if first in ("github.com", "gitlab.com", "bitbucket.org", "golang.org") else 2
    elif first.startswith("@"):
        depth = 2
    return shortest_first[:depth][-1]


def _python(code: str) -> Iterator[str]:
    for listed in re.findall(r"(?m)(?:^|[;:])[ \t]*+import ([\w., \t]++)", code):
        yield from (part.split()[0] for part in listed.split(",") if part.strip())
    yield from re.findall(r"(?m)(?:^|[;:])[ \t]*+from (\w[\w.]*+) import\b", code)
    yield from re.findall(r"""(?:import_module|__import__|find_spec)\(["'](\w[\w.]*+)""", code)


def _rust(code: str) -> Iterator[str]:
    masked = mask(code)
    local_modules = {*re.findall(r"\bmod (\w++)", masked)}
    for used in re.findall(r"\buse (?:std|core)::([^;]{0,2000}+)", masked):
        local_modules.update(re.findall(r"\b(\w++)(?!::(?!\{self))", used))
    paths = re.findall(r"(?<![\w>]::)\b([a-z]\w*+)::(?!<)", masked)
    whole = re.findall(r"\b(?:extern crate|use) ([a-z]\w*+)(?:;| as )", masked)
    return (name for name in (*whole, *paths) if name not in local_modules)


def _java(code: str) -> Iterator[str]:
    masked = mask(code)
    yield from re.findall(r"\bimport (?:static )?([a-z]\w*+(?:\.[a-z]\w*+)*+)", masked)
    yield from re.findall(r"(?<![\w.])([a-z]\w*+(?:\.[a-z]\w*+)++)\.[A-Z]", masked)


def _javascript(code: str) -> Iterator[str]:
    yield from re.findall(r"""\b(?:from|import|require(?:\.resolve)?) ?\(?["'`](@?\w[\w./@-]*+)["'`]""", code)
    if re.search(r"""(?m)^[ \t]*+(?:describe|it|test)(?:\.\w++)?\(["'`]""", code):
        yield JEST_TYPES


def _go(code: str) -> Iterator[str]:
    yield from re.findall(r'(?m)(?:^|;|\bimport ?\(?)[ \t]*+(?:[\w.]++ )?["`]([\w-]++\.[\w./~-]++)["`]', code)


def _cpp(code: str) -> Iterator[str]:
    yield from re.findall(r'(?m)^[ \t]*+#[ \t]*+include[ \t]*+[<"]([\w./+-]++)[>"]', code)


_FINDERS: dict[Ecosystem, Callable[[str], Iterator[str]]] = {
    Ecosystem.PYTHON: _python,
    Ecosystem.RUST: _rust,
    Ecosystem.JAVA: _java,
    Ecosystem.JAVASCRIPT: _javascript,
    Ecosystem.GO: _go,
    Ecosystem.CPP: _cpp,
}
