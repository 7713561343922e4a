"""How C++ is parsed, and how pieces of it make up its files."""

from pathlib import Path

from graders.languages.c.syntax import INCLUDE, shadows
from graders.languages.mutation import Mutation
from graders.languages.structure import CLASS, FUNCTION, Fragments, Structure
from graders.syntax.grammar import Grammar, TreeSitter

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(
        module="tree_sitter_cpp",
        queries=(Path(__file__).parents[1] / "c/outline.scm", Path(__file__).with_name("outline.scm")),
    ),
    lexer="cpp",
)
STRUCTURE = Structure(has_overloads=True, local_import=INCLUDE, shadows=shadows)
FRAGMENTS = Fragments(
    in_class=(f"struct {CLASS} {{", "};"),
    in_function=(f"void {FUNCTION}() {{", "}"),
    method=r"\) ?(?:const|override)\b[ \w]*\{|\bthis\b|(?m:^(?:public|private):|^virtual )",
    has_constructors=True,
)
MUTATION = Mutation(
    query=Path(__file__).parents[1] / "c" / "mutation.scm",
    constants=("{}", "true"),
)
