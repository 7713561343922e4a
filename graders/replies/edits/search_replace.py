"""SEARCH/REPLACE blocks, which are read and applied by Aider's rules."""

import re
from collections.abc import Sequence

from graders.replies.edits.document import Document, common_indent, outdented
from graders.replies.edits.forms import BadEditError, Replacement
from graders.replies.edits.mismatches import quoted

SEARCH = re.compile(r"\s*+<{5,9} SEARCH>?\s*+")
REPLACE = re.compile(r"\s*+>{5,9} REPLACE\s*+")
CLINE_SEARCH = re.compile(r"-{5,9} SEARCH>?\s*+")
CLINE_REPLACE = re.compile(r"[+>]{5,9} REPLACE>?\s*+")
_DIVIDER = re.compile(r"\s*+={5,9}\s*+")
_MOST_PIECES = 100


def read(lines: Sequence[str], start: int, name: str) -> tuple[Replacement, int]:
    """Returns the block whose SEARCH marker is at `start`, and the index after it."""
    opening, closing = (SEARCH, REPLACE) if SEARCH.fullmatch(lines[start]) else (CLINE_SEARCH, CLINE_REPLACE)
    dividers: list[int] = []
    end = start + 1
    while end < len(lines) and not (closing.fullmatch(lines[end]) or opening.fullmatch(lines[end])):
        if _DIVIDER.fullmatch(lines[end]):
            dividers.append(end)
        end += 1
    is_closed = end < len(lines) and closing.fullmatch(lines[end]) is not None
    if len(dividers) < (1 if is_closed else 2):
        lacking = ">>>>>>> REPLACE" if dividers else "======="
        raise BadEditError(
            f"A SEARCH/REPLACE block lacks its line `{lacking}`:\n\n{quoted(lines[start:end])}"
        )
    last = dividers[1] if len(dividers) > 1 else end  # a second divider ends the block too
    old, new = lines[start + 1 : dividers[0]], lines[dividers[0] + 1 : last]
    return Replacement(name, tuple(old), tuple(new)), (end if is_closed else last) + 1


def apply(block: Replacement, document: Document) -> bool:
    """Changes the document, and returns whether the old lines were found."""
    old, new = block.old, block.new
    if not any(map(str.strip, old)):
        document.lines += map(document.new_line, new)
        document.final_newline = True
        return True
    has_blank_start = len(old) > 2 and not old[0].strip()
    return (
        _replace(old, new, document)
        or (has_blank_start and _replace(old[1:], new, document))
        or _replace_pieces(old, new, document)
    )


def _replace(old: Sequence[str], new: Sequence[str], document: Document) -> bool:
    index, indent = document.find(old), ""
    if index is None:
        width = common_indent([*old, *new])
        old, new = outdented(old, width), outdented(new, width)
        index, indent = next(document.find_indented(old), (None, ""))
    if index is not None:
        document.lines[index : index + len(old)] = (document.new_line(line, indent) for line in new)
    return index is not None


def _replace_pieces(old: Sequence[str], new: Sequence[str], document: Document) -> bool:
    """Applies a block in which lines of `...`, on both sides, stand for unchanged code between its pieces."""
    (olds, old_dots), (news, new_dots) = _pieces(old), _pieces(new)
    if old_dots != new_dots or not 0 < len(old_dots) < _MOST_PIECES:
        return False
    before = list(document.lines)
    for old_piece, new_piece in zip(olds, news, strict=True):
        index = document.find(old_piece) if old_piece else len(document.lines)
        if index is None or (old_piece and document.find(old_piece, index + 1) is not None):
            document.lines = before
            return False
        document.lines[index : index + len(old_piece)] = map(document.new_line, new_piece)
    return True


def _pieces(lines: Sequence[str]) -> tuple[list[list[str]], list[str]]:
    """Splits the lines at each line of `...`, and returns the pieces and the lines of dots."""
    pieces: list[list[str]] = [[]]
    dots: list[str] = []
    for line in lines:
        if line.strip() == "...":
            dots.append(line)
            pieces.append([])
        else:
            pieces[-1].append(line)
    return pieces, dots
