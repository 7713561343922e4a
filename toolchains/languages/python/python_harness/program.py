"""The interface through which tests see a program, and a program that is loaded into this process."""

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
        """The names that the program itself has bound."""

    def find_candidate(self, entry_point: str) -> Any:
        """Returns the function that `check` is for, or None.

        Unless it is named, it is the one that no other calls.
        """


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
        defined = self._own
        if entry_point not in defined and entry_point and hasattr(defined.get("Solution"), entry_point):
            return getattr(defined["Solution"](), entry_point)
        if entry_point.isidentifier():
            return defined.get(entry_point)
        if entry_point:  # some datasets write `Solution().twoSum`
            code = compile(entry_point, "<entry point>", "eval")
            return eval(code, dict(defined)) if defined.keys() & code.co_names[:1] else None
        unwrapped = {name: getattr(value, "__wrapped__", value) for name, value in defined.items()}
        functions = {
            name: value.__code__
            for name, value in unwrapped.items()
            if isinstance(value, FunctionType) and value.__code__.co_filename == sys.argv[0]
            if name != "main" and not name.startswith(("test", "_"))
        }
        called = {callee for name, code in functions.items() for callee in _names_in(code) if callee != name}
        roots = [name for name in functions if name not in called]
        return defined[roots[0]] if len(roots) == 1 else None


def _names_in(code: Any) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if hasattr(inner, "co_names"):
            yield from _names_in(inner)
