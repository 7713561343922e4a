"""Telling which blocks are versions of the same code, and which version the model meant."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from graders.replies.cues import Cue, has_long_introduction, is_another_program
from graders.replies.joining import ENTRY_POINTS, as_members, patched
from graders.replies.pieces import Piece
from graders.syntax.outline import Declaration, Role

_LONGEST_AMENDED = 100_000
_ALIKE = 0.6
"""Two scripts that have this share of their words in common are taken for versions of each other."""


@dataclass(frozen=True)
class PartVersions:
    """The versions of one part of a solution."""

    meant: Piece
    rivals: tuple[Piece, ...] = ()
    """Other versions that the model may have meant, the latest first."""
    drafts: tuple[Piece, ...] = ()
    """The versions that the model abandoned."""
    successor: Piece | None = None
    """A later rival, which is as likely to have been meant."""


@dataclass(frozen=True)
class Demand:
    """What the tests expect of a solution. It is empty for code that is only compiled."""

    names: Set[str] = frozenset()
    reads_input: bool = False

    def __bool__(self) -> bool:
        return bool(self.names) or self.reads_input


def restates(later: Piece, earlier: Piece, demand: Demand) -> bool:
    """Returns whether the later block is a new version of the earlier one, not another file or program."""
    files = {piece.block.file_name for piece in (earlier, later)} - {None}
    if earlier.block.embedded or len(files) > 1 or _are_in_two_packages(earlier, later):
        return False
    if demand.reads_input and earlier.reads and earlier.writes and later.writes:
        return later.reads and later.cue is not Cue.USAGE and not later.calls_reader_in(earlier)
    if not (earlier.source.definitions or later.source.definitions):
        earlier_words, later_words = earlier.source.words, later.source.words
        return len(earlier_words & later_words) >= _ALIKE * len(earlier_words | later_words)
    if later.provides.isdisjoint(earlier.provides):
        is_correction = later.cue is Cue.FINAL and not later.provides
        return is_correction and not _constants(later).isdisjoint(_constants(earlier))
    later_keys, earlier_keys = _identities(later, later, demand), _identities(earlier, later, demand)
    shared = later_keys & earlier_keys
    if shared and {name for _, name, *_ in shared} <= ENTRY_POINTS:
        return later_keys == earlier_keys and (
            later.cue is Cue.FINAL or not is_another_program(later.block, earlier.block)
        )
    return bool(shared) or type_to_amend(earlier, later, demand) is not None


def with_version(versions: PartVersions, later: Piece, demand: Demand) -> PartVersions:
    """Adds a later version. The last complete version is the one meant, unless the prose sets it aside."""
    current = versions.meant
    if later.cue is Cue.WARNING and current.cue is not Cue.WARNING:
        return replace(versions, drafts=(later, *versions.drafts))
    is_given_up = current.cue in (Cue.WARNING, Cue.DRAFT) or later.cue is Cue.FINAL or not _is_whole(current)
    is_aside = later.cue in (Cue.ALTERNATIVE, Cue.DRAFT) or not _is_whole(later)
    if later.is_stub and not current.is_stub:
        return replace(versions, drafts=(later, *versions.drafts))
    if is_aside and not is_given_up:
        may_succeed = later.cue is Cue.ALTERNATIVE and _is_whole(later) and has_long_introduction(later.block)
        successor = _amended(current, later, demand) if may_succeed else versions.successor
        return replace(versions, rivals=(later, *versions.rivals), successor=successor)
    meant = _amended(current, later, demand)
    as_written = (later,) if meant is not later and current.source.parses else ()
    if is_given_up:
        return PartVersions(meant, as_written, (current, *versions.rivals, *versions.drafts))
    return PartVersions(meant, (*as_written, current, *versions.rivals), versions.drafts)


def _is_whole(piece: Piece) -> bool:
    return not (piece.is_stub or piece.is_cut_off or piece.has_gap or piece.repeats_prompt)


def _constants(piece: Piece) -> set[str]:
    return {
        declaration.name
        for declaration in piece.source.exposed
        if declaration.role is Role.VARIABLE and declaration.name.isupper()
    }


def _are_in_two_packages(first: Piece, second: Piece) -> bool:
    openings = {
        piece.source.text(declaration)
        for piece in (first, second)
        for declaration in piece.source.imports[:1]
        if declaration.role is Role.OPENING
    }
    return len(openings) > 1 and all(opening.startswith("package") for opening in openings)


def _identities(piece: Piece, later: Piece, demand: Demand) -> set[tuple[str, ...]]:
    """Returns a key for each of a piece's types, functions and methods.

    Overloads get different keys, unless the later block is a correction.
    """
    keys: set[tuple[str, ...]] = {
        ("", declaration.name) for declaration in piece.source.exposed if declaration.role is Role.TYPE
    }
    for owner, name, types in piece.signatures:
        if later.cue is Cue.FINAL or name in ENTRY_POINTS:
            types = ()
        elif name in demand.names:
            types = ("",) * len(types)
        keys.add((owner, name, *types))
    traits = {
        declaration.owner: declaration.name
        for declaration in piece.source.exposed
        if declaration.role is Role.EXTENSION
    }
    # Two traits may each have a method of one name.
    return {(*key, traits[key[0]]) if traits.get(key[0], key[0]) != key[0] else key for key in keys}


def _amended(earlier: Piece, later: Piece, demand: Demand) -> Piece:
    """Returns the later block. If it rewrites only a part of the earlier one, it is merged into that one."""
    if len(earlier.block.code) > _LONGEST_AMENDED:
        return later
    if around := type_to_amend(earlier, later, demand):
        code = as_members(earlier.source, later.source, around, later.language)
    elif _omits_needed_code(earlier, later, demand):
        code = patched(earlier.block.code, later.block.code, later.language)
    else:
        return later
    return Piece(
        replace(later.block, code=code, file_name=later.block.file_name or earlier.block.file_name),
        later.language,
    )


def _omits_needed_code(earlier: Piece, later: Piece, demand: Demand) -> bool:
    """Returns whether the earlier block has something that is still needed, and that the later one lacks."""
    left = earlier.provides - later.provides - ENTRY_POINTS
    if demand.reads_input:
        return earlier.reads and not later.reads
    if demand:
        methods = left - earlier.source.definitions
        return bool(
            (left & demand.names and later.provides <= earlier.provides) or (methods and later.hints_at_gap)
        )
    replaced = [function for _, function in earlier.functions if function.name in later.provides]
    served_the_draft = {word for function in replaced for word in earlier.source.words_in(function)}
    is_still_used = bool(left & later.source.words)
    return is_still_used or (later.provides <= earlier.provides and bool(left - served_the_draft))


def type_to_amend(earlier: Piece, later: Piece, demand: Demand) -> Declaration | None:
    """Returns the earlier block's type whose methods the later block rewrites without a type around them."""
    declarations = [declaration for declaration in later.source.declarations if not declaration.is_import]
    if not declarations or any(
        declaration.role is not Role.FUNCTION or declaration.owner for declaration in declarations
    ):
        return None
    signatures = _signatures(declarations, later)
    for around in earlier.source.exposed:
        is_wanted = later.cue is Cue.FINAL or (around.owner or around.name) in demand.names
        if around.body and is_wanted and signatures & _signatures(around.members, earlier):
            return around
    return None


def _signatures(declarations: Sequence[Declaration], piece: Piece) -> set[tuple[str, int]]:
    functions = (
        declaration
        for declaration in declarations
        if declaration.role is Role.FUNCTION and declaration.name not in ENTRY_POINTS
    )
    return {(function.name, len(piece.source.parameters(function))) for function in functions}
