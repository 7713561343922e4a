"""Cutting an answer into its edits, and the blocks of code between those."""

import re
from collections.abc import Iterator, Sequence, Set

from graders.replies.blocks import Block
from graders.replies.edits import patch, search_replace, unified_diff
from graders.replies.edits.forms import BadEditError, Edit, EditForm, FilePatch, Hunk
from graders.replies.edits.mismatches import quoted
from graders.replies.file_names import name_in_info, name_on_line, names_in_sentence
from graders.replies.parsed import parse_answer

_FENCE = re.compile(r"( {0,40}+)(`{3,20}+|~{3,20}+)([^`]{0,500}+)")
_DIFF_TAG = re.compile(r"\s*+(?:u?diff|patch)\b", re.IGNORECASE)
_SHELL_TAG = re.compile(r"\s*+(?:(?:ba|z)?sh|shell|console)?\s*+", re.IGNORECASE)
_HERE_DOCUMENT = re.compile(r"""(?=.*\b(?:apply|patch|diff)\b).*?<<-? ?["']?(\w++)""")
_PATH_TAG = re.compile(r"<path>([^<>]{1,300})</path>")
_MOST_LINES_TO_NAME = 4
"""A file is named at most this many lines before its edit."""


def scan(answer: str, forms: Set[EditForm]) -> list[Edit | Block]:
    """Returns the edits and the other blocks in their order. A malformed edit raises `BadEditError`."""
    if answer.count("\r\n") == answer.count("\n"):
        answer = answer.replace("\r\n", "\n")
    return list(_Scanner(answer.lstrip("\ufeff").split("\n"), forms).items())


