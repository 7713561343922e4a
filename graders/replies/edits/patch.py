"""Reading the patches that start with `*** Begin Patch`, which OpenAI's models write."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from graders.replies.edits.forms import BadEditError, FilePatch, Hunk
from graders.replies.edits.mismatches import quoted

BEGIN = re.compile(r"\s*+(?:apply_patch .{0,20})?\*\*\* Begin Patch\s*+")
_END = re.compile(r"\*\*\* End Patch\b")
_FILE = re.compile(r"\*\*\* (Add|Update|Delete) File:(.*)")
_MOVE = "*** Move to:"
_END_OF_FILE = "*** End of File"


def read(lines: Sequence[str], start: int) -> tuple[list[FilePatch], int]:
    """Returns what the patch that begins at `start` does to each file, and the index after it."""
    margin = lines[start][: len(lines[start]) - len(lines[start].lstrip())]
    end = next((i for i in range(start, len(lines)) if _END.match(lines[i].removeprefix(margin))), None)
    if end is None:
        raise BadEditError("A patch lacks its last line, `*** End Patch`.")
    body = [line.removeprefix(margin) for line in lines[start + 1 : end]]
    headings = [index for index, line in enumerate(body) if _FILE.match(line)]
    if not headings or any(map(str.strip, body[: headings[0]])):
        raise BadEditError(
            f"A patch does not begin with the file to add, update or delete:\n\n{quoted(body)}"
        )
    return [_file_patch(body[first:last]) for first, last in pairwise([*headings, len(body)])], end + 1


def _file_patch(lines: list[str]) -> FilePatch:
    heading = _FILE.match(lines[0])
    assert heading
    verb, name, body = heading[1], heading[2].strip(), lines[1:]
    if verb == "Delete":
        return FilePatch(name, None)
    if verb == "Add":
        added = [line if line.strip() else "+" for line in _without_empty_end(body)]
        if stray := [line for line in added if not line.startswith("+")]:
            raise BadEditError(f"Lines of the new file {name} do not start with `+`:\n\n{quoted(stray)}")
        return FilePatch(None, name, (Hunk(tuple(added)),))
    target = body.pop(0).removeprefix(_MOVE).strip() if body and body[0].startswith(_MOVE) else name
    hunks = tuple(_hunks(body))
    if not hunks and target == name:
        raise BadEditError(f"A patch changes no line of {name}.")
    return FilePatch(name, target, hunks)


def _hunks(body: Sequence[str]) -> Iterator[Hunk]:
    """Yields the hunks in the body of a file's patch.

    Each `@@` line may quote a line that comes before the hunk.
    """
    anchors: list[str] = []
    lines: list[str] = []
    for line in (*body, "@@"):
        is_at_end = line.rstrip() == _END_OF_FILE
        if not line.startswith("@@") and not is_at_end:
            lines.append(line)
            continue
        if any(hunk_line.startswith(("+", "-")) for hunk_line in lines):
            marked = (
                hunk_line if hunk_line[:1] in (" ", "+", "-") else f" {hunk_line}"
                for hunk_line in _without_empty_end(lines)
            )
            yield Hunk(tuple(marked), anchors=tuple(anchors), is_at_end=is_at_end)
            anchors = []
        lines = []
        if not is_at_end and line[2:].strip():
            anchors.append(line[2:].strip())


def _without_empty_end(lines: Sequence[str]) -> Sequence[str]:
    return lines[: max((index + 1 for index, line in enumerate(lines) if line), default=0)]
