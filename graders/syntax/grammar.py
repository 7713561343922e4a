"""What a language says about how it is parsed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from graders.syntax.outline import Declaration, Role

_MODIFIERS = r"(?:@[\w.]++(?:\([^()]*+\))? |#?\[[^\]]*+\] |template ?<[^>]*+> |\w++(?:\(\w++\))? ){0,6}?"
_CONTROL = r"(?:if|for|foreach|while|switch|catch|with|return|new|try|using|lock|match|else|version|scope)\b"
COMMON_HEADS: Mapping[Role, str] = {
    Role.OPENING: r"package [\w.]++;?$|<\?php$",
    Role.IMPORT: r"(?:(?:pub |global )?(?:import|use|using(?! ?\(| var\b))\b"
    r"|from \S+ import\b|# ?include\b)[^;]*+;?$",
    Role.TYPE: _MODIFIERS + r"(?:class|struct|enum|union|interface|record|trait|object|protocol)"
    r" (?!class\b)(?P<name>\w++)(?! ?\*| \w++ ?[(=;])",
    Role.EXTENSION: r"(?P<name>(?:impl|extension)\b[^{]*?(?P<owner>\w++)(?:<[^{]*>)?) ?\{",
    Role.NAMESPACE: r"namespace [\w.:]++ ?\{",
    Role.FUNCTION: _MODIFIERS + r"(?:fn|fun|func|function|def|sub) (?:\([^()]*+\) )?(?P<name>\w++)"
    rf"|(?!{_CONTROL})[^=(.;{{]{{0,200}}?(?<![\w$])(?P<name2>[\w$]++) ?"
    r"(?:\([^;{]*\)[^;=({]*+\{|\([^;{}=]*+$(?<=[(,]))",
    Role.VARIABLE: r"(?:[\w:<>,.\[\]*&?]++ ){0,6}?[*&$]?(?P<name>\w++)"
    r"(?:\[\w*+\])?(?:: [^=]{1,80}+| )?:?=(?!=)",
}
"""Patterns for how each kind of declaration begins in most languages."""


@dataclass(frozen=True, kw_only=True)
class TreeSitter:
    """A tree-sitter grammar, and the query that finds its declarations."""

    module: str
    function: str = "language"
    queries: tuple[Path, ...]
    """The query files. The docstring of `graders.languages` lists their captures."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Grammar:
    """How one language is parsed."""

    tree_sitter: TreeSitter | None
    lexer: str
    """The name of Pygments' lexer, which finds the comments and literals where tree-sitter cannot."""
    heads: Mapping[Role, str] = field(default_factory=lambda: COMMON_HEADS)
    """Patterns for how each kind of declaration begins, for code that tree-sitter cannot parse.

    The first that matches wins. A pattern sees masked code on one line. Its groups are `owner`, and any whose
    names start with `name`.
    """
    exact_parser: Callable[[str], tuple[Declaration, ...] | None] | None = None
    """The language's own parser, if it is safe to run in this process. It gives None for invalid code."""


PLAIN_TEXT = Grammar(tree_sitter=None, lexer="text")
