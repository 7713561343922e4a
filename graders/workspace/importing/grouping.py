"""Chooses the group of a table whose rows name none, so that only its file's name is left to go by."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from graders.benchmarks.reader_types import Remark
from graders.files import checkpoints, names
from graders.files.locations import Location
from graders.model.reply import Reply
from graders.workspace import table_problems
from store import replies, sources
from store.database import Session
from store.sources import ImportedFile


def of_replies(
    session: Session, source: ImportedFile, location: Location, records: Iterable[Reply]
) -> tuple[str, list[str]]:
    """Returns a table's group, and any notes for the user.

    It is the group that the file had before, or else one that has its problems, or else a new one.
    """
    name = checkpoints.group_of(location)
    if earlier := replies.own_group(session, source):
        return earlier, []
    if not (taken := replies.groups(session, source)):
        return name, []
    holders = sources.with_group(session, source, name) if name in taken else []
    if holders and not any(_is_namesake(holder, location) for holder in holders):
        return name, []
    if not checkpoints.is_checkpoint(name) and (
        shared := table_problems.group_answering(session, source.model, source.variant, records)
    ):
        note = f"it has further samples of {source.model}'s problems in {shared}. --group keeps them apart"
        return shared, [Remark(note) if names.is_part(location.stem) else note]
    return apart(location, name, taken), []


def _is_namesake(source: ImportedFile, location: Location) -> bool:
    """Says whether a source is a table in another folder, and no export or recording."""
    return (
        bool(source.digest)
        and not source.origins
        and PurePosixPath(source.path).parent != location.path.parent
    )


def apart(location: Location, name: str, taken: Iterable[str]) -> str:
    """Makes a name differ from those that are taken, by putting as few folders as possible before it."""
    taken = set(taken)
    for folder in location.folders:
        if name not in taken:
            break
        name = f"{folder}/{name}"
    return name
