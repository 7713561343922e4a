"""Making one file of several pieces of code, in which a later declaration replaces an earlier one."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from graders.languages.profiles import parse, structure_of
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit, Source

ENTRY_POINTS = frozenset(("main", "Main"))


def joined(pieces: Sequence[str], language: str) -> str:
    """Joins the pieces into one file, with their imports at its top and without repeated imports."""
    sources = [parse(piece, language) for piece in pieces]
    bodies = (source.without(_movable_imports(source, language)).code.strip("\n") for source in sources)
    return "\n\n".join(filter(None, (_header(sources, language), *bodies)))


def identity(declaration: Declaration, source: Source, language: str) -> tuple[str, ...]:
    """Returns a key that two declarations share if one replaces the other.

    A prototype and its function have different keys, and so do overloads.
    """
    if declaration.role not in (Role.FUNCTION, Role.PROTOTYPE):
        return declaration.owner, declaration.name
    parameters = source.parameters(declaration) if structure_of(language).has_overloads else []
    types = (
        re.sub(r"\A[\w\s]*+:(?!:)|(?<!\w)\w++\s*+(?:=.*)?\Z|\s", "", parameter) for parameter in parameters
    )
    return declaration.owner, declaration.name, declaration.role, *types


def inserted(
    given: Source, added: Source, neighbours: Sequence[Declaration], place: Edit, language: str
) -> str:
    """Inserts the `added` code into the given code, and removes the `neighbours` that it restates.

    `place` says where it goes, and the text of `place` is the indentation to give it.
    """
    body = textwrap.indent(added.without(_movable_imports(added, language)).code.strip("\n"), place.text)
    restated = {
        identity(declaration, added, language) for declaration in added.declarations if declaration.name
    }
    replaced = [
        neighbour
        for neighbour in neighbours
        if identity(neighbour, given, language) in restated
        and not neighbour.start < place.start < neighbour.end
    ]
    removals = (
        Edit(declaration.start, declaration.end)
        for declaration in (*_movable_imports(given, language), *replaced)
    )
    code = given.edited([*removals, place._replace(text=f"\n{body}\n")]).code
    return f"{_header([given, added], language)}\n{code}".strip("\n")


def patched(supplied: str, code: str, language: str, place: Edit | None = None) -> str:
    """Adds the code to the top level of the supplied code. A class that is in both keeps all its members.

    The code goes where it restates something, or else to `place`, or else before `main`.
    """
    given, added = parse(supplied, language), parse(code, language)
    added = added.edited(_kept_members(given, added, language))
    if replaced := [declaration for declaration in given.declarations if declaration.name in added.names]:
        place = Edit(replaced[-1].end, replaced[-1].end)
    main = next(
        (declaration.start for declaration in given.declarations if declaration.name == "main"), len(supplied)
    )
    return inserted(given, added, given.declarations, place or Edit(main, main), language)


def as_members(given: Source, added: Source, around: Declaration, language: str) -> str:
    """Inserts the `added` code at the end of the type `around`, which is one of the given code's."""
    assert around.body
    is_indented = structure_of(language).indents_blocks and around.members
    margin = given.code[: around.members[0].start].rpartition("\n")[2] if is_indented else "    "
    return inserted(given, added, around.members, Edit(around.body.end, around.body.end, margin), language)


def _kept_members(given: Source, added: Source, language: str) -> Iterator[Edit]:
    """Yields edits that give each class in the `added` code the given members that it leaves out."""
    supplied = {
        declaration.name: declaration
        for declaration in given.declarations
        if declaration.name and declaration.members
    }
    for declaration in added.declarations:
        before = supplied.get(declaration.name)
        if before and declaration.body and {"struct", "enum"}.isdisjoint(declaration.modifiers):
            restated = {identity(member, added, language) for member in declaration.members}
            kept = [
                given.text(member)
                for member in before.members
                if identity(member, given, language) not in restated
            ]
            access = ["public:"] if "public:" in given.text(before) else []
            texts = "".join(f"\n    {text}" for text in (*access, *kept))
            start = declaration.body.start
            yield Edit(start, start, texts if added.code[start - 1] == "{" else f"{texts.lstrip()}\n    ")


def _movable_imports(source: Source, language: str) -> list[Declaration]:
    """Returns the imports that can move to the top of a file.

    An import after a statement stays where it is, since that statement may be what makes it work.
    """
    if structure_of(language).imports_first:
        return source.imports
    statements = (declaration for declaration in source.declarations if declaration.role is Role.STATEMENT)
    first = next(
        (statement.start for statement in statements if source.text(statement)[0].isalpha()), len(source.code)
    )
    return [declaration for declaration in source.imports if declaration.start < first]


def _header(sources: Sequence[Source], language: str) -> str:
    """Returns the first package clause among the sources, followed by all their imports without repeats."""
    openings: list[list[str]] = []
    imports: dict[str, str] = {}
    for source in sources:
        movable = _movable_imports(source, language)
        openings.append(
            [source.text(declaration) for declaration in movable if declaration.role is Role.OPENING]
        )
        for statement in (
            source.text(declaration) for declaration in movable if declaration.role is Role.IMPORT
        ):
            for line in structure_of(language).single_imports(statement):
                imports.setdefault("".join(line.split()), line)
    return "\n".join([*next(filter(None, openings), ()), *imports.values()])
