"""How C is parsed, and how pieces of it make up its files."""

from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.structure import FUNCTION, Fragments, LocalImport, Structure
from graders.syntax.grammar import Grammar, TreeSitter

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(module="tree_sitter_c", queries=(Path(__file__).with_name("outline.scm"),)),
    lexer="c",
)
INCLUDE = LocalImport(r'#include ?"([^"\n]{1,200})"', "{}", is_exact=True)


def shadows(path: str) -> bool:
    """Returns whether a file would replace the assertion header, which tests may include in quotes."""
    return Path(path).name in ("assert.h", "cassert")


STRUCTURE = Structure(has_methods=False, local_import=INCLUDE, shadows=shadows)
FRAGMENTS = Fragments(in_class=None, in_function=(f"void {FUNCTION}() {{", "}"))
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    true="1",
    false="0",
    constants=("0", "1"),
)
