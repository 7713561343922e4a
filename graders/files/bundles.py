"""Defines bundles, which are folders that are read as one record.

A bundle is an Exercism exercise, Aider's result for one, or a problem of APPS.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from pathlib import PurePosixPath, PureWindowsPath

from graders.files.errors import BadFileError
from toolchains.tree import Tree

RESULTS, HISTORY = ".aider.results.json", ".aider.chat.history.md"
CONFIGURATION, INSTRUCTIONS = ".meta/config.json", ".docs/instructions.md"
QUESTION, TESTS, SOLUTIONS = "question.txt", "input_output.json", "solutions.json"
METADATA, STARTER_CODE = "metadata.json", "starter_code.py"


class BundleKind(Enum):
    EXERCISE = "an exercise"
    RESULT = "a result of Aider's"
    PROBLEM = "a problem of APPS"


FILES = {
    BundleKind.RESULT: (RESULTS, HISTORY),
    BundleKind.PROBLEM: (QUESTION, TESTS, SOLUTIONS, METADATA, STARTER_CODE),
}
"""The files that are read in each kind of bundle. In an exercise, all files are read."""


@dataclass(frozen=True)
class Bundle:
    path: PurePosixPath
    kind: BundleKind
    read: Callable[[], Tree]

    @property
    def files(self) -> Tree:
        """Returns the bundle's files.

        Those of an APPS problem are read anew each time, since all problems together are over a gigabyte.
        """
        return self.read() if self.kind is BundleKind.PROBLEM else self._kept_files

    @cached_property
    def _kept_files(self) -> Tree:
        return self.read()

    @property
    def track(self) -> PurePosixPath | None:
        return track_of(self.path)


def track_of(exercise: PurePosixPath) -> PurePosixPath | None:
    """Returns the `TRACK` of an exercise that lies in `TRACK/exercises/KIND/NAME`, as on Exercism."""
    return exercise.parents[2] if exercise.parent.parent.name == "exercises" else None


def kind_of(folder: PurePosixPath, is_file: Callable[[PurePosixPath], bool]) -> BundleKind | None:
    """Returns the kind of bundle that a folder is, judging by its files, or None.

    A result looks like an exercise too: Aider works in a copy of the exercise, and overwrites its stubs.
    """
    if is_file(folder / RESULTS):
        return BundleKind.RESULT
    is_numbered = folder.name.isdecimal()
    if (
        is_numbered
        and is_file(folder / QUESTION)
        and (is_file(folder / TESTS) or is_file(folder / SOLUTIONS))
    ):
        return BundleKind.PROBLEM
    if not (is_file(folder / CONFIGURATION) and is_file(folder / INSTRUCTIONS)):
        return None
    return BundleKind.RESULT if is_file(folder / HISTORY) else BundleKind.EXERCISE


def folder_marked_by(file: PurePosixPath) -> PurePosixPath | None:
    """Returns the folder that may be a bundle because of this file."""
    if file.name in (RESULTS, QUESTION):
        return file.parent
    return file.parents[1] if file.match(CONFIGURATION) else None


def is_read(path: PurePosixPath, kind: BundleKind) -> bool:
    """Says whether a file, by its path in a bundle, is one of the bundle's `files`."""
    return kind is BundleKind.EXERCISE or str(path) in FILES[kind]


def gathered(bundles: Sequence[Bundle], root: PurePosixPath) -> dict[PurePosixPath, list[Bundle]]:
    """Sorts the bundles below `root` into tracks, runs and splits, each under the path of its folder.

    No such path lies above `root`, so that a part of a track is never taken for all that is left of it.
    """
    results = [bundle for bundle in bundles if bundle.kind is BundleKind.RESULT]
    runs = _runs(results)
    by_root: defaultdict[PurePosixPath, list[Bundle]] = defaultdict(list)
    for bundle in bundles:
        if bundle.kind is BundleKind.RESULT:
            home = runs[bundle.path.parent]
        elif bundle.kind is BundleKind.EXERCISE and _run_around(bundle) in runs.values():
            continue  # a copy that the run has not reached
        else:
            home = bundle.track or bundle.path.parent
        by_root[home if home.is_relative_to(root) else root].append(bundle)
    return by_root


def _run_around(bundle: Bundle) -> PurePosixPath:
    return bundle.track.parent if bundle.track else bundle.path.parent


def _runs(results: Sequence[Bundle]) -> dict[PurePosixPath, PurePosixPath]:
    """Returns the folder of a run, for each folder that holds results.

    People sort a run's results into folders, so neighbours belong together if they were written to one place.
    """
    runs = {result.path.parent: _run_around(result) for result in results}
    neighbours: defaultdict[tuple[PurePosixPath, PurePosixPath], set[PurePosixPath]] = defaultdict(set)
    for result in results:
        if not result.track and (origin := _first_place(result)):
            neighbours[result.path.parent.parent, origin.parent].add(result.path.parent)
    for (parent, _), folders in neighbours.items():
        if len(folders) > 1:
            runs.update(dict.fromkeys(folders, parent))
    return runs


def _first_place(result: Bundle) -> PurePosixPath | None:
    try:
        return PurePosixPath(
            PureWindowsPath(json.loads(result.files[RESULTS].read_bytes())["testdir"]).as_posix()
        )
    except (BadFileError, LookupError, TypeError, ValueError, RecursionError):
        return None  # the reader says what is wrong with it
