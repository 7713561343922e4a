"""How JavaScript is parsed, and how pieces of it make up its files."""

from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.structure import Fragments, Structure
from graders.syntax.grammar import Grammar, TreeSitter

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(
        module="tree_sitter_javascript",
        queries=(Path(__file__).with_name("outline.scm"), Path(__file__).with_name("jsx.scm")),
    ),
    lexer="javascript",
)
STRUCTURE = Structure(imports_first=True)
FRAGMENTS = Fragments(
    method=r"(?m)^(?:(?:static|async|get|set) )*(?!function|if|for|while"
    r"|switch)[\w$#]+ ?\([^()\n]*\)(?:: .*)? ?\{"
)
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    opposites={"===": "!==", "some": "every", "startsWith": "endsWith"},
    shortened=("[...VALUE].slice(1)", "[...VALUE].slice(0, -1)"),
    constants=("null", "true", "false", "0", "1", '""', "[]"),
)
