"""How Rust is parsed, and how pieces of it make up its files."""

import re
from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.structure import CLASS, FUNCTION, Fragments, LocalImport, Modules, Structure
from graders.syntax.grammar import Grammar, TreeSitter

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(module="tree_sitter_rust", queries=(Path(__file__).with_name("outline.scm"),)),
    lexer="rust",
)
_INNERMOST_GROUP = re.compile(r"(\w++(?:::\w++)*+)::\{([^{}]*+)\}")


def single_imports(statement: str) -> list[str]:
    if len(statement) >= 2000 or not re.fullmatch(r"use [\w:]+::\{[\w\s,:{}*]+\};", statement):
        return [statement]
    paths = statement.removeprefix("use ").removesuffix(";")
    while (flatter := _INNERMOST_GROUP.sub(_spread, paths)) != paths:
        paths = flatter
    return [f"use {path.strip().removesuffix('::self')};" for path in paths.split(",") if path.strip()]


def _spread(group: re.Match[str]) -> str:
    return ",".join(f"{group[1]}::{item.strip()}" for item in group[2].split(",") if item.strip())


STRUCTURE = Structure(
    extension="impl {name} {{\n{code}\n}}",
    local_import=LocalImport(r"(?m)^(?:pub )?mod (\w+);", "{}.rs"),
    modules=Modules("pub mod {name} {{\n{code}\n}}", "crate::{name}"),
    single_imports=single_imports,
)
FRAGMENTS = Fragments(
    in_class=(f"struct {CLASS}; impl {CLASS} {{", "}"),
    in_function=(f"async fn {FUNCTION}() {{", ";}"),
    method=r"(?m)^(?:pub )?(?:async )?fn \w+(?:<[^(\n]*>)?\(\s*&?(?:'\w+ )?(?:mut )?self\b"
    r"|^(?:pub )?fn .*\bSelf\b",
)
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    opposites={"..": "..=", "any": "all", "starts_with": "ends_with"},
    shortened=("(VALUE).into_iter().skip(1)",),
    returning="{ VALUE }",
    constants=("Default::default()", "true"),
)
