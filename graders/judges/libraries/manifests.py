"""The version and the features of a library that a reply asks for, in a manifest or in its prose."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_NUMBER = r"(\d{1,9}(?:\.\d{1,9}){0,3})"
_DOTTED = r"(\d{1,9}(?:\.\d{1,9}){1,3}|20\d{6})"
_AFTER_NAME = (
    rf"""["']? ?[=:] ?(?:\{{[^}}\n]{{0,200}}?version ?= ?)?["'](>=)?[\^~= ]{{0,2}}{_NUMBER}""",  # Cargo, npm
    rf"""\]\s{{1,9}}version ?= ?"(>=)?[\^~= ]{{0,2}}{_NUMBER}""",  # Cargo's tables
    r"@\^?()(\d{1,9})(?![\w.])",  # npm install
    rf"</artifactId>\s{{0,99}}<version>(){_NUMBER}",  # Maven
    rf"(?:\[[\w,]{{1,99}}\])?(?:(>=)|[=~]=|[:/]|@\^?v?|(?:/v\d)? v?| version ){_DOTTED}",  # all others
)


class RequestedVersion(NamedTuple):
    version: str
    or_newer: bool


def versions_asked(text: str, names: Iterable[str]) -> Iterator[RequestedVersion]:
    for name in set(names):
        for after in _AFTER_NAME:
            for match in re.finditer(rf"(?i)(?<![\w-]){re.escape(name)}{after}", text):
                yield RequestedVersion(match[2], bool(match[1]))


def features_asked(text: str, crate: str) -> set[str]:
    """Returns the features of a crate that a Cargo.toml in the text turns on."""
    lists = re.findall(
        rf"(?<![\w-]){re.escape(crate)} ?= ?\{{[^}}]{{0,200}}?\bfeatures ?= ?\[([^\]]{{0,999}})", text
    )
    return {feature for listed in lists for feature in re.findall(r'"([\w-]+)"', listed)}
