"""The plain values that a parse gives. Positions count characters."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class Role(StrEnum):
    """The kind of a declaration.

    The values are the names of a query's captures. If a node has two, the one listed first here wins.
    """

    OPENING = "opening"
    """Something that must come first in its file, such as a package clause."""
    IMPORT = "import"
    EXTENSION = "extension"
    """More members for a type that is defined elsewhere, such as Rust's `impl`."""
    FUNCTION = "function"
    PROTOTYPE = "prototype"
    TYPE = "type"
    NAMESPACE = "namespace"
    VARIABLE = "variable"
    STATEMENT = "statement"


WITH_MEMBERS = (Role.TYPE, Role.EXTENSION, Role.NAMESPACE)


@dataclass(frozen=True)
class Declaration:
    """One item of a file or of a type's body. It starts after the comments above it."""

    start: int
    end: int
    role: Role = Role.STATEMENT
    names: tuple[str, ...] = ()
    owner: str = ""
    """The type that the declaration adds to from outside: `Stack` for `void Stack::push()`."""
    modifiers: tuple[str, ...] = ()
    """The words before its name."""
    parameters: Span | None = None
    body: Span | None = None
    """The span of the body, without its braces if it has any."""
    members: tuple["Declaration", ...] = ()
    is_stub: bool = False
    """Whether it is a function that does nothing, or a type with only such functions."""

    @property
    def name(self) -> str:
        return self.names[0] if self.names else ""

    @property
    def is_import(self) -> bool:
        return self.role in (Role.OPENING, Role.IMPORT)

    @property
    def is_definition(self) -> bool:
        return self.role is Role.FUNCTION or self.role in WITH_MEMBERS

    @property
    def is_loose(self) -> bool:
        """Returns whether it is a variable or a statement, which could also stand inside a function."""
        return self.role in (Role.VARIABLE, Role.STATEMENT)


@dataclass(frozen=True)
class Outline:
    """Everything that is kept from a parse."""

    declarations: tuple[Declaration, ...] = ()
    functions: tuple[Declaration, ...] = ()
    """All functions and methods, at any depth."""
    comments: tuple[Span, ...] = ()
    literals: tuple[Span, ...] = ()
    """The strings, characters and regular expressions. They do not overlap."""
    interpolations: tuple[Span, ...] = ()
    parses: bool = False


def blank(text: str) -> str:
    """Replaces every character but the newlines with a space."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def mask(code: str, comments: Iterable[Span], literals: Iterable[Span]) -> str:
    """Returns the code with its comments and literals blanked. A literal keeps a `"` at either end."""
    pieces, position = [], 0
    spans = sorted([*((span, False) for span in comments), *((span, True) for span in literals)])
    for (start, end), is_literal in spans:
        if start < position:
            continue
        hidden = blank(code[start:end])
        if is_literal:
            hidden = re.sub(r"\A | \Z", '"', hidden)
        pieces += [code[position:start], hidden]
        position = end
    return "".join(pieces) + code[position:]


def does_nothing(masked_body: str) -> bool:
    return re.fullmatch(r"(?:[\s:;=.…?]|\b(?:pass|end)\b)*+", masked_body) is not None


def are_stubs(members: Sequence[Declaration]) -> bool:
    functions = [member for member in members if member.role is Role.FUNCTION]
    return bool(functions) and all(function.is_stub for function in functions)
