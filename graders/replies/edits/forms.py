"""The forms in which a reply can change a file, as plain values."""

from dataclasses import dataclass
from enum import StrEnum


class EditForm(StrEnum):
    WHOLE = "whole"
    SEARCH_REPLACE = "search/replace"
    UNIFIED_DIFF = "unified diff"
    PATCH = "patch"
    """The form that starts with `*** Begin Patch`."""
    TOOL_CALL = "tool call"
    """A call of Cline's `replace_in_file` or `write_to_file`, or a diff in a shell command."""


class BadEditError(Exception):
    """An edit is malformed or does not apply. The message is written for the model to read."""


class UnsupportedEditError(Exception):
    """An edit may well be right, and cannot be applied here."""


@dataclass(frozen=True)
class Replacement:
    """A SEARCH/REPLACE block."""

    name: str
    """The name of the file to change. It is empty if the reply names none."""
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True)
class Hunk:
    lines: tuple[str, ...]
    """The hunk's lines, each of which starts with a space, a `-` or a `+`."""
    start: int | None = None
    """The index of the first old line, according to the hunk's header."""
    anchors: tuple[str, ...] = ()
    """Lines that come before the hunk in the file, such as the first lines of its class and its function."""
    is_at_end: bool = False
    final_newline: bool | None = None
    """Whether the file ends in a newline afterwards, if the hunk says."""

    @property
    def old(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "+"]

    @property
    def new(self) -> list[str]:
        return [line[1:] for line in self.lines if line[0] != "-"]


@dataclass(frozen=True)
class FilePatch:
    """What a diff or a patch does to one file. A name is empty if the reply gives none."""

    source: str | None
    """The file's path before the change, or None for a new file."""
    target: str | None
    """The file's path after the change, or None if the file is deleted."""
    hunks: tuple[Hunk, ...] = ()
    is_copy: bool = False


Edit = Replacement | FilePatch
