"""How Python is parsed, and how pieces of it make up its files."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.python.python_source import declarations
from graders.languages.structure import FUNCTION, Fragments, Structure
from graders.syntax.grammar import Grammar, TreeSitter
from toolchains.libraries import catalogue
from toolchains.libraries.library import Ecosystem

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(module="tree_sitter_python", queries=(Path(__file__).with_name("outline.scm"),)),
    lexer="python",
    exact_parser=declarations,
)
_RUNNERS_OWN = ("program", "prelude", "tests", "python_harness", "pytest", "sitecustomize", "usercustomize")


def shadows(path: str) -> bool:
    """Returns whether a file would be imported in place of a standard module, a library or the test runner.

    A folder without an `__init__` would not, since any module of its name takes precedence.
    """
    match = re.fullmatch(r"(\w+)(?:/__init__)?(?:\.[\w-]+)?\.(?:py|pyc|so)", path)
    if match is None:
        return False
    is_library = catalogue.providing(Ecosystem.PYTHON, match[1]) is not None
    return match[1] in sys.stdlib_module_names or match[1] in _RUNNERS_OWN or is_library


def import_from(path: str, names: Sequence[str]) -> str:
    module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    is_importable = all(part.isidentifier() for part in module.split("."))
    return f"from {module} import {', '.join(names)}" if is_importable else ""


STRUCTURE = Structure(indents_blocks=True, shadows=shadows, import_from=import_from)
FRAGMENTS = Fragments(in_class=None, in_function=(f"async def {FUNCTION}():", ""))
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    true="True",
    false="False",
    empty_statement="pass",
    opposites={"and": "or", "in": "not in", "is": "is not", "any": "all", "startswith": "endswith"},
    shortened=("list(VALUE)[1:]", "list(VALUE)[:-1]"),
    returning="return VALUE",
    constants=("None", "True", "False", "0", "1", '""', "[]"),
)
