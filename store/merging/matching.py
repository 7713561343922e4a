"""Finding which of their files and samples we have already.

A file's *twin* is the same file in our database, perhaps in an older or a newer state. A model's name and
equal replies do not make a twin, since two nodes may well give the same reply.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from graders.model.problem import RIVAL_MARK
from store.merging.files import File, FileSample

_Key = Callable[[FileSample], Hashable]
_OF_A_RECORDING: Sequence[_Key] = (lambda row: (row.digest, row.birth),)
_OF_A_FILE: Sequence[_Key] = (
    lambda row: (row.content, row.group, row.language),
    lambda row: row.content,
    lambda row: (row.digest, row.key),
)
"""The ways to know a sample, from the strictest on."""


@dataclass
class Match:
    """One of their files, with what we have of it."""

    file: File
    twin: File | None = None
    known: dict[int, tuple[File, FileSample]] = field(default_factory=dict)
    """Our file and sample for each of its samples that we have, by their id."""

    @property
    def lacking(self) -> list[FileSample]:
        return [row for row in self.file.rows if row.id not in self.known]


def match(theirs: Sequence[File], ours: Sequence[File]) -> list[Match]:
    """Matches files one to one, and samples too."""
    matches, taken, used = {file: Match(file) for file in theirs}, set[File](), set[int]()
    index = _Index(ours)
    pairs = [(file, own) for file in theirs for own in index.namesakes(file) if _is_twin(file, own)]
    for file, own in sorted(pairs, key=lambda pair: _likeness(*pair), reverse=True):
        if not matches[file].twin and own not in taken:
            matches[file].twin = own
            taken.add(own)
            _match_rows(matches[file], own, used)
    # The files themselves go first, so that an export takes none of their samples.
    for each in sorted(matches.values(), key=lambda each: each.file.is_export):
        for own in index.holders(each.file, each.lacking):
            if _repeats(each.file, own):
                _match_rows(each, own, used)
            elif _may_judge(each.file, own):
                _match_judged(each, own, used)
    return list(matches.values())


class _Index:
    """Finds the few of our files that one of theirs may have to do with."""

    def __init__(self, files: Iterable[File]) -> None:
        self._by_stem: defaultdict[Hashable, list[File]] = defaultdict(list)
        self._by_label: defaultdict[Hashable, list[File]] = defaultdict(list)
        self._by_row: dict[Hashable, defaultdict[Hashable, set[File]]] = {}
        for file in files:
            for key in _stems(file):
                self._by_stem[key].append(file)
            for label in _labels(file):
                self._by_label[label].append(file)

    def namesakes(self, file: File) -> list[File]:
        return _in_order(own for key in _stems(file) for own in self._by_stem.get(key, ()))

    def holders(self, file: File, rows: Sequence[FileSample]) -> list[File]:
        """Lists the files of its model, or of its origins, that have any of these replies or their ids."""
        found, wanted = set[File](), {key for row in rows for key in (row.digest, row.place)}
        for label in _labels(file) if rows else ():
            if label not in self._by_row:
                self._by_row[label] = defaultdict(set)
                for own in self._by_label.get(label, ()):
                    for row in own.rows:
                        self._by_row[label][row.digest].add(own)
                        self._by_row[label][row.place].add(own)
            found.update(own for key in wanted for own in self._by_row[label].get(key, ()))
        return _in_order(found)


def _in_order(files: Iterable[File]) -> list[File]:
    return sorted(set(files), key=lambda file: file.source.id)


def _stems(file: File) -> Iterator[Hashable]:
    yield file.source.uid
    yield from ((file.stem, name) for name in file.names)


def _labels(file: File) -> Iterator[Hashable]:
    yield from filter(None, (file.source.uid, *file.source.origins))
    yield from ((file.source.benchmark, name) for name in file.names)


def _is_twin(theirs: File, ours: File) -> bool:
    if theirs.source.uid == ours.source.uid:
        is_astray = not any(row.problem_id for row in theirs.rows)
        if (theirs.source.benchmark != ours.source.benchmark and not is_astray) or _conflict(theirs, ours):
            return False
        # Copies in two places that have both changed since are two files.
        is_same_place = theirs.source.first_path == ours.source.first_path
        return is_same_place or theirs.is_within(ours) or ours.is_within(theirs)
    return theirs.timestamp == ours.timestamp and _is_comparable(theirs, ours) and _overlap(theirs, ours)


def _repeats(theirs: File, ours: File) -> bool:
    """Whether the replies that two files have in common are the same samples, though they are no twins."""
    if not _is_comparable(theirs, ours):
        return False
    if theirs.is_export or ours.is_export:
        their_uids, our_uids = ({file.source.uid, *file.source.origins} for file in (theirs, ours))
        if (their_uids & our_uids) - {""}:
            return True
        return not (theirs.is_export and ours.is_export) and _is_nested(theirs, ours)
    return theirs.stem == ours.stem and (is_other_version(theirs, ours) or _overlap(theirs, ours))


def _may_judge(theirs: File, ours: File) -> bool:
    """Whether one file may hold a harness's results for the replies of the other."""
    is_exported = theirs.is_export or ours.is_export
    return (theirs.has_verdicts or ours.has_verdicts) and not is_exported and _is_comparable(theirs, ours)


