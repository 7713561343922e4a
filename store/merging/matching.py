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
"""The keys by which their samples are matched with ours, from the strictest to the loosest."""


@dataclass
class Match:
    """One of their files, with the file and the samples of ours that match it."""

    file: File
    twin: File | None = None
    known: dict[int, tuple[File, FileSample]] = field(default_factory=dict)
    """Maps their id of each sample that we also have to our file and our sample."""

    @property
    def lacking(self) -> list[FileSample]:
        return [row for row in self.file.rows if row.id not in self.known]


def match(theirs: Sequence[File], ours: Sequence[File]) -> list[Match]:
    """Pairs each of their files with at most one of ours, and each of their samples with at most one of
    ours.
    """
    matches, taken, used = {file: Match(file) for file in theirs}, set[File](), set[int]()
    index = _Index(ours)
    pairs = [
        (file, our_file) for file in theirs for our_file in index.namesakes(file) if _is_twin(file, our_file)
    ]
    for file, our_file in sorted(pairs, key=lambda pair: _likeness(*pair), reverse=True):
        if not matches[file].twin and our_file not in taken:
            matches[file].twin = our_file
            taken.add(our_file)
            _match_rows(matches[file], our_file, used)
    # Original files are matched before exports, so that an export does not take their samples.
    for file_match in sorted(matches.values(), key=lambda file_match: file_match.file.is_export):
        for our_file in index.holders(file_match.file, file_match.lacking):
            if _repeats(file_match.file, our_file):
                _match_rows(file_match, our_file, used)
            elif _may_judge(file_match.file, our_file):
                _match_judged(file_match, our_file, used)
    return list(matches.values())


class _Index:
    """An index of our files, which finds the few that could match one of theirs."""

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
        return _in_order(namesake for key in _stems(file) for namesake in self._by_stem.get(key, ()))

    def holders(self, file: File, rows: Sequence[FileSample]) -> list[File]:
        """Lists our files that share a model or an origin with their file, and have any of these replies or
        ids.
        """
        holders, wanted = set[File](), {key for row in rows for key in (row.digest, row.place)}
        for label in _labels(file) if rows else ():
            if label not in self._by_row:
                self._by_row[label] = defaultdict(set)
                for our_file in self._by_label.get(label, ()):
                    for row in our_file.rows:
                        self._by_row[label][row.digest].add(our_file)
                        self._by_row[label][row.place].add(our_file)
            holders.update(our_file for key in wanted for our_file in self._by_row[label].get(key, ()))
        return _in_order(holders)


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
    """Whether the replies that two different files share are the same samples, as when one is an export of
    the other.
    """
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


def is_other_version(first: File, second: File) -> bool:
    """Whether two files of a model differ only in their timestamps."""
    return (
        first.stem == second.stem
        and bool(first.timestamp and second.timestamp)
        and first.timestamp != second.timestamp
    )


def _overlap(theirs: File, ours: File) -> bool:
    """Whether two files share samples. Generated and recorded replies are compared by their first attempt.

    Two files with one name in different folders share samples only if they are exact copies, since a model
    may give the same reply twice.
    """
    if not theirs.is_on_disk:
        there, here = ({(row.digest, row.birth) for row in file.rows if row.birth} for file in (theirs, ours))
        if there and here:
            return not there.isdisjoint(here)
    folders = {PurePosixPath(file.source.first_path).parent for file in (theirs, ours)}
    return (len(folders) == 1 or theirs.source.digest == ours.source.digest) and _is_nested(theirs, ours)


def _is_nested(first: File, second: File) -> bool:
    return bool((first.live and first.is_within(second)) or (second.live and second.is_within(first)))


def _is_comparable(theirs: File, ours: File) -> bool:
    """Whether two files have the same benchmark and variant.

    The variant's name may differ if it names another version of the dataset.
    """
    if theirs.source.benchmark != ours.source.benchmark:
        return False
    is_alike = theirs.source.variant == ours.source.variant or any(
        RIVAL_MARK in row.dataset for file in (theirs, ours) for row in file.live[:1]
    )
    return is_alike and not _conflict(theirs, ours)


def _conflict(theirs: File, ours: File) -> bool:
    """Whether two files are in different languages, or answer datasets that have the same ids but different
    tests.
    """
    their_languages, our_languages = ({row.language for row in file.rows} - {""} for file in (theirs, ours))
    if their_languages and our_languages and their_languages.isdisjoint(our_languages):
        return True
    tested = {(row.content, row.language): row for row in ours.live if row.tests}
    return any(
        our_row.tests != row.tests and our_row.tests_uid != row.tests_uid
        for row in theirs.live
        if row.tests and (our_row := tested.get((row.content, row.language)))
    )


def _likeness(theirs: File, ours: File) -> tuple[bool, ...]:
    """Returns a key that ranks the candidates for a file's twin, since a database may hold two similar
    files.
    """
    their_source, our_source = theirs.source, ours.source
    return (
        their_source.benchmark == our_source.benchmark,
        their_source.first_path == our_source.first_path,
        their_source.uid == our_source.uid,
        their_source.variant == our_source.variant,
        their_source.model == our_source.model,
        their_source.first_name == our_source.first_name,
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
    for our_row in ours.live:
        if our_row.id not in used:
            waiting[our_row.place].append(our_row)
    matched = {}
    for row in match.lacking:
        text, candidates = their_texts[row.id], waiting[row.place]
        equal = [our_row for our_row in candidates if our_texts[our_row.id] == text]
        fitting = equal or [our_row for our_row in candidates if _is_ending(text, our_texts[our_row.id])]
        if fitting and not row.superseded:
            candidates.remove(fitting[0])
            matched[row.id] = ours, fitting[0]
    if len(matched) == min(len(match.file.live), len(ours.live)) and any(map(their_texts.get, matched)):
        match.known |= matched
        used.update(our_row.id for _, our_row in matched.values())


def _is_ending(first: str, second: str) -> bool:
    return first.endswith(second) or second.endswith(first)
