"""Decides whether a type in code is of a kind such as `list`, or has a name such as `HashMap`."""

import re
from enum import IntEnum

from graders.languages.vocabulary import TypeKind, plain
from graders.scorers.rules.code import Code

_SCALARS = ("string", "boolean", "integer", "float")
KINDS = ("list", "set", "map", "tuple", *_SCALARS)
SHAPES = ("json", "matrix", "graph", "tree", "linked list")
"""The kinds that programs often give a type of their own."""
_PACKAGE = re.compile(r"(?:\b\w++(?:::|\.(?!\.)))++")
_HEAD = re.compile(r"(\w++)[<\[](.*)[>\]]")
_ANY_TYPE = re.compile(r"[A-Z]\d?|[aA]ny|[oO]bject|auto|impl.*|interface\{\}")
_LONGEST = 500
_MOST_SPELLINGS = 12


class TypeMatch(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


def fit(code: Code, written: str, wanted: str) -> TypeMatch:
    """Returns whether a type fits a kind or a type's name. A missing type may fit anything."""
    forms = spellings(code, written)
    fitting = max(_fit(code, spelling, wanted) for spelling in forms)
    if fitting is TypeMatch.NO and wanted not in _SCALARS and (head := _HEAD.fullmatch(forms[-1])):
        is_held = any(_fit(code, argument, wanted) is TypeMatch.YES for argument in split(head[2]))
        return TypeMatch.MAYBE if is_held else TypeMatch.NO  # a collection of them may be what was meant
    return fitting


def spellings(code: Code, written: str) -> list[str]:
    """Returns a type in its plainest spelling, and then the types that it is an alias or a wrapper of."""
    forms = [_plainest(code, written)]
    for spelling in forms:
        head = _HEAD.fullmatch(spelling)
        if spelling in code.aliases:
            forms.append(_plainest(code, code.aliases[spelling]))
        elif head and head[1] in code.vocabulary.wrappers.split():
            forms += split(head[2])[:1]
        if len(forms) >= _MOST_SPELLINGS:
            break
    return forms


def split(listed: str) -> list[str]:
    """Splits a list of types at the commas outside all brackets."""
    types, depth, start = [], 0, 0
    for mark in re.finditer(r"[(\[{<,)\]}]|(?<![-=])>", listed):
        if mark[0] == "," and not depth:
            types.append(listed[start : mark.start()])
            start = mark.end()
        elif mark[0] != ",":
            depth += 1 if mark[0] in "([{<" else -1
    return [written for written in (*types, listed[start:]) if written]


def _plainest(code: Code, written: str) -> str:
    bare = re.sub(code.vocabulary.qualifiers, "", written[:_LONGEST].strip().removeprefix(":"))
    return "".join(_PACKAGE.sub("", bare).split())


def _fit(code: Code, spelling: str, wanted: str) -> TypeMatch:
    if not spelling or _ANY_TYPE.fullmatch(spelling):
        return TypeMatch.MAYBE
    head = re.split(r"[<\[*]", spelling)[0]
    if wanted not in KINDS and wanted not in SHAPES:
        name = _plainest(code, wanted)
        return (
            TypeMatch.YES
            if name == spelling or (name.isidentifier() and plain(name) == plain(head))
            else TypeMatch.NO
        )
    kind = code.vocabulary.kinds.get(wanted) or TypeKind(fits="(?!)", may_fit=".*")
    is_shape = wanted in SHAPES or wanted == "tuple"
    is_named_so = _is_named_so(head, wanted) if is_shape else plain(head) == wanted
    if is_named_so or re.fullmatch(kind.fits, spelling):
        return TypeMatch.YES
    may_be_one = re.fullmatch(kind.may_fit, spelling) or (is_shape and _is_made_up(code, head))
    return TypeMatch.MAYBE if may_be_one else TypeMatch.NO


def _is_named_so(head: str, kind: str) -> bool:
    is_container = head.endswith(("Map", "Set"))  # a TreeMap is no tree to its user
    return plain(kind) in plain(head) and not is_container


def _is_made_up(code: Code, head: str) -> bool:
    """Returns whether a type is none of the language's plain ones, and so may stand for anything."""
    plain_kinds = (kind for name, kind in code.vocabulary.kinds.items() if name in KINDS)
    is_plain = any(re.fullmatch(kind.fits, form) for kind in plain_kinds for form in (head, f"{head}<"))
    return head in code.own_types or (head[:1].isupper() and not is_plain)
