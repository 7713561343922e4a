"""How Go is parsed, and how pieces of it make up its files."""

import re
from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.structure import FUNCTION, Fragments, Structure
from graders.syntax.grammar import Grammar, TreeSitter

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(module="tree_sitter_go", queries=(Path(__file__).with_name("outline.scm"),)),
    lexer="go",
)


def single_imports(statement: str) -> list[str]:
    if not re.match(r"import ?\(", statement):
        return [statement]
    return [f"import {item}" for item in re.findall(r'(?:[\w.]+ )?"[^"\n]+"', statement)]


STRUCTURE = Structure(
    imports_first=True, has_methods=False, package_clause="package {}", single_imports=single_imports
)
FRAGMENTS = Fragments(in_class=None, in_function=(f"func {FUNCTION}() {{", "}"))
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    empty_statement="",
    opposites={"Min": "Max", "HasPrefix": "HasSuffix"},
    returning="{ return VALUE }",
    constants=("true", "false", "0", '""', "nil"),
)
