"""Extracts the function, its helpers and its imports from a reply, without the model's own checks."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from graders.benchmarks.cruxeval_x.dialect import Dialect
from graders.benchmarks.cruxeval_x.programs import mask
from graders.languages.profiles import parse
from graders.replies.parsed import parse_reply
from graders.replies.program import find_program
from graders.syntax.outline import Role
from graders.syntax.source import Source

_FRAMING = re.compile(
    r"(?m)^(?:<\?php\b|\?>|#lang .*|#!.*|(?:package|module) [\w.]++;?$|export (?=function))"
)
_NAMES = frozenset(("f", "F"))
_ENTRY = re.compile(r"main|Main|Test\w*")
_CALLS = re.compile(r"(?m)\bcandidate\b|(?<![\w$])[fF] ?\(|(?:\(|^ *+)f ")


@dataclass(frozen=True)
class FoundFunction:
    imports: list[str]
    code: str


@dataclass(frozen=True)
class _Part:
    """A top-level declaration, with the blank lines after it."""

    text: str
    masked: str
    role: Role
    name: str
    is_helper: bool
    """Whether it is a function other than the translated one, and so is used only where its name occurs."""


def extract(reply: str, signature: str, dialect: Dialect) -> FoundFunction | None:
    """Extracts the translated function from a reply, or returns None if the reply has no code.

    If the reply does not define the function, its code is taken to be the function's body.
    """
    program = find_program(parse_reply(reply), dialect.language, _NAMES)
    if program is None:
        return None
    is_defined = any(function.name in _NAMES for function in parse(program.code, dialect.language).functions)
    code = program.code if is_defined else _as_function(program.code, signature, dialect)
    source = parse(_FRAMING.sub("", _without_comment_lines(code, dialect)), dialect.language)

    imports, kept, is_past = [], [], False
    marker = dialect.marker.lstrip("} \n").partition("\n")[0]
    for part in _parts(source, dialect):
        is_entry = part.role is Role.FUNCTION and _ENTRY.fullmatch(part.name)
        if is_entry or part.text.startswith((marker, "unittest")):
            continue
        if is_past and _CALLS.search(part.masked):  # the model's own examples begin here
            break
        if part.role is Role.IMPORT:
            imports.append(part.text.strip())
        else:
            kept.append(part)
        is_past |= part.role is Role.FUNCTION and part.name in _NAMES
    whole = "".join(part.text for part in _without_unused_helpers(kept)).strip()
    return FoundFunction(imports, whole) if whole else None


def _parts(source: Source, dialect: Dialect) -> Iterator[_Part]:
    """Yields the top-level declarations. If the language's frame has a class, it looks inside the reply's."""
    ends = [*(following.start for following in source.declarations[1:]), len(source.code)]
    for declaration, end in zip(source.declarations, ends, strict=False):
        holds_function = any(
            f.name in _NAMES and declaration.start < f.start < declaration.end for f in source.functions
        )
        if dialect.notation.wrapper and declaration.members and declaration.body and holds_function:
            yield from _parts(
                source.with_code(textwrap.dedent(source.text(declaration.body)).strip() + "\n\n"), dialect
            )
        else:
            is_helper = (
                declaration.role is Role.FUNCTION
                and declaration.name.isidentifier()
                and declaration.name not in _NAMES
            )
            text, masked = source.code[declaration.start : end], source.masked[declaration.start : end]
            yield _Part(text, masked, declaration.role, declaration.name, is_helper and not declaration.owner)


def _without_unused_helpers(parts: list[_Part]) -> list[_Part]:
    """Drops the helper functions that nothing uses.

    They may clash with the check or be cut off, and would clutter the problem.
    """
    helpers: defaultdict[str, list[_Part]] = defaultdict(list)
    for part in parts:
        helpers[part.name if part.is_helper else ""].append(part)
    needed = helpers.pop("", [])
    for part in needed:  # the list grows during the loop
        for word in re.findall(r"\w+", part.text):
            needed += helpers.pop(word, ())
    return list(filter(set(needed).__contains__, parts))


def _as_function(body: str, signature: str, dialect: Dialect) -> str:
    masked, end = mask(body, dialect), dialect.notation.end
    is_closed = masked.count("}") + masked.count(")") > masked.count("{") + masked.count("(")
    return f"{signature}\n{textwrap.indent(body, '    ')}\n{'' if is_closed else end}"


def _without_comment_lines(code: str, dialect: Dialect) -> str:
    """Removes the lines that hold only a comment, since they tend to explain the function or its result."""
    kept, start, masked = [], 0, mask(code, dialect)
    for line in code.split("\n"):
        if masked[start : start + len(line)].strip() or not line.strip():
            kept.append(line)
        start += len(line) + 1
    shorter = "\n".join(kept)
    # A comment may share its first or last line with code. If that spoiled the removal, keep everything.
    return shorter if mask(shorter, dialect).split() == masked.split() else code
