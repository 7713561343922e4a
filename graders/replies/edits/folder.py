"""A project's files while a reply changes them. A file is read only when the reply refers to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath

from graders.model.suite import Changes, Project
from graders.replies.edits.document import Document
from graders.replies.edits.forms import BadEditError
from toolchains.job import is_inside

_MOST_SEARCHED_FILES = 20
"""An edit that names no file is tried on the project's files only if there are no more than this."""


class Folder:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._documents: dict[str, Document | None] = {}
        self._changed: dict[str, None] = {}
        self._new_folders: set[str] = set()

    @property
    def changes(self) -> Changes:
        documents = ((path, self._documents[path]) for path in self._changed)
        return {
            path: document.text if document else None
            for path, document in documents
            if document or path in self.project.files
        }

    @cached_property
    def searchable_files(self) -> Sequence[str]:
        """Returns the files that the model was asked to change, or none if they are too many to search."""
        files, tests = self.project.files, self.project.test_files
        shown = self.project.shown or [path for path in files if path not in tests]
        return [path for path in shown if path in files] if len(shown) <= _MOST_SEARCHED_FILES else []

    def has(self, path: str) -> bool:
        return self._documents[path] is not None if path in self._documents else path in self.project.files

    def is_changed(self, path: str) -> bool:
        """Returns whether the reply has written this file, and it still exists."""
        return path in self._changed and self.has(path)

    def read(self, path: str) -> Document:
        if path not in self._documents and path in self.project.files:
            self._documents[path] = Document(self.project.files[path].content.read())
        if (document := self._documents.get(path)) is None:
            raise BadEditError(f"An edit is for {path}, and the project has no such file.")
        return document

    def write(self, path: str, document: Document | None) -> None:
        """Records a file as changed or, without a document, as deleted."""
        self._documents[path], self._changed[path] = document, None
        if document:
            self._new_folders.update(_folders_of(path))

    def path_of(self, name: str, *, is_new: bool = False, allows_typo: bool = False) -> str:
        """Returns the path that a reply means by a name, or raises `BadEditError` if it is not writable.

        Unless the file `is_new`, the name may omit the file's folders, or add a folder that does not exist.
        With `allows_typo`, it may also be slightly misspelt.
        """
        path = "/".join(part for part in name.replace("\\", "/").split("/") if part not in ("", "."))
        if re.match(r"[/\\]|~/|[A-Za-z]:", name) or not is_inside(path):
            raise BadEditError(f"The path {name[:300]!r} is outside the project.")
        if not (is_new or self.has(path) or path in self.project.test_files):
            self._refuse_unless_writable(path)
            close_matches = get_close_matches(path, self.searchable_files, 1, 0.8) if allows_typo else []
            path = self._same_file_elsewhere(path) or next(iter(close_matches), path)
        self._refuse_unless_writable(path)
        return path

    def _same_file_elsewhere(self, path: str) -> str | None:
        namesakes = self._by_name.get(PurePosixPath(path).name, ())
        matches = [candidate for candidate in namesakes if candidate.endswith(f"/{path}")]
        if not matches and path.partition("/")[0] not in self._folders:
            matches = [candidate for candidate in namesakes if path.endswith(f"/{candidate}")]
        matches = [candidate for candidate in matches if candidate in self.project.shown] or matches
        return matches[0] if len(matches) == 1 else None

    def _refuse_unless_writable(self, path: str) -> None:
        for folder in _folders_of(path):
            if self.has(folder) or folder in self.project.test_files:
                raise BadEditError(f"{path} cannot be written, because {folder} is a file.")
        if path in self._folders or path in self._new_folders:
            raise BadEditError(f"{path} cannot be written, because it is a folder.")

    @cached_property
    def _folders(self) -> set[str]:
        parents = {path.rpartition("/")[0] for path in self.project.whole}
        return {folder for parent in parents for folder in _folders_of(f"{parent}/")}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.project.files:
            paths[path.rpartition("/")[2]].append(path)
        return paths


def _folders_of(path: str) -> Iterable[str]:
    return (path[: slash.start()] for slash in re.finditer("/", path))
