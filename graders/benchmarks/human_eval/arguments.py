"""Restores the types of MBPP+'s arguments, which its JSON file has lost."""

from collections.abc import Callable
from typing import Any

Conversion = Callable[[Any], Any]


def _tuples(items: Any) -> list[Any]:
    return [tuple(item) for item in items]


def _all_tuples(value: Any) -> Any:
    return tuple(map(_all_tuples, value)) if isinstance(value, list) else value


def _two_levels(items: Any) -> tuple[Any, ...]:
    return tuple(tuple(item) if isinstance(item, list) else item for item in items)


def _sets(items: Any) -> list[Any]:
    return [set(item) if item and isinstance(item, list) else {} for item in items]


_EVERY_ARGUMENT: dict[Conversion, str] = {
    tuple: "2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809",
    _tuples: "63 64 70 94 120 237 272 299 400 409 417 438 473 614 780",
    lambda items: tuple(_tuples(items)): "259 401 445",
    _all_tuples: "580 615 791",
}
_FIRST: dict[Conversion, str] = {
    _tuples: "75 413 444 753",
    tuple: "250 307 405 446 617 720 763 808",
    _two_levels: "278",
    lambda table: {key: tuple(value) for key, value in table.items()}: "722",
    _sets: "115",
    float: "124",
    complex: "252",
}
_SECOND: dict[Conversion, str] = {tuple: "106 750", complex: "124"}


def restorer(task_id: str) -> Callable[[list[Any]], list[Any]]:
    group, _, number = task_id.rpartition("/")

    def conversion(table: dict[Conversion, str]) -> Conversion | None:
        return next(
            (convert for convert, ids in table.items() if group == "Mbpp" and number in ids.split()), None
        )

    every = conversion(_EVERY_ARGUMENT) or (lambda value: value)
    by_place = {0: conversion(_FIRST), 1: conversion(_SECOND)}
    return lambda arguments: [
        (by_place.get(place) or every)(argument) for place, argument in enumerate(arguments)
    ]
