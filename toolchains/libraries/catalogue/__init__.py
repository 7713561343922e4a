"""The libraries that may be installed merely because a reply imports them, in a file for each ecosystem.

A key is the library's import name. Its fields are those of `Library`, and `package` defaults to the key.
"""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem, Library


@cache
def of(ecosystem: Ecosystem) -> Mapping[str, Library]:
    entries = tomllib.loads(Path(__file__).with_name(f"{ecosystem}.toml").read_text(encoding="utf-8"))
    return {
        name: Library(**{"name": name, "package": name, "imports": (name,), **fields})
        for name, fields in entries.items()
    }


@cache
def _by_import(ecosystem: Ecosystem) -> Mapping[str, Library]:
    return {name: library for library in of(ecosystem).values() for name in library.imports}


def providing(ecosystem: Ecosystem, imported: str) -> Library | None:
    """Returns the library that an import name belongs to. Of several, the one with the longest name wins."""
    return next(filter(None, map(_by_import(ecosystem).get, imports.prefixes(ecosystem, imported))), None)


def named(ecosystem: Ecosystem, word: str) -> Library | None:
    """Returns the library that has this name, or whose package has this name."""
    by_package = {library.package.lower(): library for library in of(ecosystem).values()}
    return of(ecosystem).get(word) or by_package.get(word.lower())


def name_for(ecosystem: Ecosystem | None, imported: str) -> str:
    """Returns the name under which the library of an import is listed, whether the catalogue has it or
    not.
    """
    if ecosystem is None:
        return imported
    library = providing(ecosystem, imported)
    return library.name if library else imports.root(ecosystem, imported)
