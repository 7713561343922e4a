"""What a language says about the imports of its standard library."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from graders.languages.diagnosis import Error
from graders.model.kind import Kind
from graders.syntax.outline import Role
from graders.syntax.source import Edit, Source


class MissingImport(NamedTuple):
    """An import that a file lacks, and the error that shows it."""

    name: str
    error: Error


Adder = Callable[[Source, Sequence[MissingImport]], Source]


def by_name(error: Error, source: Source, table: Mapping[str, str]) -> list[str]:
    """Returns the import that declares the name which an error calls unknown."""
    is_named = error.kind in (Kind.UNDECLARED_NAME, Kind.NO_SUCH_MEMBER)
    return [name] if is_named and (name := table.get(re.sub("<.*", "", error.name))) else []


def statements(form: str) -> Adder:
    """Returns a function that adds a statement of this form for each import, after the package clause."""

    def add(source: Source, missing: Sequence[MissingImport]) -> Source:
        lines = "".join(f"{form.format(name)}\n" for name in dict.fromkeys(name for name, _ in missing))
        opening = next(
            (declaration for declaration in source.declarations if declaration.role is Role.OPENING), None
        )
        return source.edited([Edit(opening.end, opening.end, f"\n{lines}") if opening else Edit(0, 0, lines)])

    return add


@dataclass(frozen=True, kw_only=True)
class StandardImports:
    table: Path
    """A TOML file that has, for each thing to import, the names that it declares."""
    inherits: str = ""
    """Another language, whose table applies too."""
    add: Adder
    find: Callable[[Error, Source, Mapping[str, str]], list[str]] = by_name
    """Returns the imports that an error calls for, given the file and the table of standard names."""
    finds_all: bool = False
    """Whether `find` returns all the imports that a file lacks at once."""
