"""Tells replies that repeat another file's samples from replies that are further samples.

Equal replies are no sign of a repeat, since a model often gives the same one twice. A file repeats another
only if one is an export, holds a harness's verdicts or is the other in a second format.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.files.locations import Location, stem_of
from graders.model.reply import Reply
from graders.model.text import counted
from graders.workspace.pairing import Place
from store import replies, sources
from store.database import Session
from store.replies import Stored
from store.sources import ImportedFile

_Row = tuple[str, str, str, str]
"""A group, a language, an id and a reply's digest."""


def path_of(
    session: Session, location: Location, digest: str, import_paths: Collection[str], **columns: str
) -> str:
    """Returns the path to store a file under. It is an earlier file's path if the two are the same file.

    That is so for a link, and for an archive's file that has been unpacked. A file that has moved takes its
    samples along. `import_paths` are the paths of this import, and `columns` those that the two must share.
    """
    path = str(location.path)
    if sources.has_path(session, path):
        return path
    for source in sources.matching(session, digest=digest, **columns):
        is_here, is_there = os.path.exists(path), os.path.exists(source.path)  # noqa: PTH110 - never raises
        if is_here and is_there:
            if os.path.samefile(path, source.path):  # noqa: PTH121
                return source.path
        elif PurePosixPath(source.path).name == location.path.name:
            if is_there or (is_here and source.path in import_paths):
                return source.path
            if source.path not in import_paths:
                sources.move(session, source.path, path)
                break
    return path


def neighbours(
    session: Session, source: ImportedFile, keys: Mapping[Place, Collection[str]]
) -> list[ImportedFile]:
    """Finds the model's other files that have any of these ids."""
    source_ids = {
        n
        for place, place_keys in keys.items()
        for n in replies.sources_with(session, source, place, place_keys)
    }
    return list(filter(None, (sources.get(session, number) for number in sorted(source_ids))))


def repeated(
    session: Session,
    source: ImportedFile,
    records: Iterable[Reply],
    other_files: Sequence[ImportedFile],
    *,
    has_verdicts: bool,
) -> dict[int, int]:
    """Returns the other files' samples that these replies repeat, by the reply's place among them.

    Samples that an export has brought become those of the file itself.
    """
    originals: dict[int, int] = {}
    rows: dict[_Row, list[int]] | None = None
    for other_file in other_files:
        is_export = bool(source.origins or other_file.origins)
        if not is_export and (has_verdicts or replies.has_published(session, other_file)):
            originals = _judged(session, other_file, records, originals.keys()) | originals
        elif is_export or _stem(other_file.path) == _stem(source.path):
            rows = rows or _places(records)
            originals |= _copied(session, source, other_file, rows, originals.keys())
    return originals


def _places(records: Iterable[Reply]) -> dict[_Row, list[int]]:
    places: defaultdict[_Row, list[int]] = defaultdict(list)
    for place, record in enumerate(records):
        places[record.group, record.fixed_language, record.key, replies.digest(record)].append(place)
    return dict(places)


def _copied(
    session: Session,
    source: ImportedFile,
    other_file: ImportedFile,
    rows: Mapping[_Row, list[int]],
    taken: Set[int],
) -> dict[int, int]:
    """Matches identical replies, if an export names the other file or one file has all of the other's."""
    is_traced = not {source.uid, *source.origins}.isdisjoint({other_file.uid, *other_file.origins})
    is_traced &= bool(source.origins or other_file.origins)
    their_rows = [row for row in replies.stored(session, other_file.id) if is_traced or not row.superseded]
    shared = _shared(their_rows, {row: len(places) for row, places in rows.items()})
    is_contained = len(shared) in (sum(map(len, rows.values())), len(their_rows))
    if not (is_traced or (is_contained and not _is_foreign(source, other_file))):
        return {}
    if other_file.origins and not source.origins:
        replies.hand_over(session, [row.id for row in shared], source)
        return {}
    free = {row: [place for place in places if place not in taken] for row, places in rows.items()}
    # They are taken from the end, since the file's own samples match from the start.
    return {free[_row(row)].pop(): row.id for row in shared if free[_row(row)]}


