"""A registry whose entries are loaded when they are first used, so that a command starts quickly."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from functools import partial
from pkgutil import resolve_name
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
