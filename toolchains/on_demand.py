"""Loads modules and registries' entries at their first use, so that a command starts quickly."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")


class OnDemand(MutableMapping[str, T]):
    """Makes a name's value by calling its loader. Listing the names, or testing with `in`, loads nothing."""

    def __init__(self, loaders: Mapping[str, Callable[[], T]]) -> None:
        self._loaders = dict(loaders)
        self._loaded: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded:
            self._loaded.setdefault(name, self._loaders[name]())  # another thread may have been quicker
        return self._loaded[name]

    def __setitem__(self, name: str, value: T) -> None:
        self._loaders[name], self._loaded[name] = lambda: value, value

    def __delitem__(self, name: str) -> None:
        del self._loaders[name]
        self._loaded.pop(name, None)

    def __contains__(self, name: object) -> bool:
        return name in self._loaders

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaders)

    def __len__(self) -> int:
        return len(self._loaders)


def imported(package: str, places: Mapping[str, str]) -> OnDemand[Any]:
    """Returns a registry of things that a package's modules define. Each place has the form `module:name`."""
    return OnDemand({name: partial(resolve_name, f"{package}.{place}") for name, place in places.items()})


class _DeferredModule:
    """Stands for a module, which it imports when one of its names is first used."""

    _load: Callable[[], ModuleType]

    def __init__(self, name: str) -> None:
        vars(self)["_load"] = cache(partial(import_module, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._load(), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._load(), name, value)


def defer_submodules(package: str) -> None:
    """Makes `from PACKAGE import module` load the module only once it is used.

    `from PACKAGE.module import name` still loads it at once. The standard `LazyLoader` would do the same, but
    is not safe between threads in Python 3.11.
    """

    def submodule(name: str) -> _DeferredModule:
        if not (name.isidentifier() and find_spec(f"{package}.{name}")):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return _DeferredModule(f"{package}.{name}")

    vars(import_module(package))["__getattr__"] = submodule


def defer_names(package: str, *modules: str) -> None:
    """Makes a package load the names in its `__all__` when they are used, trying these modules in turn."""
    namespace = vars(import_module(package))

    def value(name: str) -> object:
        for module in modules if name in namespace["__all__"] else ():
            if name in (offered := vars(import_module(f"{package}.{module}"))):
                return namespace.setdefault(name, offered[name])
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    namespace["__getattr__"] = value
