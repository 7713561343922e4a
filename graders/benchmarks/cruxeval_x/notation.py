"""Defines the rules by which a language's problems are written. Each text is a template with @names."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from string import Template
from typing import Any

from graders.benchmarks.cruxeval_x.values import SCALARS, ValueKind

BRACED_ESCAPE = r"\u{{{:x}}}"


class InexpressibleError(Exception):
    """A language's notation has no way to write a value. The message says what cannot be written."""


class _Template(Template):
    delimiter = "@"


def filled(template: str, **texts: str) -> str:
    """Fills in a template's @names. Any other @, such as one of the language's own, stays as it is."""
    return _Template(template).safe_substitute(texts)


@dataclass(frozen=True)
class Spelling:
    """How one kind of value is written.

    The `type` template gets the types of the value's parts as @key, @item and @items. The `literal` template
    gets those too, as well as its own @type, and its content as @value.
    """

    type: str = ""
    literal: str = "@value"
    empty: str = ""
    """The literal of None, or of an empty container if that differs."""
    single: str = ""
    """The literal of a container with one item, if that differs."""
    entry: str = "@key: @value"
    separator: str = ""
    """The text between items, if it differs from the notation's separator."""
    boxed: str = ""
    """The type's name when it stands inside another type, if that differs."""
    names: Sequence[str] = ()
    """The values of @name for a tuple of 1, 2, 3… parts."""
    check: str = ""
    """The check for a result of this kind, which replaces the notation's check and its helper."""
    sizes: range | None = None
    without: Collection[ValueKind] = ()
    """The kinds of value that it cannot hold, at any depth."""
    keys: Collection[ValueKind] = SCALARS
    """The kinds that a dict's keys or a set's members can have."""
    text_keys: bool = False
    """Whether keys are turned into strings, so that 1 is the same key as "1"."""
    no_key: str | None = None
    """A string that cannot be a key."""
    has_none: bool = True
    """Whether None can be an item."""


def untyped(none: str) -> dict[ValueKind, Spelling]:
    """Returns the scalar forms of a language without type names. `none` is its literal for None."""
    return dict.fromkeys(SCALARS, Spelling()) | dict.fromkeys(
        (ValueKind.OPTIONAL, ValueKind.ANY), Spelling(empty=none)
    )


def scalars(truth: str, whole: str, real: str, text: str, *, suffix: str = "") -> dict[ValueKind, Spelling]:
    """Returns the forms of the four scalars, given their type names. `suffix` ends an integer literal."""
    forms = {ValueKind.BOOL: Spelling(truth), ValueKind.FLOAT: Spelling(real), ValueKind.STR: Spelling(text)}
    return forms | {ValueKind.INT: Spelling(whole, f"@{{value}}{suffix}")}


@dataclass(frozen=True, kw_only=True)
class Notation:
    """The rules for writing types, values and checks in one language."""

    forms: Mapping[ValueKind, Spelling]
    """The form of each kind of value. A kind that is not here cannot be written."""
    flat_list: Spelling | None = None
    """The form of a list of scalars, if it differs from that of other lists."""
    text_dict: Spelling | None = None
    """The form of a dict whose keys are strings, if it differs from that of other dicts."""
    as_text: Callable[[Any], str] | None = None
    """For a language that has only strings, turns a value into one. A function then prints its result."""
    truth: tuple[str, str] = ("true", "false")
    bits: int | None = 63
    """The number of bits in an integer, not counting its sign. None means that there is no limit."""
    special: str = ""
    """The characters that need a backslash in a string, besides a backslash and a quotation mark."""
    escape: str = r"\u{:04x}"
    """The format string that writes a character by its code point."""
    quote: Callable[[str], str] | None = None
    """A function that writes a string literal, in place of `special` and `escape`."""
    has_nul: bool = True
    separator: str = ", "

    header: str = ""
    imports: Callable[[Sequence[str], str], Sequence[str]] = lambda lines, code: [*dict.fromkeys(lines)]
    """Chooses the import lines to keep, given the header's and the translation's lines, and all the code."""
    wrapper: str = ""
    """The text that opens the class around the function. The tail closes that class."""
    signature: str
    """The template of the function's signature, with @parameters and @result."""
    parameter: str = "@name"
    """The template of one parameter. Besides @name, it may have @type and @position."""
    parameter_separator: str = ", "
    end: str = "}"
    argument: str = "@value"
    check: str
    """The template of the check, with @call and @value. It must match one of the dialect's `checks`."""
    helper: str = ""
    """Any helper code that the check needs."""
    tail: str
    """The template of the program from the dialect's marker on, with @checks and possibly @helper."""
    repeats: int = 1
    """How often each varied input is tried, where the language itself makes results vary."""
    advice: str = ""
    """Advice for the translating model, on what it cannot see from the signature."""
