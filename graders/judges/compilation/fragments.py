"""Making whole files of a fragment, to learn whether its form is all that is wrong with it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graders.languages.diagnosis import Error
from graders.languages.profiles import parse, profile_of, structure_of
from graders.languages.structure import CLASS, FUNCTION, Fragments
from graders.model.kind import Kind
from graders.syntax.outline import WITH_MEMBERS, Declaration, Role
from graders.syntax.source import Source

_LEAVES = re.compile(r"\b(?:return|break|continue|yield|this|self)\b|\?[;.)]")
_OWN_OBJECT = re.compile(r"\b(?:this|self|super|base|[Oo]verride)\b")


@dataclass(frozen=True)
class WrappedFragment:
    """A fragment, wrapped so that it makes whole source files."""

    sources: Sequence[str]
    wrapper: str = ""
    """The name of the class or function that was put around the fragment, or "" if none was."""
    has_outside: bool = False
    """Whether the fragment may use names from the code around it, such as a class's fields."""

    def own_errors(self, errors: Sequence[Error]) -> list[Error]:
        """Returns the errors that the fragment would have anywhere, without mention of the wrapper."""
        return self.cleaned(
            [error for error in errors if not (self.wrapper and self._depends_on_place(error))]
        )

    def cleaned(self, errors: Sequence[Error]) -> list[Error]:
        """Returns the errors without those lines of their text that name the wrapper."""
        return list(map(_without_wrapper, errors) if self.wrapper else errors)

    def _depends_on_place(self, error: Error) -> bool:
        if re.search(f"{CLASS}|{FUNCTION}", error.diagnostic.message + error.source_line):
            return error.kind is not Kind.SYNTAX or not error.source_line.strip("};")
        if error.kind in (Kind.SYNTAX, Kind.MISSING_LIBRARY) or not self.has_outside:
            return False
        if error.kind is Kind.UNDECLARED_NAME:
            return not error.name[:1].isupper() or error.name.isupper()
        if error.kind is Kind.UNUSED:
            return self.wrapper == FUNCTION
        is_call = error.kind in (Kind.NO_SUCH_MEMBER, Kind.UNIMPLEMENTED, Kind.WRONG_ARGUMENTS)
        if self.wrapper == FUNCTION and _LEAVES.search(error.source_line):
            return True
        return is_call and bool(_OWN_OBJECT.search(error.source_line))


def completions(code: str, language: str) -> Iterator[WrappedFragment]:
    """Yields the ways to make whole files of the code. There are none if it is a whole file already."""
    fragments, structure = profile_of(language).fragments, structure_of(language)
    if fragments is None:
        return
    source = parse(code, language)
    body = [declaration for declaration in source.declarations if not declaration.is_import]
    header, has_package = _text(source, source.imports), source.has(r"(?m)^package ")
    if structure.package_clause and not has_package:
        clause = structure.package_clause.format("fragment")
        header = f"{clause}\n{header}"
        yield WrappedFragment([f"{clause}\n{code}"])
    types = [declaration for declaration in body if _stands_at_top_level(declaration, fragments)]
    members = [declaration for declaration in body if declaration not in types]
    if not members and len(files := structure.split_files(source)) > 1:
        yield WrappedFragment(files)
    if fragments.in_class and _has_methods(source, members, fragments):
        opening, closing = fragments.in_class
        opening = opening.replace(CLASS, _class_of_constructor(members, fragments) or CLASS)
        wrapped = "\n".join(
            filter(None, (header, _text(source, types), opening, _text(source, members), closing))
        )
        has_outside = any(
            member.role is Role.FUNCTION and "static" not in member.modifiers for member in members
        )
        yield WrappedFragment(structure.split_files(source.with_code(wrapped)), CLASS, has_outside)
    if fragments.in_function and not has_package and _are_statements(source, body):
        opening, closing = fragments.in_function
        statements = textwrap.indent(_text(source, body), "    ")
        yield WrappedFragment([f"{header}\n{opening}\n{statements}\n{closing}"], FUNCTION, has_outside=True)


def _text(source: Source, declarations: Sequence[Declaration]) -> str:
    return "\n".join(map(source.text, declarations))


def _stands_at_top_level(declaration: Declaration, fragments: Fragments) -> bool:
    return declaration.role in WITH_MEMBERS and set(declaration.modifiers).isdisjoint(
        fragments.member_modifiers
    )


def _are_statements(source: Source, body: Sequence[Declaration]) -> bool:
    """Returns whether the code defines nothing, and does what only the body of a function may do."""
    does_something = any(declaration.role is Role.STATEMENT for declaration in body) or source.has(
        r"(?m)^let |:="
    )
    return does_something and not any(declaration.is_definition for declaration in body)


def _has_methods(source: Source, members: Sequence[Declaration], fragments: Fragments) -> bool:
    if fragments.method:
        return bool(re.search(fragments.method, "\n".join(map(source.masked_text, members))))
    return any(member.role is not Role.STATEMENT for member in members)


def _class_of_constructor(members: Sequence[Declaration], fragments: Fragments) -> str:
    """Returns the name of the class of which one of the members is a constructor, or ""."""
    functions = (member for member in members if member.role is Role.FUNCTION and fragments.has_constructors)
    untyped = (
        function.name
        for function in functions
        if set(function.modifiers) <= {"public", "private", "protected"}
    )
    return next((name for name in untyped if name[:1].isupper()), "")


def _without_wrapper(error: Error) -> Error:
    lines = (line for line in error.diagnostic.text.split("\n") if CLASS not in line and FUNCTION not in line)
    return replace(error, diagnostic=replace(error.diagnostic, text="\n".join(lines)))