class _Scanner:
    """Walks through the lines of an answer, and finds its edits and blocks.

    Edits are found before the Markdown is parsed, since a fence inside an edit belongs to the file that it
    changes.
    """

    def __init__(self, lines: Sequence[str], forms: Set[EditForm]) -> None:
        self._lines, self._forms = lines, forms
        self._opening: int | None = None
        """The index of the fence that is open."""
        self._after_edit = 0
        """The index after the last edit."""
        self._read_to = 0
        """The index up to which the last fence was searched for diffs."""
        self._last_name = ""
        closings = (index for index, line in enumerate(lines) if search_replace.CLINE_REPLACE.fullmatch(line))
        self._last_closing = max(closings, default=0) if EditForm.TOOL_CALL in forms else 0
        """The index of the last line that could close a SEARCH block in Cline's style.

        After it, a line that looks like the opening of such a block is just a comment.
        """

    def items(self) -> Iterator[Edit | Block]:
        index = rest = 0  # from `rest` on, the lines are in no edit and in no edit's fence
        while index < len(self._lines):
            if edits_and_end := self._edits_at(index):
                yield from self._blocks(rest, index if self._opening is None else self._opening)
                edits, index = edits_and_end
                yield from edits
                self._after_edit = rest = index
                continue
            if self._opening is None:
                self._opening = index if _FENCE.fullmatch(self._lines[index]) else None
            elif self._closes(index):
                if self._opening < self._after_edit:
                    rest = index + 1
                self._opening = None
            index += 1
        if not self._after_edit and EditForm.WHOLE in self._forms:
            yield from parse_answer("\n".join(self._lines)).blocks
        elif self._opening is None or self._opening >= self._after_edit:
            yield from self._blocks(rest, index)

    def _blocks(self, start: int, end: int) -> Iterator[Block]:
        if EditForm.WHOLE in self._forms and any(map(_FENCE.fullmatch, self._lines[start:end])):
            blocks = parse_answer("\n".join(self._lines[start:end])).blocks
            yield from (block for block in blocks if not block.is_bare)

    def _edits_at(self, index: int) -> tuple[Sequence[Edit], int] | None:
        """Returns the edits that begin at this line and the index after them, or None if none begins here."""
        lines = self._lines
        if self._opens_block(index):
            self._last_name = self._name_before(index) or self._last_name
            block, end = search_replace.read(lines, index, self._last_name)
            return [block], end
        if {EditForm.SEARCH_REPLACE, EditForm.WHOLE} <= self._forms and search_replace.REPLACE.fullmatch(
            lines[index]
        ):
            before = quoted(lines[max(self._after_edit, index - 10) : index + 1])
            raise BadEditError(f"A SEARCH/REPLACE block lacks its line `<<<<<<< SEARCH`:\n\n{before}")
        if EditForm.PATCH in self._forms and patch.BEGIN.fullmatch(lines[index]):
            return patch.read(lines, index)
        if EditForm.TOOL_CALL in self._forms and (written := self._written_file(index)):
            return written
        if EditForm.UNIFIED_DIFF not in self._forms:
            return None
        if self._opening is None and _starts_diff(lines, index):
            diff, end = unified_diff.read(lines, index)
            return [diff], end
        return self._fenced_diff(index) if self._opening == index - 1 else self._diff_in_command(index)

    def _opens_block(self, index: int) -> bool:
        line = self._lines[index]
        if search_replace.SEARCH.fullmatch(line):
            return EditForm.SEARCH_REPLACE in self._forms
        return index < self._last_closing and search_replace.CLINE_SEARCH.fullmatch(line) is not None

    def _written_file(self, start: int) -> tuple[Sequence[Edit], int] | None:
        """Reads the file in a call of Cline's `write_to_file`, if such a call begins at this line."""
        head = [line.strip() for line in self._lines[start : start + 3]]
        path = head[::2] == ["<write_to_file>", "<content>"] and _PATH_TAG.fullmatch(head[1])
        if not path:
            return None
        name, rest = path[1].strip(), range(start + 3, len(self._lines))
        end = next((i for i in rest if self._lines[i].strip() == "</content>"), len(self._lines))
        added = Hunk(tuple(f"+{line}" for line in self._lines[rest.start : end]))
        return [FilePatch(None, name, (added,))], end

    def _diff_in_command(self, start: int) -> tuple[Sequence[Edit], int] | None:
        """Reads the diffs in a shell command's here-document, unless the script is given as a file."""
        if EditForm.TOOL_CALL not in self._forms or self._opening is None:
            return None
        lines, (margin, _, info) = self._lines, self._fence()
        head = [line.removeprefix(margin) for line in lines[start : start + 2]]
        command = unified_diff.starts_file(head, 0) and _HERE_DOCUMENT.match(lines[start - 1][:300])
        if not (command and _SHELL_TAG.fullmatch(info)) or self._name_before(self._opening).endswith("sh"):
            return None
        ends = (
            i
            for i in range(start, len(lines))
            if lines[i].rstrip() == margin + command[1] or self._closes_diff(i)
        )
        end = next(ends, len(lines))
        return unified_diff.read_fenced([line.removeprefix(margin) for line in lines[start:end]], ""), end

    def _fenced_diff(self, start: int) -> tuple[Sequence[Edit], int] | None:
        """Reads the diffs in the fence that has just opened, or returns None if it holds something else."""
        margin, _, info = self._fence()
        head = [line.removeprefix(margin) for line in self._lines[start : start + 2]]
        if start < self._read_to or not (_DIFF_TAG.match(info) or _starts_diff(head, 0)):
            return None
        end = next((i for i in range(start, len(self._lines)) if self._closes_diff(i)), len(self._lines))
        body, self._read_to = [line.removeprefix(margin) for line in self._lines[start:end]], end
        openings = (search_replace.SEARCH, search_replace.CLINE_SEARCH, patch.BEGIN)
        if any(opening.match(line) for line in _without_context(body) for opening in openings):
            return None
        name = self._name_before(start)
        if body and not body[0].startswith((" ", "+", "-")) and name_on_line(body[0]):
            name = name_on_line(body.pop(0))
        diffs = unified_diff.read_fenced(body, name)
        return (diffs, end) if diffs else None

    def _name_before(self, index: int) -> str:
        """Returns the file name that precedes the edit at this index, or "" if there is none.

        The name may be on a line of its own, in the fence's info string, or the only one in a sentence.
        """
        for line in reversed(self._lines[max(self._after_edit, index - _MOST_LINES_TO_NAME) : index]):
            fence = _FENCE.fullmatch(line)
            if name := name_in_info(fence[3]) if fence else name_on_line(line):
                return name
            if tagged := _PATH_TAG.search(line):
                return tagged[1].strip()
            if line.strip() not in ("", "<diff>") and not fence:
                mentioned = names_in_sentence(line)
                return mentioned[0] if len(mentioned) == 1 else ""
        return ""

    def _fence(self) -> tuple[str, str, str]:
        """Returns the open fence's margin, its backticks or tildes, and its info string."""
        assert self._opening is not None
        fence = _FENCE.fullmatch(self._lines[self._opening])
        assert fence
        return fence[1], fence[2], fence[3]

    def _closes(self, index: int) -> bool:
        line = self._lines[index].strip()
        return line.endswith(("```", "~~~")) and line.endswith(self._fence()[1])

    def _closes_diff(self, index: int) -> bool:
        """Returns whether this line closes the fence around a diff.

        A fence that is indented further than the opening one is a line of context.
        """
        line = self._lines[index].rstrip()
        return self._closes(index) and not line.removeprefix(self._fence()[0]).strip("`~")


def _starts_diff(lines: Sequence[str], index: int) -> bool:
    return unified_diff.starts_file(lines, index) or unified_diff.RANGES.match(lines[index]) is not None


def _without_context(lines: Sequence[str]) -> Iterator[str]:
    """Returns the lines of a diff that are not context."""
    return (line for line in lines if not line.startswith(" "))
