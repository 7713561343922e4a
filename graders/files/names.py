"""Finds a model's name in a path, skipping the words that only say what a file or folder holds."""

import re
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path, PurePath

from graders.files.locations import Location

_DESCRIPTIVE = re.compile(
    r"(?:result|sample|completion|generation|gen|output|input|pred|prediction|response|answer|eval|log"
    r"|evaluation|detail|solution|dataset|model|run|program|export|rollout)s?"
    r"|all|generated|replies|reply|scored|raw|sanitized|calibrated|data|out|test|train|full|easy|medium|hard|cot"
    r"|plus|x|e|human|humaneval(?:plus|pack|x|synthesize|fix)?|mbpp(?:plus)?|multiple?"
    r"|cruxeval|bigcodebench|livecodebench|apps|taco|codecontests|lm|inspect|bigcode"
    r"|py|python|cpp|cs|go|java|js|javascript|ts|php|sh|rs|rust|"
)
NEAR = 3
"""How many folders above a file may give it a model's name."""
_SHARD = re.compile(r"(?<![a-z])(?:rank|shard|part)[-_]?\d+(?:-of-\d+)?")
_REPEAT = re.compile(r"(?i)(?:run|seed|rs|trial|try)[-_]?\d+")


def is_descriptive(name: str) -> bool:
    """Says whether a name only describes content, like `results` or `humaneval-js`, and names no model."""
    return all(map(_DESCRIPTIVE.fullmatch, re.split(r"[-_. ]+", _SHARD.sub("", name.lower()))))


def without_shard(name: str) -> str:
    """Removes a shard's suffix from a name, so that `wren_rank0` becomes `wren`."""
    return re.sub(rf"(?i)[-_.]{_SHARD.pattern}$", "", name)


def is_any_models(stem: str) -> bool:
    """Says whether a file's name tells nothing about the model, like a descriptive name or `seed1`."""
    return is_descriptive(re.sub(r"(?i)(?<![a-z])(?:seed|rs)[-_]?\d+", "", stem))


def is_part(name: str) -> bool:
    """Says whether a name is that of one of a model's several files, such as `results` or `val_seed2`."""
    return is_descriptive(name) or bool(_SHARD.search(name.lower()) or _REPEAT.search(name))


def model_of(location: Location, without: str = "") -> str:
    """Returns the name of the file, or of the nearest folder, that is not descriptive.

    `without` is a pattern for what a benchmark's own harness adds to a model's name.
    """
    names = (re.sub(without, "", name).strip("-_") for name in (location.stem, *_near_folders(location)))
    return first_telling(names) or location.stem


def first_telling(names: Iterable[str]) -> str:
    """Returns the first name that is not descriptive.

    A name such as `run1` gets the next name in front of it, as in `wren/run1`.
    """
    first, second, *_ = *(name for name in names if not is_descriptive(name)), "", ""
    return f"{second}/{first}" if second and _REPEAT.fullmatch(first) else first


def _near_folders(location: Location) -> list[str]:
    """Returns the three folders around a file, without general ones such as the home folder."""
    return _folders_below(location, [Path.home(), Path(tempfile.gettempdir())])[:NEAR]


def own_folders(location: Location) -> list[str]:
    """Returns the folders around a file that may name it, the nearest first.

    The folder that the user works in, and those above it, hold any model's files.
    """
    return _folders_below(location, [Path.home(), Path(tempfile.gettempdir()), *location.workplaces])


def _folders_below(location: Location, places: Iterable[PurePath]) -> list[str]:
    common = _with_parents(*places)
    pairs = zip(location.folders, location.path.parents, strict=False)
    return [name for name, path in pairs if str(path) not in common]


@cache
def _with_parents(*places: PurePath) -> frozenset[str]:
    return frozenset(str(ancestor) for place in places for ancestor in (place, *place.parents))
