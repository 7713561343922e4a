"""What a language says about the wrong programs by which an audit measures tests."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path


class ArgumentKind(StrEnum):
    INTEGER = "integer"
    FLOAT = "float"
    CHARACTER = "character"
    TEXT = "text"
    NUMBERS = "numbers"
    TEXTS = "texts"
    LIST = "list"


@dataclass(frozen=True, kw_only=True)
class ArgumentType:
    """How an argument of one type is recognised, and how code looks into it."""

    kind: ArgumentKind
    declared: str = ""
    """A pattern for the parameter's declaration, without its name and its qualifiers."""
    check: str = ""
    """Where types are not declared, the condition that the argument `$x` has this one."""
    code: Mapping[str, str] = field(default_factory=dict)
    """The expressions about `$x` from which edge cases are written, such as `length`."""


@dataclass(frozen=True, kw_only=True)
class Guards:
    """How code is written that runs only for some arguments. It is read from a language's mutation.toml."""

    when: str
    """Runs `$statement` if `$condition` holds."""
    unless: str
    failure: str
    """A statement that makes any test fail."""
    types: tuple[ArgumentType, ...]
    """The first that fits an argument is its type."""
    qualifiers: str = r"\s"
    """A pattern for the parts of a declaration that do not matter to its type."""
    method_prefix: str = ""
    """What stands before a method's name where it calls itself."""
    passed_on: str = "$x"
    """Passes the argument `$x` to a call in such a way that it can still be used afterwards."""


@dataclass(frozen=True, kw_only=True)
class Mutation:
    """How a right program in one language is made wrong."""

    query: Path
    """It marks what may be changed. `graders.languages` lists its captures."""
    true: str = "true"
    false: str = "false"
    empty_statement: str = ";"
    opposites: Mapping[str, str] = field(default_factory=dict)
    """Pairs of operators or names that take each other's place, beside those that most languages have."""
    shortened: tuple[str, ...] = ()
    """What a loop runs over, VALUE, without its first or its last item."""
    returning: str = "{ return VALUE; }"
    """The body of a function that does nothing but return VALUE."""
    constants: tuple[str, ...]
    """Values for such a function. Those of another type than it returns just fail to compile."""

    @cached_property
    def guards(self) -> Guards:
        """Reads the mutation.toml beside the query. Each type's `code` adds to that of the whole file."""
        table = tomllib.loads(self.query.with_suffix(".toml").read_text(encoding="utf-8"))
        shared = table.pop("code")
        types = tuple(
            ArgumentType(**{**row, "kind": ArgumentKind(row["kind"]), "code": shared | row.get("code", {})})
            for row in table.pop("types")
        )
        return Guards(**table, types=types)
