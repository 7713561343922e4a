"""Reads a row's project from the table's columns and the user's options."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from graders.benchmarks.reader_types import ImportOptions
from graders.files import trees
from graders.files.entries import Entry
from graders.files.errors import BadFileError
from graders.files.spool import Spool
from graders.judges import projects
from graders.model.suite import Project
from toolchains.tree import NO_FILES, Tree

_NAMED_TESTS = ("must_pass", "fail_to_pass", "pass_to_pass")
COLUMNS = ("files", "test_files", *_NAMED_TESTS)


class ProjectColumns:
    def __init__(
        self, free: Mapping[str, str], options: ImportOptions, spool: Spool, folder: Path | None
    ) -> None:
        """Picks out the columns of a project.

        `free` has the unused columns by their plain names. A cell may name a folder below `folder`.
        """
        self._columns = {plain: free[plain] for plain in COLUMNS if plain in free}
        self._options, self._spool, self._folder = options, spool, folder
        self._read = cache(lambda path: trees.read_tree(path, spool))
        self.used: dict[str, None] = {}
        """The columns from which something has been read so far."""

    def project(self, entry: Entry, *, has_other_tests: bool) -> Project | None:
        try:
            files = self._tree(entry, "files", self._options.files, NO_FILES)
            tests = self._tree(entry, "test_files", self._options.test_files, files)
            if not (files or tests):
                return None
            if files and not (tests or has_other_tests):
                files, tests = _with_own_tests(files)
            _refuse_clashes(files, tests)
        except BadFileError as error:
            raise entry.error(str(error)) from error
        names = [name for plain in _NAMED_TESTS for name in entry.lines(self._columns.get(plain, ""))]
        self.used |= {self._columns[plain]: None for plain in _NAMED_TESTS if plain in self._columns}
        if has_other_tests and (tests or names):
            raise entry.error("its tests are of several kinds. Choose one column with --tests-column")
        return Project(files, tests, tuple(dict.fromkeys(names)), virtualenv=self._options.virtualenv)

    def _tree(self, entry: Entry, plain: str, given: Path | None, among: Tree) -> Tree:
        """Returns the files in a column or, if the row has none, in the folder that the user has given."""
        name = self._columns.get(plain, "")
        cell: Any = entry.data(name) if name else None
        if cell in (None, "", [], {}) or cell != cell:  # the last is pandas' NaN
            return self._read(given) if given else NO_FILES
        if (texts := trees.texts_in(cell)) is not None:
            tree = trees.tree_of(texts, self._spool)
        elif isinstance(cell, list) and among and all(str(path) in among for path in cell):
            tree = Tree({path: among[path] for path in cell})
        elif isinstance(cell, str) and (folder := self._folder_named(cell)):
            tree = self._read(folder)
        elif self._columns.keys() == {"files"} and not given:
            return NO_FILES  # many tables have a column of that name which means something else
        else:
            place = ", or name a folder below the table's own" if self._folder else ""
            raise BadFileError(f"'{name}' must map each file's path to its text{place}")
        self.used[name] = None
        return tree

    def _folder_named(self, cell: str) -> Path | None:
        """Returns the folder that a cell names, if it names one.

        A table may come from anywhere, so it cannot reach a folder outside its own.
        """
        if self._folder is None or len(cell) > 1000 or "\0" in cell:
            return None
        try:
            root, named = self._folder.resolve(), (self._folder / cell.strip()).resolve()
            return named if root in named.parents and named.is_dir() else None
        except (OSError, RuntimeError):
            return None


@lru_cache(maxsize=8)
def _refuse_clashes(files: Tree, tests: Tree) -> None:
    trees.refuse_clashes({*files, *tests})


@lru_cache(maxsize=8)
def _with_own_tests(files: Tree) -> tuple[Tree, Tree]:
    """Splits a project's files into those that have the usual names of tests, and the others."""
    tests = projects.usual_test_files(files)
    if not tests:
        return files, NO_FILES
    other_files = {path: file for path, file in files.items() if path not in tests}
    return Tree(other_files), Tree({path: files[path] for path in tests})
