"""The settings that decide a score: its dataset, prompt, sampling, limits and libraries."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, NamedTuple

LIMIT, WORDING, JUDGE = "max_tokens", "wording", "judge"

_OF_A_TEMPLATE = ("template", "prompt", "stop")


def encoded(settings: Mapping[str, Any]) -> str:
    """Returns settings as they are stored, which is the same text for equal settings. None is left out."""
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


def differing(one: Mapping[str, Any], other: Mapping[str, Any], *, in_one_group: bool = False) -> list[str]:
    """Names the settings in which two requests differ. A benchmark may have a prompt for each group."""
    excused: tuple[str, ...] = _OF_A_TEMPLATE if one.get("template") != other.get("template") else ()
    excused += () if in_one_group else (WORDING,)
    return [
        name for name in sorted({*one, *other}) if one.get(name) != other.get(name) and name not in excused
    ]


class Difference(NamedTuple):
    """A setting, with the values that each side of a comparison has."""

    setting: str
    a: list[Any]
    b: list[Any]

    @property
    def text(self) -> str:
        return f"{self.setting} {in_words(self.a)} → {in_words(self.b)}"


def in_words(values: Iterable[Any]) -> str:
    words = (
        each if isinstance(each, str) else "unset" if each is None else json.dumps(each) for each in values
    )
    return " and ".join(words)


@dataclass
class Fingerprint:
    """The settings behind some samples. The model is none of them, so that two models can have the same."""

    datasets: set[str] = field(default_factory=set)
    """A digest of the problems in each part of a dataset."""
    asked_with: set[str] = field(default_factory=set)
    """The encoded settings of the requests. They are empty for a reply whose file does not have them."""
    graded_with: set[str] = field(default_factory=set)
    """The encoded time limits and library sets of the verdicts."""

    @property
    def values(self) -> dict[str, list[Any]]:
        """The values of each setting that has been given. None stands for the default."""
        found = {"dataset": [digest(sorted(self.datasets))]} if self.datasets else {}
        if self.asked_with:
            found["replies"] = sorted({"generated" if each else "imported" for each in self.asked_with})
        return found | _by_name(self.asked_with - {""}) | _by_name(self.graded_with)

    @property
    def digest(self) -> str:
        return digest(self.values)

    @property
    def mixed(self) -> list[str]:
        """Describes what has several values, as after a merge: a setting of the requests, or the judge."""
        requests = map(decoded, self.asked_with - {""})
        names = {name for pair in combinations(requests, 2) for name in differing(*pair)}
        described = [f"{name} {in_words(self.values[name])}" for name in sorted(names)]
        judges = sorted({decoded(text).get(JUDGE, "") for text in self.graded_with} - {""})
        return [*described, f"{JUDGE} {in_words(judges)}"] if len(judges) > 1 else described

    def differences(self, other: "Fingerprint") -> list[Difference]:
        """Lists the settings that differ, as far as they are known for both."""
        a, b = self.values, other.values
        names = {"replies"}
        for own in ((self.asked_with - {""}, other.asked_with - {""}), (self.graded_with, other.graded_with)):
            if all(own):
                names.update(*map(_by_name, own))
        found = (Difference(name, a.get(name, [None]), b.get(name, [None])) for name in sorted(names))
        return [each for each in found if each.a != each.b]


def _by_name(texts: Iterable[str]) -> dict[str, list[Any]]:
    every = [decoded(text) for text in texts]
    names = sorted({name for settings in every for name in settings})
    distinct = {name: {json.dumps(settings.get(name)) for settings in every} for name in names}
    return {name: [json.loads(value) for value in sorted(values)] for name, values in distinct.items()}
