"""Applying the hunks of a diff or a patch. Their text says where they go, and line numbers break ties."""

from collections.abc import Sequence
from dataclasses import replace

from graders.replies.edits.document import Document, common_indent, outdented
from graders.replies.edits.forms import Hunk
from graders.replies.edits.mismatches import mismatch_error


def apply(hunks: Sequence[Hunk], document: Document, path: str) -> None:
    # `cursor` is where the last hunk ended. `shift` is how far the file is from the diff's line numbers.
    cursor = shift = 0
    for written in hunks:
        for anchor in written.anchors:
            if (anchor_index := document.find([anchor], cursor, str.strip)) is not None:
                # A hunk's context may begin with the anchor itself.
                cursor = anchor_index if written.old else anchor_index + 1
        near = None if written.start is None else min(max(0, written.start + shift), len(document.lines))
        placed = _place(written, document, cursor, near)
        if placed is None:
            raise mismatch_error(path, written.old, document.lines)
        hunk, index, indent = placed
        cursor = _splice(hunk, document, index, indent)
        if hunk.start is not None:
            shift = cursor - hunk.start - len(hunk.old)


def _place(hunk: Hunk, document: Document, cursor: int, near: int | None) -> tuple[Hunk, int, str] | None:
    """Finds where a hunk applies, or returns None if it applies nowhere.

    The result is the hunk as it was adjusted to fit, the index of its old lines, and the indentation that its
    lines lack.
    """
    if not hunk.old:
        end = cursor if hunk.anchors and not hunk.is_at_end else len(document.lines)
        return hunk, end if near is None else near, ""
    if hunk.is_at_end:
        near = max(0, len(document.lines) - len(hunk.old))
    for variant in dict.fromkeys((hunk, _without_blank_edges(hunk))):
        if (index := _find(variant.old, document, cursor, near)) is not None:
            return variant, index, ""
    hunk = _outdented(_without_blank_edges(hunk))
    places = list(document.find_indented(hunk.old))
    if not places:
        return None
    if near is None:
        return hunk, *next((place for place in places if place[0] >= cursor), places[0])
    return hunk, *min(places, key=lambda place: abs(place[0] - near))


def _find(old: Sequence[str], document: Document, cursor: int, near: int | None) -> int | None:
    """Returns the index of the old lines. An exact match wins over one that ignores trailing white space."""
    if near is not None:
        index = document.find_nearest(old, near)
        return document.find_nearest(old, near, str.rstrip) if index is None else index
    for start in (cursor, 0):
        if (index := document.find(old, start)) is not None:
            return index
        if (index := document.find(old, start, str.rstrip)) is not None:
            return index
    return None


def _without_blank_edges(hunk: Hunk) -> Hunk:
    filled = [index for index, line in enumerate(hunk.lines) if line.strip()]
    if not filled:
        return hunk
    start = None if hunk.start is None else hunk.start + filled[0]
    trimmed = replace(hunk, lines=hunk.lines[filled[0] : filled[-1] + 1], start=start)
    return trimmed if trimmed.old else hunk


def _outdented(hunk: Hunk) -> Hunk:
    texts = [line[1:] for line in hunk.lines]
    pairs = zip(hunk.lines, outdented(texts, common_indent(texts)), strict=True)
    return replace(hunk, lines=tuple(line[0] + text for line, text in pairs))


def _splice(hunk: Hunk, document: Document, index: int, indent: str) -> int:
    """Applies a hunk at an index, and returns the index after its new lines.

    Lines of context stay as the file has them.
    """
    end, new = index, []
    for line in hunk.lines:
        if line[0] == "+":
            new.append(document.new_line(line[1:], indent))
            continue
        if line[0] == " ":
            new.append(document.lines[end])
        end += 1
    if hunk.final_newline is not None and end == len(document.lines):
        document.final_newline = hunk.final_newline
    document.lines[index:end] = new
    return index + len(new)
