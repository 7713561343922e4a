"""Telling a block that is an excerpt or an example from one that is a file's new text."""

from graders.model.suite import Changes, Project
from graders.replies.blocks import Block
from graders.replies.cues import Cue
from graders.replies.file_names import language_of_file
from graders.replies.pieces import Piece
from toolchains import languages


class Excerpts:
    def __init__(self, project: Project, language: str, by_edits: Changes, last_edit: int) -> None:
        """`by_edits` is what the reply's edits do by themselves, and `last_edit` the position of the last."""
        self._project, self._language = project, language
        self._by_edits, self._last_edit = by_edits, last_edit
        self._versions: dict[str, list[Piece]] = {}
        self.doubt = ""

    def is_excerpt(self, block: Block, path: str, position: int) -> bool:
        """Returns whether a block is only an example, a note, or an excerpt from before or after an edit."""
        language = language_of_file(path, self._language) or ""
        if language not in languages.BY_NAME:
            return self._quotes_text(block, path)
        piece, versions = Piece(block, language), self._versions_of(path, language)
        if not versions:
            return piece.cue is Cue.USAGE and (piece.has_entry_point or not piece.provides)
        longer = (version.lines for version in versions if len(version.lines) > len(piece.lines))
        if any(not piece.lines or piece.quotes(lines) for lines in longer):
            return True
        if not (self._by_edits.get(path) and versions[-1].provides - piece.provides):
            return False
        if position > self._last_edit:
            self.doubt = f"Nothing shows whether the block after the edits of {path} is all of that file."
        return position < self._last_edit

    def _versions_of(self, path: str, language: str) -> list[Piece]:
        if path not in self._versions:
            self._versions[path] = [Piece(Block(text), language) for text in self._texts(path)]
        return self._versions[path]

    def _quotes_text(self, block: Block, path: str) -> bool:
        """Returns whether a block is an excerpt of a file for which there is no parser.

        Only an edit of that file then shows that the rest of it is meant to stay.
        """
        return path in self._by_edits and any(block.code in text.strip() for text in self._texts(path))

    def _texts(self, path: str) -> list[str]:
        """Returns the file's text as it was given, and as the edits leave it."""
        files = self._project.files
        texts = (files[path].read_text() if path in files else None, self._by_edits.get(path))
        return [text.replace("\r\n", "\n") for text in texts if text is not None]
