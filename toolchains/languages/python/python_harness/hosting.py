"""The reply's process, which loads the program and acts on its objects as the tests' process requests.

The reply can change anything here, so the other end trusts nothing that this one says.
"""

from __future__ import annotations

import builtins
import copy
import operator
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NoReturn

from . import forgery, reporting
from .link import Link
from .plain import common_class
from .program import LocalProgram

COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
ARITHMETIC = (
    *("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow"),
    *("lshift", "rshift", "and", "or", "xor"),
)
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, f"__{name}__") for name in (*COMPARISONS, *ARITHMETIC)},
    **{f"i{name}": getattr(operator, f"__i{name}__") for name in ARITHMETIC},
    **{name: getattr(operator, name) for name in ("getitem", "setitem", "delitem", "contains", "index")},
    **{name: getattr(operator, name) for name in ("neg", "pos", "invert")},
    **{name: getattr(builtins, name) for name in ("getattr", "setattr", "delattr", "len", "hash", "bool")},
    **{name: getattr(builtins, name) for name in ("repr", "str", "format", "bytes", "iter", "next")},
    **{name: getattr(builtins, name) for name in ("reversed", "int", "float", "complex", "round", "abs")},
    **{name: getattr(import_module("math"), name) for name in ("floor", "ceil", "trunc")},
    "divmod": divmod,
    "call": lambda function, named, *arguments: function(*arguments, **dict(named or ())),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager, error: manager.__exit__(error and type(error), error, None),
    "plain_value": forgery.plain_value,
}
"""The operations that the tests may request. Most are named after the special method that they call."""
IMMUTABLE = (int, float, complex, str, bytes, tuple, frozenset)
_SPECIAL_METHODS = {f"__{name}__" for name in (*OPERATIONS, *(f"r{name}" for name in ARITHMETIC))}
_KEPT_ERRORS = 8


class Host(Link):
    def __init__(self, reading: int, writing: int, file: str) -> None:
        super().__init__(reading, writing, -1)
        self._file, self._process = file, os.getpid()
        self._classes: dict[int, int] = {}
        self._errors: deque[BaseException] = deque(maxlen=_KEPT_ERRORS)

    def perform(self, operation: str, arguments: list[Any]) -> Any:
        try:
            if operation in OPERATIONS:
                return OPERATIONS[operation](*arguments)
            return getattr(self, f"_{operation}")(*arguments)
        finally:
            if os.getpid() != self._process:  # the program has forked
                os._exit(0)

    def _load(self) -> tuple[str, ...]:
        self._program = LocalProgram(self._file)
        return tuple(self._program.names)

    def _get(self, module: str, name: str) -> Any:
        return getattr(__import__(module, fromlist=[name]), name)

    def _set(self, module: str, name: str, value: Any) -> None:
        setattr(import_module(module), name, value)

    def _candidate(self, entry_point: str) -> Any:
        return self._program.find_candidate(entry_point)

    def _traceback(self, identity: int) -> tuple[str, str] | None:
        matching = (error for error in reversed(self._errors) if id(error) == identity)
        return next(map(reporting.traceback_of, matching), None)

    def raising(self, error: BaseException) -> list[Any]:
        self._errors.append(error)
        return [error, id(error)]

    def closed(self) -> NoReturn:
        os._exit(0)

    def describe(self, value: Any) -> list[Any]:
        kind = type(value)
        if issubclass(kind, type):
            return ["common", value.__module__, value.__name__] if _is_common(value) else self._class(value)
        if issubclass(kind, BaseException) and _is_common(kind):
            return ["error", self.encode(kind), *self.encode_all(value.__reduce__()[1])]
        base: Any = next((base for base in IMMUTABLE if issubclass(kind, base)), None)
        content = base and (base(value) if base in (complex, frozenset) else base.__getnewargs__(value)[0])
        return ["object", self.encode(content), self._class(kind), self.number(value)]

    def _class(self, kind: type) -> list[Any]:
        """Encodes a class as one that the other end mirrors."""
        if id(kind) in self._classes:
            return ["known", self._classes[id(kind)]]
        bases = [self.encode(base) for base in ([kind] if _is_common(kind) else kind.__bases__)]
        methods = _SPECIAL_METHODS.intersection(name for base in kind.__mro__ for name in vars(base))
        number = self._classes[id(kind)] = self.number(kind)
        del self._numbers[id(kind)]  # as a value, a common class stands for itself
        return ["class", number, str(kind.__module__), kind.__name__, " ".join(methods), *bases]

    def stand_in(self, tag: str, parts: list[Any]) -> Any:
        number, *details = parts
        if tag == "module":
            return self.keep(number, import_module(details[0]))
        if tag == "pickled":
            return self.keep(number, import_module("pickle").loads(details[0]))
        if tag == "function":
            return self.keep(number, self._callback(*details))
        return self.keep(number, _Iterator(self) if tag == "iterator" else object())

    def _callback(self, name: str, doc: str | None) -> Callable[..., Any]:
        def callback(*arguments: Any, **named: Any) -> Any:
            return self.request("call", callback, tuple(named.items()), *arguments)

        callback.__name__, callback.__qualname__, callback.__doc__ = name, name, doc
        return callback


class _Iterator(Iterator[Any]):
    """A proxy for an iterator in the tests' process."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def __next__(self) -> Any:
        return self._link.request("next", self)


def _is_common(kind: type) -> bool:
    return kind.__module__ in sys.modules and common_class(kind.__module__, kind.__name__) is kind
