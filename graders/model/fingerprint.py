"""The settings that decide a score: its dataset, prompt, sampling, limits and libraries."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

LIMIT, WORDING, JUDGE = "max_tokens", "wording", "judge"

_SET_BY_TEMPLATE = ("template", "prompt", "stop")


def encoded(settings: Mapping[str, Any]) -> str:
    """Returns settings as they are stored, as the same text for equal settings.

    Values of None are left out.
    """
    given = {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in settings.items()
        if value is not None
    }
    return json.dumps(given, sort_keys=True) if given else ""


def decoded(text: str) -> dict[str, Any]:
    return dict(json.loads(text or "{}"))


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def differing(
    first: Mapping[str, Any], second: Mapping[str, Any], *, in_one_group: bool = False
) -> list[str]:
    """Returns the names of the settings in which two requests differ.

    The wording counts only `in_one_group`, since a benchmark may have a prompt for each group.
    """
    excused: tuple[str, ...] = _SET_BY_TEMPLATE if first.get("template") != second.get("template") else ()
    excused += () if in_one_group else (WORDING,)
    return [
        name
        for name in sorted({*first, *second})
        if first.get(name) != second.get(name) and name not in excused
    ]


class SettingDifference(NamedTuple):
    """A setting, with the values that each side of a comparison has."""

    setting: str
    a: list[Any]
    b: list[Any]

    @property
    def text(self) -> str:
        return f"{self.setting} {in_words(self.a)} → {in_words(self.b)}"


def in_words(values: Iterable[Any]) -> str:
    words = (
        value if isinstance(value, str) else "unset" if value is None else json.dumps(value)
        for value in values
    )
    return " and ".join(words)


@dataclass
class Fingerprint:
    """The settings behind some samples.

    The model is not one of them, so two models can share a fingerprint.
    """

    datasets: set[str] = field(default_factory=set)
    """A digest of the problems in each part of a dataset."""
    asked_with: set[str] = field(default_factory=set)
    """The encoded settings of the requests. A reply whose file does not have them adds an empty text."""
    graded_with: set[str] = field(default_factory=set)
    """The encoded time limits and library sets of the verdicts."""

    @property
    def values(self) -> dict[str, list[Any]]:
        """Returns the values of each setting that has been given. None stands for the default."""
        by_setting = {"dataset": [digest(sorted(self.datasets))]} if self.datasets else {}
        if self.asked_with:
            by_setting["replies"] = sorted(
                {"generated" if settings else "imported" for settings in self.asked_with}
            )
        return by_setting | _by_name(self.asked_with - {""}) | _by_name(self.graded_with)

    @property
    def digest(self) -> str:
        return digest(self.values)

    @property
    def mixed(self) -> list[str]:
        """Describes each request setting, and the judge, that has several values, as after a merge."""
        requests = map(decoded, self.asked_with - {""})
        names = {name for pair in combinations(requests, 2) for name in differing(*pair)}
        described = [f"{name} {in_words(self.values[name])}" for name in sorted(names)]
        judges = sorted({decoded(text).get(JUDGE, "") for text in self.graded_with} - {""})
        return [*described, f"{JUDGE} {in_words(judges)}"] if len(judges) > 1 else described

    def differences(self, other: "Fingerprint") -> list[SettingDifference]:
        """Lists the settings that differ, as far as they are known for both."""
        a, b = self.values, other.values
        names = {"replies"}
        for both_sides in (
            (self.asked_with - {""}, other.asked_with - {""}),
            (self.graded_with, other.graded_with),
        ):
            if all(both_sides):
                names.update(*map(_by_name, both_sides))
        compared = (
            SettingDifference(name, a.get(name, [None]), b.get(name, [None])) for name in sorted(names)
        )
        return [difference for difference in compared if difference.a != difference.b]


def _by_name(texts: Iterable[str]) -> dict[str, list[Any]]:
    every = [decoded(text) for text in texts]
    names = sorted({name for settings in every for name in settings})
    distinct = {name: {json.dumps(settings.get(name)) for settings in every} for name in names}
    return {name: [json.loads(value) for value in sorted(values)] for name, values in distinct.items()}
