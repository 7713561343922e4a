"""How Java is parsed, and how pieces of it make up its files."""

from pathlib import Path

from graders.languages.mutation import Mutation
from graders.languages.structure import CLASS, FUNCTION, Fragments, Structure
from graders.syntax.grammar import Grammar, TreeSitter
from graders.syntax.outline import Role
from graders.syntax.source import Edit, Source

GRAMMAR = Grammar(
    tree_sitter=TreeSitter(module="tree_sitter_java", queries=(Path(__file__).with_name("outline.scm"),)),
    lexer="java",
)
_MOST_FILES = 100


def split_files(source: Source) -> list[str]:
    """Puts each public type in a file of its own, under all the imports."""
    public = [
        declaration
        for declaration in source.declarations
        if declaration.role is Role.TYPE and "public" in declaration.modifiers
    ]
    if not 1 < len(public) <= _MOST_FILES:
        return [source.code]
    rest = [
        declaration
        for declaration in source.declarations
        if not declaration.is_import and declaration not in public[1:]
    ]
    groups = (rest, *([declaration] for declaration in public[1:]))
    return ["\n".join(map(source.text, [*source.imports, *group])) for group in groups]


def merge_files(source: Source) -> Source:
    """Leaves at most one type public: the one with `main`."""
    public = [
        declaration
        for declaration in source.declarations
        if declaration.role is Role.TYPE and "public" in declaration.modifiers
    ]
    main = next(
        (
            declaration
            for declaration in public
            if any(member.name == "main" for member in declaration.members)
        ),
        None,
    )
    starts = [
        source.masked.index("public", declaration.start) for declaration in public if declaration is not main
    ]
    return (
        source.edited(Edit(start, start + len("public ")) for start in starts) if len(public) > 1 else source
    )


STRUCTURE = Structure(
    imports_first=True, needs_class=True, has_overloads=True, split_files=split_files, merge_files=merge_files
)
FRAGMENTS = Fragments(
    in_function=(f"class {CLASS} {{ void {FUNCTION}() throws Exception {{", "}}"),
    member_modifiers=("private", "protected", "static"),
    has_constructors=True,
)
MUTATION = Mutation(
    query=Path(__file__).with_name("mutation.scm"),
    opposites={"anyMatch": "allMatch", "startsWith": "endsWith"},
    constants=("true", "false", "0", '""', "java.util.List.of()"),
)
