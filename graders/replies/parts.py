"""Telling the parts of a solution from its drafts, quotations and examples.

What the blocks define and use decides first. Prose can set a block aside only if nothing needs it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from graders.replies.blocks import MAX_BLOCKS, Block
from graders.replies.cues import Cue
from graders.replies.joining import ENTRY_POINTS
from graders.replies.pieces import Piece
from graders.replies.versions import Demand, PartVersions, restates, with_version


@dataclass(frozen=True)
class RequiredPart:
    """A block of the solution that must compile."""

    block: Block
    rivals: tuple[Block, ...] = ()
    """Other versions of the block that the model may have meant."""
    is_in_doubt: bool = False
    """Whether the block looks like an example, a draft or a sketch, though it may be part of the answer."""


@dataclass(frozen=True)
class SortedBlocks:
    required: Sequence[RequiredPart]
    """The parts that must compile, in the reply's order."""
    optional: Sequence[Block]
    """The blocks that need not compile, but may declare something that a required part uses."""


def grouped(blocks: Sequence[Block], language: str, demand: Demand, prompt: str) -> list[PartVersions]:
    """Groups the blocks into the parts of a solution, each with its versions, in the reply's order.

    A block that only quotes an earlier one is left out.
    """
    groups: list[PartVersions] = []
    for piece in (Piece(block, language, prompt) for block in blocks):
        current = (group for group in groups if group.meant.cue not in (Cue.WARNING, Cue.DRAFT))
        quoted = next((group for group in current if piece.quotes(group.meant.lines)), None)
        is_another_file = quoted and piece.block.file_name not in (None, quoted.meant.block.file_name)
        if quoted and piece.cue is not Cue.FINAL and not is_another_file:
            if demand and restates(piece, quoted.meant, demand):  # it may leave out a line on purpose
                groups[groups.index(quoted)] = replace(quoted, rivals=(*quoted.rivals, piece))
            continue
        restated = [group for group in groups if restates(piece, group.meant, demand)]
        if not restated:
            groups.append(PartVersions(piece))
            continue
        *earlier, last = restated
        updated = with_version(last, piece, demand)
        if updated.meant is not last.meant:  # a block may put together what came in several steps
            absorbed = [group for group in earlier if group.meant.provides <= piece.provides]
            updated = replace(updated, drafts=(*updated.drafts, *(group.meant for group in absorbed)))
            groups = [group for group in groups if group not in absorbed]
        groups[groups.index(last)] = updated
    return groups


def parts(blocks: Sequence[Block], language: str, prompt: str = "") -> SortedBlocks:
    """Sorts blocks of one language into required and optional ones. If none is required, the longest is."""
    if len(set(blocks)) == 1:
        return SortedBlocks([RequiredPart(blocks[0])], [])
    groups = grouped(blocks[:MAX_BLOCKS], language, Demand(), prompt)
    pieces = [group.meant for group in groups]
    longest = max(reversed(pieces), key=lambda piece: (piece.cue is not Cue.WARNING, len(piece.block.code)))
    required: list[RequiredPart] = []
    optional: list[Block] = []
    for group in groups:
        piece, other_pieces = (
            group.meant,
            [other_piece for other_piece in pieces if other_piece is not group.meant],
        )
        if _is_optional(piece, other_pieces, prompt, is_first=not required, is_longest=piece is longest):
            optional.append(piece.block)
        else:
            is_called_aside = piece.cue is Cue.DRAFT or (
                bool(required) and (piece.cue is Cue.USAGE or piece.has_gap)
            )
            is_in_doubt = (
                is_called_aside and bool(other_pieces) and not _is_needed(piece, other_pieces, prompt)
            )
            required.append(
                RequiredPart(piece.block, tuple(rival.block for rival in group.rivals), is_in_doubt)
            )
    if not required:
        optional.remove(longest.block)
        required.append(
            RequiredPart(longest.block, tuple(rival.block for rival in groups[pieces.index(longest)].rivals))
        )
    return SortedBlocks([*required, *map(RequiredPart, dict.fromkeys(blocks[MAX_BLOCKS:]))], optional)


def _is_optional(
    piece: Piece, other_pieces: Sequence[Piece], prompt: str, *, is_first: bool, is_longest: bool
) -> bool:
    defines = bool(piece.source.definitions)
    if piece.repeats_prompt or (piece.has_gap and not defines):
        return True
    is_set_aside = piece.cue is Cue.WARNING or (piece.cue is Cue.ALTERNATIVE and not is_first)
    if defines:
        uses_others = any(other_piece.source.definitions & piece.source.words for other_piece in other_pieces)
        is_example = piece.cue is Cue.USAGE and not is_first and uses_others
        return (is_set_aside or is_example) and not _is_needed(piece, other_pieces, prompt)
    if piece.block.file_name:
        return is_set_aside or (not is_first and piece.hints_at_gap)
    is_script = is_longest and piece.cue is not Cue.USAGE and not piece.source.has(r"(?m)^\s*+\.\.\.$")
    return is_set_aside or not (is_script or piece.cue is Cue.MAIN_PROGRAM)


def _is_needed(piece: Piece, other_pieces: Sequence[Piece], prompt: str) -> bool:
    """Returns whether a piece is needed by another block or by the prompt.

    It is if it extends another block's type, or if either of them uses what it defines.
    """
    names = piece.source.definitions - ENTRY_POINTS
    if any(
        declaration.owner in other_piece.source.definitions
        for declaration in piece.source.exposed
        for other_piece in other_pieces
    ):
        return True
    used = {
        word
        for other_piece in other_pieces
        if other_piece.cue is not Cue.USAGE
        for word in other_piece.source.words - other_piece.source.names
    }
    return not names.isdisjoint(used | set(re.findall(r"\w+", prompt)))
