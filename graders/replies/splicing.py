"""Putting a reply's code into the code that a prompt supplies."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from graders.languages.profiles import parse, structure_of
from graders.replies.joining import ENTRY_POINTS, as_members, inserted, patched
from graders.syntax.outline import Declaration, Role
from graders.syntax.source import Edit, Source

_PLACEHOLDER = re.compile(
    r"""^[\ \t]*+ (?:
        (?://|\#|--|/\*|%|;+) [^\n]{0,60}? (?:
            <generate-here> | <\w*(?:fill|insert|mask|code)[\w-]*>
          | \b(?:your|insert|add|write|put)\b [^\n]{0,60}? \bhere\b
          | \b(?:code|implementation)\ (?:goes\ )?here\b | \bTODO\b | \bfill\ in\b
        )
      | <(?:generate|fill|insert|mask|code|todo)[\w\ -]{0,30}>
      | \[(?:mask|insert|fill)\w{0,20}\]
    ) [^\n]*+""",
    re.MULTILINE | re.IGNORECASE | re.VERBOSE,
)
_MOST_PLACES = 3
_MOST_SPREAD = 20


def continues(code: str, supplied: str, language: str) -> bool:
    """Returns whether the code builds on the supplied code.

    It does if the supplied code leaves a place for it, or if the two share a name.
    """
    given, added = parse(supplied, language), parse(code, language)
    members = {member.name for declaration in given.exposed for member in declaration.members}
    shared = (given.names | members | {"self", "this"}) & added.words - ENTRY_POINTS
    return bool(shared or _placeholder(given) or is_unfinished(given) or not given.definitions)


def is_unfinished(given: Source) -> bool:
    """Returns whether the code stops in the middle, so that a reply is meant to go on from there."""
    return given.open_brackets > 0 or given.masked.rstrip().endswith(":")


def splices(supplied: str, code: str, language: str, prose: str = "") -> Iterator[str]:
    """Yields ways to put all of the code into the supplied code, the likeliest first.

    A declaration in the code replaces a supplied one of the same name.
    """
    given = parse(supplied, language)
    if is_unfinished(given):
        rest = code if "{" in supplied else textwrap.indent(code, "    ")
        yield f"{supplied}\n{rest}" + "\n}" * parse(f"{supplied}\n{code}", language).open_brackets
        return
    added = parse(code, language)
    yield from _placements(given, added, language, prose)
    if with_statements := _statements_in_main(given, added):
        definitions = added.without(declaration for declaration in added.declarations if declaration.is_loose)
        yield from islice(_placements(with_statements, definitions, language, prose), _MOST_PLACES)


def _placements(given: Source, added: Source, language: str, prose: str) -> Iterator[str]:
    if (placeholder := _placeholder(given)) and _is_nested(given, placeholder):
        margin = placeholder[0][: len(placeholder[0]) - len(placeholder[0].lstrip())]
        around = next(
            (
                declaration
                for declaration in given.exposed
                if declaration.start < placeholder.start() < declaration.end
            ),
            None,
        )
        if not (around and around.role is Role.TYPE and around.name in added.names):
            yield inserted(
                given, added, around.members if around else (), Edit(*placeholder.span(), margin), language
            )
    yield _at_top_level(given, added.code, language)
    are_members = added.definitions and all(
        declaration.role is Role.FUNCTION for declaration in added.declarations if declaration.is_definition
    )
    if are_members and structure_of(language).has_methods:
        yield from islice(_in_each_type(given, added, language, prose), _MOST_PLACES)
        if 1 < len(added.declarations) <= _MOST_SPREAD:
            yield _spread_over_types(given, added, language, prose)


def _at_top_level(given: Source, code: str, language: str) -> str:
    placeholder = _placeholder(given)
    return patched(
        given.code,
        code,
        language,
        Edit(*placeholder.span()) if placeholder and not _is_nested(given, placeholder) else None,
    )


def _statements_in_main(given: Source, added: Source) -> Source | None:
    """Puts the reply's top-level statements into the supplied `main`, at the placeholder or at its end."""
    body = next((function.body for function in given.functions if function.name in ENTRY_POINTS), None)
    if not body or not any(declaration.role is Role.STATEMENT for declaration in added.declarations):
        return None
    placeholder = _PLACEHOLDER.search(given.code, *body)
    start, end = placeholder.span() if placeholder else (body.end, body.end)
    statements = "\n".join(
        added.text(declaration) for declaration in added.declarations if declaration.is_loose
    )
    return given.edited([Edit(start, end, f"\n{statements}\n")])


def _in_each_type(given: Source, added: Source, language: str, prose: str) -> Iterator[str]:
    """Yields the supplied code with the reply's code inside each of its types, the likeliest first."""
    extension = structure_of(language).extension
    types = [declaration for declaration in given.exposed if declaration.role in (Role.TYPE, Role.EXTENSION)][
        :_MOST_SPREAD
    ]
    for around in sorted(types, key=lambda declaration: _type_rank(declaration, given, added, prose)):
        if extension and around.role is Role.TYPE:
            yield _at_top_level(given, extension.format(name=around.name, code=added.code), language)
        elif around.body:
            yield as_members(given, added, around, language)


def _spread_over_types(given: Source, added: Source, language: str, prose: str) -> str:
    """Returns the supplied code with each of the reply's declarations inside the type that suits it best."""
    for declaration in added.declarations:
        piece = added.with_code(added.text(declaration))
        inside = None if declaration.is_import else next(_in_each_type(given, piece, language, prose), None)
        given = given.with_code(inside or _at_top_level(given, piece.code, language))
    return given.code


def _placeholder(given: Source) -> re.Match[str] | None:
    placeholders = list(_PLACEHOLDER.finditer(given.code))
    return next(
        (placeholder for placeholder in placeholders if "<" in placeholder[0]),
        placeholders[0] if placeholders else None,
    )


def _is_nested(given: Source, placeholder: re.Match[str]) -> bool:
    return placeholder[0][:1].isspace() or given.masked.count(
        "{", 0, placeholder.start()
    ) > given.masked.count("}", 0, placeholder.start())


def _type_rank(around: Declaration, given: Source, added: Source, prose: str) -> tuple[int, int, bool, bool]:
    """Returns a sort key for the types that the reply's code could go into.

    The type whose members the code uses most comes first, and then one that the prompt's prose names.
    """
    members = {member.name for member in around.members} & added.words
    words = given.words_in(around) & added.words
    return -len(members), -len(words), (around.owner or around.name) not in prose, around.role is Role.TYPE
