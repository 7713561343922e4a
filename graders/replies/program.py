"""Finding the program in a reply that is to be run. Every benchmark with tests does it this way."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from textwrap import indent

from graders.languages import names
from graders.languages.profiles import parse, profile_of
from graders.replies.assembly import Assembly
from graders.replies.blocks import MAX_BLOCKS, Block, candidates, longest
from graders.replies.cues import Cue, cue_of
from graders.replies.joining import ENTRY_POINTS
from graders.replies.parsed import ParsedReply
from graders.replies.parts import grouped
from graders.replies.pieces import Piece
from graders.replies.source_files import source_files, with_names
from graders.replies.unfenced import reads_as_prose
from graders.replies.versions import Demand, PartVersions
from toolchains import languages

_MOST_RIVALS = 3


@dataclass(frozen=True)
class Program:
    """The code that a reply means, and the other ways to read the reply."""

    code: str
    is_cut_off: bool = False
    """Whether the reply ends inside the block that the code comes from."""
    variants: tuple[str, ...] = ()
    """The same code put together in other ways. The reply is right if any of them is."""
    rivals: tuple[str, ...] = ()
    """Other versions that the model may have meant. The reply does not pass just because one of them does."""
    successors: tuple[str, ...] = ()
    """Later versions that are as likely to have been meant.

    The reply does not pass if one of them is wrong.
    """
    lacks_correction: bool = False
    """Whether the reply ends in a correction for which the code has no clear place."""

    def changed(self, change: Callable[[str], str]) -> "Program":
        """Returns the program with `change` applied to its code and to each variant, rival and successor."""
        code, *variants = dict.fromkeys(map(change, (self.code, *self.variants)))
        rivals, successors = tuple(map(change, self.rivals)), tuple(map(change, self.successors))
        return replace(self, code=code, variants=tuple(variants), rivals=rivals, successors=successors)


def find_program(
    reply: ParsedReply, language: str, wanted: Set[str] = frozenset(), question: str = ""
) -> Program | None:
    """Returns a reply's program, or None if it has no code.

    `wanted` holds the names that the tests may expect of it, and is empty for a program that reads stdin.
    `question` is the prompt, whose code the reply may quote.
    """
    if is_code_as_it_stands(reply.text, language):
        return Program(reply.text)
    blocks = reply.code_blocks(language)
    if not blocks:
        return None
    relevant = [
        block
        for block in blocks
        if block.is_in(language) or block.is_bare or _defines(block, language, wanted)
    ]
    relevant += (block for block in reply.trailing_code(language) if _defines(block, language, wanted))
    relevant, demand = relevant or [longest(candidates(blocks))], Demand(wanted, reads_input=not wanted)
    program = _program_from(relevant, language, demand, question)
    further = [reply.blocks[0].code] if reply.is_bare else []  # what reads as prose may be code
    further += _with_indented_steps(relevant, program.code)
    files = [file for file in source_files(relevant, language) if file.is_in(language)]
    if len(files) > len(relevant):
        of_files = _program_from(files, language, demand, question)
        further += [of_files.code, *of_files.variants[:2]]
    variants = dict.fromkeys(code for code in (*program.variants, *further) if code != program.code)
    lacks_correction = program.lacks_correction or _changes_by_diff(blocks, program.code)
    return replace(program, variants=tuple(variants), lacks_correction=lacks_correction)


def is_code_as_it_stands(text: str, language: str) -> bool:
    """Returns whether the language's own parser accepts the whole text as a program.

    If it does, any fence in the text is inside a string or a comment.
    """
    if language not in languages.BY_NAME or not profile_of(language).grammar.exact_parser:
        return False
    lines = filter(None, text.strip().split("\n"))
    return not all(map(reads_as_prose, lines)) and parse(text, language).parses


def _defines(block: Block, language: str, wanted: Set[str]) -> bool:
    """Returns whether a block that is not marked as code is valid, and defines a name that the tests want."""
    if (
        block.language
        or block.tag not in ("", *names.PLAIN_TAGS)
        or not any(name in block.code for name in wanted)
    ):
        return False
    source = parse(block.code, language)
    return source.parses and not source.definitions.isdisjoint(wanted)


def _with_indented_steps(blocks: Sequence[Block], code: str) -> list[str]:
    """Returns a variant of the code in which further-indented blocks continue the block before them.

    The list is empty if the reply has no such blocks.
    """
    for number, first in enumerate(blocks[:MAX_BLOCKS]):
        steps = []
        for block in blocks[number + 1 : MAX_BLOCKS]:
            if len(block.margin) <= len(first.margin):
                break
            steps.append(indent(block.code, block.margin[len(first.margin) :]))
        if steps and first.code in code:
            return [code.replace(first.code, "\n".join([first.code, *steps]), 1)]
    return []


def _changes_by_diff(blocks: Sequence[Block], code: str) -> bool:
    """Returns whether the last of several blocks is a correcting diff with lines that the code lacks."""
    if len(blocks) < 2 or blocks[-1].tag != "diff" or cue_of(blocks[-1]) is not Cue.FINAL:
        return False
    added = {line[1:].strip() for line in blocks[-1].code.split("\n") if re.match(r"\+[^+]", line)}
    return not added <= {"", *map(str.strip, code.split("\n"))}


def _program_from(blocks: Sequence[Block], language: str, demand: Demand, question: str) -> Program:
    if len(blocks) == 1:
        return Program(blocks[0].code, is_cut_off=not blocks[0].closed)
    groups = grouped(with_names(blocks[-MAX_BLOCKS:], language), language, demand, question)
    drivers = [
        group
        for group in groups
        if demand.reads_input and any(group.meant.calls_reader_in(callee.meant) for callee in groups)
    ]
    fitting = [group for group in groups if group not in drivers or group.meant.has_entry_point]
    main = max(reversed(fitting or groups), key=lambda group: _main_block_rank(group.meant, demand))

    def programs(chosen: dict[PartVersions, Piece]) -> list[str]:
        pieces = [chosen.get(group, group.meant) for group in groups]
        place = groups.index(main)
        drafts = [
            draft for group in groups for draft in (*group.rivals, *group.drafts) if draft not in pieces
        ]
        return Assembly(pieces[place], pieces[:place], pieces[place + 1 :], drafts, demand.names).programs()

    code, *variants = programs({})
    rival_choices = [(group, rival) for group in (main, *groups) for rival in group.rivals]
    rivals = (
        programs({group: rival})[0] for group, rival in list(dict.fromkeys(rival_choices))[:_MOST_RIVALS]
    )
    successors = [programs({main: main.successor})[0]] if main.successor else []
    return Program(
        code,
        not main.meant.block.closed,
        tuple(variants),
        tuple(rival for rival in rivals if rival != code),
        tuple(successors),
        _is_stray_correction(groups[-1].meant, main.meant, blocks[-1], code),
    )


def _is_stray_correction(piece: Piece, main: Piece, last: Block, code: str) -> bool:
    """Returns whether the last block is called final, but is not in the program and does not use it."""
    if piece is main or piece.cue is not Cue.FINAL or piece.block.code != last.code or piece.repeats_prompt:
        return False
    is_in_program = set(piece.lines) <= set(Piece(Block(code), piece.language).lines)
    uses_it = not piece.source.words.isdisjoint(main.source.definitions - ENTRY_POINTS)
    return not (is_in_program or uses_it or piece.hints_at_gap or piece.block.file_name)


def _main_block_rank(piece: Piece, demand: Demand) -> tuple[int, ...]:
    """Returns a sort key that is highest for the part of a solution that the tests are most likely about."""
    is_answer = piece.cue not in (Cue.WARNING, Cue.USAGE, Cue.ALTERNATIVE, Cue.DRAFT)
    if demand.reads_input:
        signs = (piece.reads and piece.writes, piece.has_entry_point, piece.writes)
        return signs[0], any(signs) and is_answer, *signs, 0 if any(signs) else len(piece.block.code)
    defined = piece.source.definitions & demand.names
    methods = {function.name for _, function in piece.functions if not function.is_stub} & demand.names
    if defined or methods:
        return 2, bool(methods), is_answer, bool(defined)
    return bool(piece.source.names & demand.names), False, is_answer, len(piece.block.code)
