"""Writes types and values in a language's notation."""

import re
from typing import Any

from graders.benchmarks.cruxeval_x.notation import InexpressibleError, Notation, Spelling, filled
from graders.benchmarks.cruxeval_x.values import SCALARS, Type, ValueKind, type_of

_NAMED = {"\n": r"\n", "\r": r"\r", "\t": r"\t"}
_WORDS = {ValueKind.ANY: "values of mixed types", ValueKind.OPTIONAL: "None"}
# Programs that read the dataset look for ???? and remove ```, so a literal must contain neither.
_THIRD_IN_A_ROW = re.compile(r"(?<=\?\?)\?|(?<=``)`")


def type_name(type_: Type, notation: Notation, *, inside: bool = False) -> str:
    form = _form(type_, notation)
    return filled((inside and form.boxed) or form.type, **_parts(type_, form, notation))


def literal(value: Any, type_: Type, notation: Notation) -> str:
    form = _form(type_, notation)
    if notation.as_text:
        return _string(notation.as_text(value), notation)
    is_left_whole = type_.kind is ValueKind.FLOAT and isinstance(value, int) and not form.type
    if value is not None and (type_.kind is ValueKind.ANY or is_left_whole):
        return literal(value, type_of(value).filled(), notation)
    texts = {"type": type_name(type_, notation), **_parts(type_, form, notation)}
    if value is None:
        return filled(form.empty, **texts)
    if type_.kind in SCALARS:
        return filled(form.literal, value=_scalar(value, type_.kind, notation), **texts)
    items = _items(value, type_, form, notation)
    template = {0: form.empty, 1: form.single}.get(len(items)) or form.literal
    return filled(template, value=(form.separator or notation.separator).join(items), **texts)


def _form(type_: Type, notation: Notation) -> Spelling:
    kind, first = type_.kind, type_.parts[0].kind if type_.parts else None
    if kind is ValueKind.LIST and first in SCALARS and notation.flat_list:
        return notation.flat_list
    if kind is ValueKind.DICT and first is ValueKind.STR and notation.text_dict:
        return notation.text_dict
    if (form := notation.forms.get(kind)) is None:
        raise InexpressibleError(_in_words(kind))
    if form.sizes is not None and len(type_.parts) not in form.sizes:
        raise InexpressibleError(f"a tuple of {len(type_.parts)}")
    for part in type_.inner():
        if part.kind in form.without:
            raise InexpressibleError(f"{_in_words(part.kind)} inside {_in_words(kind)}")
    return form


def _in_words(kind: ValueKind) -> str:
    return _WORDS.get(kind, f"a {kind}")


def _parts(type_: Type, form: Spelling, notation: Notation) -> dict[str, str]:
    names = [type_name(part, notation, inside=True) for part in type_.parts] or [""]
    name = form.names[len(type_.parts) - 1] if form.names else ""
    return {"key": names[0], "item": names[-1], "items": ", ".join(names), "name": name}


def _items(value: Any, type_: Type, form: Spelling, notation: Notation) -> list[str]:
    kind, parts = type_.kind, type_.parts
    if kind is ValueKind.OPTIONAL:
        return [literal(value, parts[0], notation)]
    if not form.has_none and None in (value.values() if kind is ValueKind.DICT else value):
        raise InexpressibleError(f"None inside a {kind}")
    if kind is ValueKind.TUPLE:
        return [literal(item, part, notation) for item, part in zip(value, parts, strict=True)]
    if kind is ValueKind.LIST:
        return [literal(item, parts[0], notation) for item in value]
    if odd := sorted({type_of(key).kind for key in value}.difference(form.keys)):
        raise InexpressibleError(f"{_in_words(odd[0])} as a key")
    if form.no_key is not None and form.no_key in value:
        raise InexpressibleError(f"the key {form.no_key!r}")
    if form.text_keys and len(set(map(str, value))) < len(value):
        raise InexpressibleError("keys that are the same as text")
    if kind is ValueKind.SET:
        return sorted(literal(member, parts[0], notation) for member in value)
    return [
        filled(
            form.entry,
            key=_string(str(key), notation) if form.text_keys else literal(key, parts[0], notation),
            value=literal(item, parts[1], notation),
        )
        for key, item in value.items()
    ]


def _scalar(value: Any, kind: ValueKind, notation: Notation) -> str:
    if kind is ValueKind.STR:
        return _string(value, notation)
    if kind is ValueKind.BOOL:
        return notation.truth[not value]
    bits = 53 if kind is ValueKind.FLOAT else notation.bits
    if isinstance(value, int) and bits and value.bit_length() > bits:
        raise InexpressibleError(f"a whole number of more than {bits} bits")
    return repr(float(value) if kind is ValueKind.FLOAT else value)


def _string(text: str, notation: Notation) -> str:
    if "\0" in text and not notation.has_nul:
        raise InexpressibleError("a NUL character")
    if notation.quote:
        return notation.quote(text)
    return '"' + escaped(text, '"' + notation.special, notation.escape) + '"'


def escaped(text: str, special: str, escape: str) -> str:
    """Escapes a text for use inside a string literal.

    Characters past U+FFFF stay as they are, since few languages agree on how to escape them.
    """

    def written(character: str) -> str:
        if character == "\\" or character in special:
            return f"\\{character}"
        if character.isprintable() or character > "\uffff":
            return character
        return _NAMED.get(character) or escape.format(ord(character))

    return _THIRD_IN_A_ROW.sub(lambda match: escape.format(ord(match[0])), "".join(map(written, text)))
