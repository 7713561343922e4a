"""Defines the Python values that a problem can hold, and their types."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from typing import Any


class ValueKind(StrEnum):
    BOOL = "bool"
    INT = "int"
    FLOAT = "float"
    STR = "str"
    LIST = "list"
    TUPLE = "tuple"
    DICT = "dict"
    SET = "set"
    OPTIONAL = "Optional"
    ANY = "Any"
    """The type of a place that holds values of different types."""
    UNKNOWN = "?"
    """The type of a place that holds no value, such as the items of an empty list."""


SCALARS = frozenset({ValueKind.BOOL, ValueKind.INT, ValueKind.FLOAT, ValueKind.STR})


@dataclass(frozen=True)
class Type:
    kind: ValueKind
    parts: tuple["Type", ...] = ()

    def __str__(self) -> str:
        return f"{self.kind}[{', '.join(map(str, self.parts))}]" if self.parts else self.kind

    def inner(self) -> Iterator["Type"]:
        """Yields all the types inside this one, at any depth."""
        for part in self.parts:
            yield part
            yield from part.inner()

    def refines(self, other: "Type") -> bool:
        """Tells whether this type is the same as the other, except where the other is unknown."""
        if other.kind is ValueKind.UNKNOWN:
            return self.kind is not ValueKind.ANY
        is_alike = (self.kind, len(self.parts)) == (other.kind, len(other.parts))
        return is_alike and all(map(Type.refines, self.parts, other.parts))

    def filled(self, key: ValueKind = ValueKind.STR, item: ValueKind = ValueKind.INT) -> "Type":
        """Returns this type with unknown parts filled in: `key` for a dict's keys, and `item` elsewhere."""
        if self.kind is ValueKind.UNKNOWN:
            return Type(item)
        if self.kind is ValueKind.DICT:
            return Type(self.kind, (self.parts[0].filled(key, key), self.parts[1].filled(key, item)))
        return Type(self.kind, tuple(part.filled(key, item) for part in self.parts))

    def holds(self, value: Any) -> bool:
        return united(self, type_of(value)) == self


_UNKNOWN, _ANY = Type(ValueKind.UNKNOWN), Type(ValueKind.ANY)


def type_of(value: Any) -> Type:
    if value is None:
        return Type(ValueKind.OPTIONAL, (_UNKNOWN,))
    kind = ValueKind(type(value).__name__)
    if kind is ValueKind.TUPLE:
        return Type(kind, tuple(map(type_of, value)))
    if kind is ValueKind.DICT:
        return Type(kind, (_common(value), _common(value.values())))
    return Type(kind) if kind in SCALARS else Type(kind, (_common(value),))


def united(first: Type, second: Type) -> Type:
    """Returns the narrowest type that holds the values of both."""
    kinds = {first.kind, second.kind}
    if first == second or ValueKind.UNKNOWN in kinds:
        return second if first.kind is ValueKind.UNKNOWN else first
    if ValueKind.OPTIONAL in kinds:
        present = united(
            *(side.parts[0] if side.kind is ValueKind.OPTIONAL else side for side in (first, second))
        )
        return present if present == _ANY else Type(ValueKind.OPTIONAL, (present,))
    if len(kinds) == 1 and len(first.parts) == len(second.parts):
        return Type(first.kind, tuple(map(united, first.parts, second.parts)))
    return Type(ValueKind.FLOAT) if kinds == {ValueKind.INT, ValueKind.FLOAT} else _ANY


def _common(values: Iterable[Any]) -> Type:
    return reduce(united, map(type_of, values), _UNKNOWN)