def is_other_version(one: File, other: File) -> bool:
    """Whether two files of a model differ only in their timestamps."""
    return (
        one.stem == other.stem
        and bool(one.timestamp and other.timestamp)
        and one.timestamp != other.timestamp
    )


def _overlap(theirs: File, ours: File) -> bool:
    """Whether two files share samples. Replies that no file holds are known by their first grading.

    Files of one name in different folders do only if they are copies, since a model may repeat itself.
    """
    if not theirs.is_on_disk:
        there, here = ({(row.digest, row.birth) for row in file.rows if row.birth} for file in (theirs, ours))
        if there and here:
            return not there.isdisjoint(here)
    folders = {PurePosixPath(file.source.first_path).parent for file in (theirs, ours)}
    return (len(folders) == 1 or theirs.source.digest == ours.source.digest) and _is_nested(theirs, ours)


def _is_nested(one: File, other: File) -> bool:
    return bool((one.live and one.is_within(other)) or (other.live and other.is_within(one)))


def _is_comparable(theirs: File, ours: File) -> bool:
    """Whether two files have one benchmark and variant. A rival dataset's variant may differ in its name."""
    if theirs.source.benchmark != ours.source.benchmark:
        return False
    is_alike = theirs.source.variant == ours.source.variant or any(
        RIVAL_MARK in row.dataset for file in (theirs, ours) for row in file.live[:1]
    )
    return is_alike and not _conflict(theirs, ours)


def _conflict(theirs: File, ours: File) -> bool:
    """Whether two files are in other languages, or answer two datasets with the same ids and other tests."""
    their_languages, our_languages = ({row.language for row in file.rows} - {""} for file in (theirs, ours))
    if their_languages and our_languages and their_languages.isdisjoint(our_languages):
        return True
    tested = {(row.content, row.language): row for row in ours.live if row.tests}
    return any(
        own.tests != row.tests and own.tests_uid != row.tests_uid
        for row in theirs.live
        if row.tests and (own := tested.get((row.content, row.language)))
    )


def _likeness(theirs: File, ours: File) -> tuple[bool, ...]:
    """Ranks the possible twins, since a database may hold two files that are alike."""
    one, other = theirs.source, ours.source
    return (
        one.benchmark == other.benchmark,
        one.first_path == other.first_path,
        one.uid == other.uid,
        one.variant == other.variant,
        one.model == other.model,
        one.first_name == other.first_name,
        len(theirs.live) == len(ours.live),
    )


def _match_rows(match: Match, ours: File, used: set[int]) -> None:
    for key in _OF_A_RECORDING if match.file.is_recording and ours.is_recording else _OF_A_FILE:
        waiting: defaultdict[Hashable, list[FileSample]] = defaultdict(list)
        lacking = match.lacking
        for row in reversed(ours.rows) if lacking else ():
            if row.id not in used:
                waiting[key(row)].append(row)
        for row in lacking:
            if rows := waiting.get(key(row)):
                match.known[row.id] = ours, rows[-1]
                used.add(rows.pop().id)


def _match_judged(match: Match, ours: File, used: set[int]) -> None:
    """Matches a harness's results with the replies that it judged, if one file has all of the other's.

    A harness may have put the prompt before each reply.
    """
    their_texts, our_texts = match.file.texts(), ours.texts()
    waiting: defaultdict[Hashable, list[FileSample]] = defaultdict(list)
    for own in ours.live:
        if own.id not in used:
            waiting[own.place].append(own)
    found = {}
    for row in match.lacking:
        text, candidates = their_texts[row.id], waiting[row.place]
        equal = [own for own in candidates if our_texts[own.id] == text]
        fitting = equal or [own for own in candidates if _is_ending(text, our_texts[own.id])]
        if fitting and not row.superseded:
            candidates.remove(fitting[0])
            found[row.id] = ours, fitting[0]
    if len(found) == min(len(match.file.live), len(ours.live)) and any(map(their_texts.get, found)):
        match.known |= found
        used.update(own.id for _, own in found.values())


def _is_ending(one: str, other: str) -> bool:
    return one.endswith(other) or other.endswith(one)
