"""How D is parsed, and how pieces of it make up its files."""

from graders.languages.structure import FUNCTION, Fragments, Structure
from graders.syntax.grammar import COMMON_HEADS, Grammar
from graders.syntax.outline import Role

_WITHOUT_BODY = r"[^=;{]{1,200}? (?P<name3>\w++)\([^;{]*\)$"
"""Matches a function's head alone, since a prompt may end before the brace on the next line."""

GRAMMAR = Grammar(
    tree_sitter=None,
    lexer="d",
    heads={
        **COMMON_HEADS,
        Role.OPENING: r"module [\w.]++;$",
        Role.FUNCTION: f"{COMMON_HEADS[Role.FUNCTION]}|{_WITHOUT_BODY}",
    },
)
STRUCTURE = Structure()
FRAGMENTS = Fragments(in_class=None, in_function=(f"void {FUNCTION}() {{", "}"))