def _judged(
    session: Session, other_file: ImportedFile, records: Iterable[Reply], taken: Set[int]
) -> dict[int, int]:
    """Matches a harness's results with the replies that it judged, if one file has all of the other's.

    A harness may have put the prompt before each reply.
    """
    texts: defaultdict[tuple[str, str, str], list[tuple[int, str]]] = defaultdict(list)
    for place, record in enumerate(records):
        texts[record.group, record.fixed_language, record.key].append((place, record.text.strip()))
    spare = replies.count(session, other_file) - sum(map(len, texts.values()))
    originals, misses, has_text = {}, 0, False
    for row, reply in chain.from_iterable(replies.live(session, other_file)):
        candidates, judged_text = texts[row.group, row.fixed_language, row.key], reply.text.strip()
        equal = (candidate for candidate in candidates if candidate[1] == judged_text)
        extended = (
            candidate
            for candidate in candidates
            if candidate[1].endswith(judged_text) or judged_text.endswith(candidate[1])
        )
        if match := next(chain(equal, extended), None):
            candidates.remove(match)
            originals[match[0]] = row.id
            has_text |= match[1] == judged_text or bool(match[1] and judged_text)
        elif (misses := misses + 1) > max(0, spare):
            return {}
    return {place: number for place, number in originals.items() if place not in taken} if has_text else {}


def _is_foreign(source: ImportedFile, other_file: ImportedFile) -> bool:
    """Says whether an export is known to come from different files than another export or a recording."""
    return any(source.origins) and (any(other_file.origins) or not other_file.digest)


def _shared(their_rows: Iterable[Stored], sizes: Mapping[_Row, int]) -> list[Stored]:
    left, shared = dict(sizes), []
    for row in their_rows:
        if left.get(_row(row)):
            left[_row(row)] -= 1
            shared.append(row)
    return shared


def _row(row: Stored) -> _Row:
    return row.group, row.fixed_language, row.key, row.digest


def _stem(path: str) -> tuple[PurePosixPath, str]:
    return PurePosixPath(path).parent, stem_of(PurePosixPath(path))


class FileVersions(NamedTuple):
    """How a file relates to the files whose names differ from its own only in their timestamps."""

    newer_keys: set[str]
    """The ids whose replies a newer file has."""
    notes: list[str]


def replace_older(
    session: Session,
    source: ImportedFile,
    records: Iterable[Reply],
    other_files: Sequence[ImportedFile],
    timestamp: str,
) -> FileVersions:
    """Supersedes the replies to a file's ids in its older versions. An unchanged reply keeps its sample."""
    before, _, after = source.path.rpartition(timestamp)
    pattern = re.compile(re.escape(before) + r"[\d_]+" + re.escape(after))
    versions = [other_file for other_file in other_files if pattern.fullmatch(other_file.path)]
    present = {(record.key, replies.digest(record)) for record in records} if versions else set()
    keys, result = {key for key, _ in present}, FileVersions(set(), [])
    for other_file in versions:
        their_rows = [
            row for row in replies.stored(session, other_file.id) if row.key in keys and not row.superseded
        ]
        if other_file.path > source.path:
            result.newer_keys.update(row.key for row in their_rows)
            result.notes.append(
                f"{counted(len(their_rows), 'reply', 'replies')} left out, because {other_file.path} is newer"
            )
        else:
            replies.hand_over(
                session, [row.id for row in their_rows if (row.key, row.digest) in present], source
            )
            replies.supersede(session, [row.id for row in their_rows if (row.key, row.digest) not in present])
            result.notes.append(f"it replaces the replies of the older {other_file.path} that have its ids")
    return result
