"""Makes up more inputs that resemble a function's own. They are the same on every run."""

import re
import string
from collections.abc import Iterator
from random import Random
from typing import Any

from graders.benchmarks.cruxeval_x.function import inference
from graders.benchmarks.cruxeval_x.function.observation import ObservedCall
from graders.benchmarks.cruxeval_x.values import Type, ValueKind, type_of

_EACH_GUESS = 60
_ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits, "ab ", "aAbBeE1 .,-", " ")
_CONSTANT = re.compile(r"""'([ -&(-[\]-~]{1,20})'|"([ !#-[\]-~]{1,20})"|\b([0-9]{1,3})\b""")


def inputs(code: str, example: ObservedCall) -> list[tuple[Any, ...]]:
    varier, varied = _Varier(code, example), {}
    for types in inference.guesses(example):
        for _ in range(_EACH_GUESS):
            arguments = varier.vary(example.arguments, Type(ValueKind.TUPLE, types))
            varied[repr(arguments)] = arguments
    return [arguments for arguments in varied.values() if arguments != example.arguments]


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple | set | dict):
        items = value.items() if isinstance(value, dict) else value
        for item in sorted(items, key=repr):
            yield from _scalars(item)
    else:
        yield value


class _Varier:
    """Makes random changes to a function's arguments.

    It draws on the example's values and the code's constants, so that a search can succeed and a branch be
    taken. It adds only ASCII, as languages differ in what the length of other text is.
    """

    def __init__(self, code: str, example: ObservedCall) -> None:
        self._random = Random(code)
        constants = [
            int(number) if number else single_quoted or double_quoted
            for single_quoted, double_quoted, number in _CONSTANT.findall(code)
        ]
        known = [*_scalars(example.arguments), *constants]
        self._numbers = [constant for constant in known if type(constant) is int and abs(constant) < 1000]
        self._texts = [
            constant for constant in known if isinstance(constant, str) and constant and constant.isascii()
        ]

    def vary(self, value: Any, type_: Type) -> Any:
        choose, kind, parts = self._random.choice, type_.kind, type_.parts
        if kind is ValueKind.ANY:
            return self.vary(value, type_of(value).filled()) if value is not None else None
        if kind is ValueKind.OPTIONAL:
            return self._fresh(type_) if value is None else self.vary(value, parts[0])
        if kind is ValueKind.BOOL:
            return not value
        if kind is ValueKind.INT:
            changed = choose((value + choose((-2, -1, 1, 2, 3)), self._fresh(type_)))
            return abs(changed) if value >= 0 else changed
        if kind is ValueKind.FLOAT:
            return value + choose((-1.5, 0.25, 0.5, 2.0))
        if kind is ValueKind.STR:
            return self._text(value)
        if kind is ValueKind.TUPLE:
            chosen = self._random.randrange(len(parts) or 1)
            return tuple(
                self.vary(item, part) if index == chosen or self._random.random() < 0.4 else item
                for index, (item, part) in enumerate(zip(value, parts, strict=True))
            )
        if kind is ValueKind.DICT:
            return dict(self._items(list(value.items()), Type(ValueKind.TUPLE, parts)))
        if kind is ValueKind.SET:
            return set(self._items(sorted(value, key=repr), parts[0]))
        return self._items(list(value), parts[0])

    def _items(self, items: list[Any], type_: Type) -> list[Any]:
        for _ in range(self._random.randint(1, 3)):
            place, how = self._random.randrange(len(items) or 1), self._random.randrange(6)
            if not items or how == 0:
                items.insert(place, self._fresh(type_))
            elif how == 1 and len(items) > 1:
                del items[place]
            elif how == 2:
                self._random.shuffle(items)
            elif how == 3:
                items.append(items[place])
            else:
                items[place] = self.vary(items[place], type_)
        return items

    def _text(self, text: str) -> str:
        fresh = self._fresh(Type(ValueKind.STR))
        if len(text) == 1:  # it is probably meant to be a character
            return self._random.choice([character for character in fresh if character != text] or "x")
        start, end = sorted(self._random.choices(range(len(text) + 1), k=2))
        changes = (
            fresh,
            text[:start] + fresh + text[start:],
            text[:start] + fresh + text[end:],
            text[start:end],
            self._random.choice((fresh + text, text + fresh, text[::-1])),
            self._random.choice((text.upper(), text.lower(), text.title())) if text.isascii() else fresh,
        )
        return str(self._random.choice(changes) or fresh)

    def _fresh(self, type_: Type) -> Any:
        choose, kind, parts = self._random.choice, type_.kind, type_.parts
        if kind in (ValueKind.INT, ValueKind.ANY):
            return choose(choose((self._numbers or [1], range(4), range(13))))
        if kind is ValueKind.STR:
            word = "".join(self._random.choices(choose(_ALPHABETS), k=self._random.randint(1, 7)))
            known = choose(self._texts or [word])
            return choose((word, word, known[:40], choose(known)))
        if kind is ValueKind.OPTIONAL:
            return choose((None, self._fresh(parts[0])))
        if kind is ValueKind.TUPLE:
            return tuple(map(self._fresh, parts))
        blanks: dict[ValueKind, Any] = {
            ValueKind.BOOL: choose((False, True)),
            ValueKind.FLOAT: 1.0,
            ValueKind.DICT: {},
        }
        return self.vary(blanks.get(kind, []), type_)
