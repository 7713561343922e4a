"""The source files of a solution, and which of them need which."""

import re
from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from pathlib import PurePosixPath

from graders.languages import names
from graders.languages.profiles import parse, structure_of
from graders.model.suite import Changes, Project
from graders.replies.blocks import Block
from graders.replies.file_names import language_of_file
from graders.replies.joining import ENTRY_POINTS
from graders.replies.pieces import Piece
from graders.syntax.budget import charge
from graders.syntax.source import Source
from toolchains.job import is_safe_name
from toolchains.language import Language

_IMPORTING = re.compile(
    r"\b(?:import|require\w{0,9}|include\w{0,9}|source|use|using|mod|load|dofile)\b|^\s*+\. |\bfrom [\"']"
)
_WORD = re.compile(r"\w[\w-]*+")
_QUOTED = re.compile(r""""[^"]*+"|'[^']*+'""")
_SECONDS_A_FILE = 3e-6
"""An estimate of what it costs to compare one file with another that may need it.

With thousands of files, this uses up the time budget.
"""
_MOST_FILES_READ = 30
"""In a project with more source files than this, only those that the reply names or changes are read."""


class SolutionFiles:
    """A project after a reply's changes. A reply in several files is such changes to an empty project."""

    def __init__(self, language: Language, project: Project, changes: Changes) -> None:
        self.language, self.project, self.changes = language, project, changes
        self._pieces: dict[str, Piece] = {}

    @cached_property
    def written(self) -> Mapping[str, str]:
        return {path: text for path, text in self.changes.items() if text is not None}

    @cached_property
    def changed(self) -> list[str]:
        """Returns the source files that the reply has written."""
        return list(filter(self._is_source, self.written))

    @cached_property
    def paths(self) -> list[str]:
        """Returns all source files except the tests, the changed ones first."""
        kept = (
            path
            for path in self.project.files
            if path not in self.changes and path not in self.project.test_files
        )
        return [*self.changed, *filter(self._is_source, kept)]

    @cached_property
    def likely(self) -> list[str]:
        """Returns the files among which to look for the program."""
        if len(self.paths) <= _MOST_FILES_READ:
            return self.paths
        usual = (
            path
            for path in self.paths
            if path in self.project.shown or PurePosixPath(path).stem in ENTRY_POINTS
        )
        return list(dict.fromkeys([*self.changed[:_MOST_FILES_READ], *usual]))[: 2 * _MOST_FILES_READ]

    @cached_property
    def test_paths(self) -> list[str]:
        """Returns the source files among the project's test files."""
        return list(filter(self._is_source, self.project.test_files))

    @cached_property
    def test_scripts(self) -> list[str]:
        """Returns the test files that are run, which are those that no other test file needs."""
        paths = self.test_paths
        helpers = {
            helper
            for path in paths[:_MOST_FILES_READ]
            for helper in self.needed_by(
                [self.text(path)], (candidate for candidate in paths if candidate != path)
            )
            if not self.piece(helper).has_entry_point and self._is_helper(helper, path)
        }
        return [path for path in paths if path not in helpers]

    @property
    def is_linked(self) -> bool:
        """Returns whether the compiler or linker joins files, so that they need not import each other."""
        local_import = structure_of(self.language.name).local_import
        return self.language.compiles_files_together or bool(local_import and local_import.is_exact)

    def text(self, path: str) -> str:
        return self.written[path] if path in self.written else self.project.whole[path].read_text()

    def piece(self, path: str) -> Piece:
        if path not in self._pieces:
            self._pieces[path] = Piece(Block(self.text(path)), self.language.name)
        return self._pieces[path]

    def parse(self, code: str) -> Source:
        return parse(code, self.language.name)

    def imported_by(self, code: str, paths: Iterable[str]) -> list[str]:
        """Returns those of the paths whose file name or folder name occurs in one of the code's imports."""
        words = _words_of(import_lines(self.parse(code)))
        return [path for path in paths if not words.isdisjoint(_module_names(path))]

    def is_imported_by_tests(self, path: str) -> bool:
        return any(self.imported_by(self.text(test), [path]) for test in self.test_paths)

    def needed_by(self, codes: Iterable[str], paths: Iterable[str]) -> list[str]:
        """Returns those of the paths that the pieces of code use, directly or through each other."""
        waiting, free, needed = list(codes), dict.fromkeys(paths), []
        while waiting and free:
            charge(len(free) * _SECONDS_A_FILE)
            code = waiting.pop()
            used = self.imported_by(code, free)
            if self.is_linked:
                words = self.parse(code).words
                used += [path for path in free if not self.defined_in(path).isdisjoint(words)]
            for path in dict.fromkeys(used):
                del free[path]
                needed.append(path)
                waiting.append(self.text(path))
        return needed

    def defined_in(self, path: str) -> Set[str]:
        """Returns the names that a file declares, and the types that it extends."""
        source = self.piece(path).source
        return (source.names | {declaration.owner for declaration in source.exposed}) - ENTRY_POINTS

    def _is_helper(self, path: str, user: str) -> bool:
        """Returns whether a test file is only a helper of the test file `user`.

        Unless files are linked, sharing a folder with an imported file is not enough.
        """
        stem, _ = _module_names(path)
        is_named = stem in _words_of(import_lines(self.piece(user).source))
        return self.is_linked or is_named or not self.piece(path).source.declarations

    def _is_source(self, path: str) -> bool:
        name = self.language.name
        return is_safe_name(path) and names.is_part_of(language_of_file(path, name), name)


def import_lines(source: Source) -> list[str]:
    """Returns a file's imports.

    In many languages they are ordinary calls, which are recognised by their words.
    """
    lines = zip(source.code.split("\n"), source.masked.split("\n"), strict=False)
    declared = [source.text(statement) for statement in source.imports]
    calls = (line[:1000] for line, masked in lines if _IMPORTING.search(masked[:1000]))
    return list(dict.fromkeys([*declared, *calls]))


def _words_of(lines: Iterable[str]) -> set[str]:
    """Returns the words in import lines that may name a file.

    If a line has quotes, only the quoted words count.
    """
    return {
        word for line in lines for part in _QUOTED.findall(line) or [line] for word in _WORD.findall(part)
    }


def _module_names(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return name.partition(".")[0], folder.rpartition("/")[2]
