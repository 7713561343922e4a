"""Works out from a file's path which checkpoint of a training run it belongs to."""

import re
from collections.abc import Sequence

from graders.files.locations import Location
from graders.files.names import own_folders, without_shard

_CHECKPOINT = re.compile(r"(?i)(?<![a-z])(?:step|checkpoint|ckpt|epoch|iter(?:ation)?)[-_=]?(\d+)")


def is_checkpoint(name: str) -> bool:
    return _CHECKPOINT.search(name) is not None


def name_of(location: Location) -> str:
    """Returns the name of the file or the nearest folder that is named for a checkpoint, if there is one."""
    return next(filter(is_checkpoint, _names(location)), "")


def is_named_for(model: str, checkpoint: str) -> bool:
    """Says whether a model's name has a step in it already, as `policy-200` has that of `step-200`."""
    steps = {number.lstrip("0") for number in _CHECKPOINT.findall(checkpoint)}
    has_step = any(number.lstrip("0") in steps for number in re.findall(r"\d++(?![bB])", model))
    return has_step or is_checkpoint(model)


def group_of(location: Location) -> str:
    """Returns a table's group: its name, after any folders between it and its checkpoint's."""
    names = _names(location)
    place = next((place for place, name in enumerate(names) if is_checkpoint(name)), 0)
    return (
        without_shard(location.stem)
        if is_checkpoint(location.stem)
        else "/".join(reversed(names[: max(1, place)]))
    )


def _names(location: Location) -> Sequence[str]:
    return [location.stem, *own_folders(location)]
