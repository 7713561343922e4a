"""Finds the checkpoints of a training run. Models whose names differ only by a number form a series."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_NUMBER = re.compile(r"([0-9]{1,18}(?:\.[0-9]{1,18})?(?:k(?![a-z]))?)", re.IGNORECASE)


class Member(NamedTuple):
    step: float
    label: str
    """The number as it is written in the model's name."""
    model: str


class Series(NamedTuple):
    name: str
    """The members' common name, with `*` in place of the number."""
    members: Sequence[Member]


def series(models: Iterable[str]) -> list[Series]:
    """Finds the series among names. A name that fits several joins the longest."""
    parts = {model: _NUMBER.split(model) for model in models}
    fitting: defaultdict[tuple[str, tuple[int, ...]], list[str]] = defaultdict(list)
    for model, members in parts.items():
        places = range(1, len(members), 2)
        for varying in {*((place,) for place in places), tuple(places)} - {()}:
            name = "".join("*" if place in varying else part for place, part in enumerate(members))
            fitting[name, varying].append(model)
    result, free = [], set(parts)
    # Several numbers may vary together, as in epoch1-step100, but only where no single one makes a series.
    for (name, varying), members in sorted(
        fitting.items(), key=lambda f: (len(f[0][1]), -len(f[1]), -f[0][1][0])
    ):
        numbers = {model: [parts[model][place] for place in varying] for model in members if model in free}
        if len(numbers) > 1:
            free -= set(numbers)
            ordered = sorted(numbers, key=lambda model: (list(map(_value, numbers[model])), model))
            result.append(
                Series(name, [_member(model, numbers[model], n) for n, model in enumerate(ordered, 1)])
            )
    return sorted(result, key=lambda one_series: (-len(one_series.members), one_series.name))


def renumbered(name: str, before: Member, after: Member) -> str:
    """Returns a name with one checkpoint's number replaced by another's, as from eval-100 to eval-200."""
    numbers = dict(zip(before.label.split("/"), after.label.split("/"), strict=True))
    return _NUMBER.sub(lambda number: numbers.get(number[0], number[0]), name)


def _member(model: str, numbers: Sequence[str], place: int) -> Member:
    return Member(_value(numbers[0]) if len(numbers) == 1 else place, "/".join(numbers), model)


def _value(number: str) -> float:
    return float(number[:-1]) * 1000 if number[-1] in "kK" else float(number)
