"""A program as its tests see it, and the one that is loaded into this very process."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any, Protocol

from . import loading


class Missing:
    """Stands for the value of a name that is not bound."""


class LoadedProgram(Protocol):
    @property
    def module(self) -> ModuleType: ...

    @property
    def names(self) -> set[str]:
        """Those that the program itself has bound."""

    def find_candidate(self, entry_point: str) -> Any:
        """The function that `check` is for, or None. Unless named, it is the one that no other calls."""


class LocalProgram:
    def __init__(self, file: str, classes: Mapping[str, CodeType] | None = None) -> None:
        """Loads the file. It may use the `classes` of the tests, such as the ListNode of its annotations."""
        self.module = loading.new_module(loading.MODULE, file)
        namespace = vars(self.module)
        for definition in (classes or {}).values():
            with suppress(Exception):
                exec(definition, namespace)
        before = dict(namespace)
        loading.execute(file, self.module)
        self._own = {
            name: value for name, value in namespace.items() if before.get(name, Missing) is not value
        }
        self.names = {name for name in self._own if not name.startswith("__")}

    def find_candidate(self, entry_point: str) -> Any:
        own = self._own
        if entry_point not in own and entry_point and hasattr(own.get("Solution"), entry_point):
            return getattr(own["Solution"](), entry_point)
        if entry_point.isidentifier():
            return own.get(entry_point)
        if entry_point:  # some datasets write `Solution().twoSum`
            code = compile(entry_point, "<entry point>", "eval")
            return eval(code, dict(own)) if own.keys() & code.co_names[:1] else None
        unwrapped = {name: getattr(value, "__wrapped__", value) for name, value in own.items()}
        functions = {
            name: value.__code__
            for name, value in unwrapped.items()
            if isinstance(value, FunctionType) and value.__code__.co_filename == sys.argv[0]
            if name != "main" and not name.startswith(("test", "_"))
        }
        called = {other for name, code in functions.items() for other in _names_in(code) if other != name}
        roots = [name for name in functions if name not in called]
        return own[roots[0]] if len(roots) == 1 else None


def _names_in(code: Any) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if hasattr(inner, "co_names"):
            yield from _names_in(inner)
