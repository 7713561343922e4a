"""Finding which file each block of a reply belongs to, and building each file's text from its blocks."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from graders.languages import names
from graders.languages.profiles import profile_of
from graders.replies.blocks import MAX_BLOCKS, Block
from graders.replies.cues import Cue, cue_of
from graders.replies.edits.excerpts import Excerpts
from graders.replies.edits.folder import Folder
from graders.replies.edits.forms import BadEditError
from graders.replies.file_names import Certainty, language_of_file, naming_of
from graders.replies.joining import ENTRY_POINTS, as_members, patched
from graders.replies.markdown import FILE_HEADING
from graders.replies.parsed import ParsedReply
from graders.replies.pieces import Piece
from graders.replies.program import find_program
from graders.replies.source_files import split_at_headings, with_names
from graders.replies.unfenced import code_among_prose
from graders.replies.versions import Demand, type_to_amend
from graders.syntax.outline import Role
from toolchains import languages


@dataclass
class WholeFile:
    """The blocks that are for one file."""

    path: str
    blocks: list[Block] = field(default_factory=list)
    is_stated: bool = False
    """Whether the reply plainly gives a block as this file.

    If not, a block may hold only the changed part.
    """
    position: int = 0
    """The position of the file's last block among the reply's blocks and edits."""


class WholeFiles:
    """Sorts a reply's blocks by their files."""

    def __init__(self, folder: Folder, language: str, excerpts: Excerpts | None, *, has_edits: bool) -> None:
        self._folder, self._language, self._has_edits = folder, language, has_edits
        self._excerpts = excerpts
        self.files: dict[str, WholeFile] = {}
        self.problems: list[str] = []
        self.unplaced: list[Block] = []
        """The blocks that may be part of the solution, but that could not be assigned to a file."""

    def sort(self, blocks: Sequence[tuple[int, Block]]) -> None:
        """Assigns the blocks to files. Each block comes with its position in the reply."""
        pieces = [(position, piece) for position, block in blocks for piece in self._pieces(block)]
        namings = [naming_of(block, self._folder.has) for _, block in pieces]
        stated = {naming.name for naming in namings if naming and naming.certainty is Certainty.STATED}
        unstated: list[tuple[int, Block, str]] = []
        for (position, block), naming in zip(pieces, namings, strict=True):
            if naming and naming.certainty is Certainty.STATED:
                self._add_stated(naming.name, block, position, stated)
            elif len(unstated) < MAX_BLOCKS:
                unstated.append((position, block, self._mentioned_path(naming.name) if naming else ""))
        named = with_names(
            [replace(block, file_name=path or None) for _, block, path in unstated], self._language
        )
        for (position, block, path), renamed in zip(unstated, named, strict=True):
            self._add_unstated(block, position, path or self._mentioned_path(renamed.file_name or ""))

    def text_of(self, file: WholeFile) -> str:
        """Returns the file's new text, from the version that the reply means.

        If that version is only a part of the file, it is merged into the given text.
        """
        language, given = language_of_file(file.path, self._language), self._given_text(file.path)
        blocks = [_without_heading(block, file.path, given) for block in file.blocks]
        if not language or language not in languages.BY_NAME or (file.is_stated and len(blocks) == 1):
            meant = [block for block in blocks if cue_of(block) not in (Cue.WARNING, Cue.ALTERNATIVE)]
            return f"{(meant or blocks)[-1].code}\n"
        before = Piece(Block(given), language)
        wanted = (before.provides or Piece(blocks[0], language).provides) - ENTRY_POINTS
        as_one_file = tuple(replace(block, tag=language, file_name=None) for block in blocks)
        program = find_program(ParsedReply("", as_one_file), language, wanted, given)
        assert program
        code = program.code if file.is_stated else _placed_in(before, Piece(Block(program.code), language))
        return f"{code}\n"

    def _pieces(self, block: Block) -> Iterator[Block]:
        if block.is_bare and not FILE_HEADING.match(block.code):
            yield from code_among_prose(block, self._language)
        elif naming_of(replace(block, code="")) and not FILE_HEADING.match(block.code):
            yield block
        else:
            pieces = (replace(piece, code=piece.code.strip("\n")) for piece in split_at_headings(block))
            yield from (piece for piece in pieces if piece.code)

    def _add_stated(self, name: str, block: Block, position: int, stated: Set[str]) -> None:
        try:
            path = self._folder.path_of(name)
            if path in stated:  # two names are two files, however alike they are
                path = self._folder.path_of(name, is_new=True)
        except BadEditError as error:
            self.problems.append(str(error))
            return
        is_example = cue_of(block) is Cue.USAGE and self._is_example(block, path)
        if not is_example and not (cue_of(block) is Cue.WARNING and self._folder.has(path)):
            self._add(path, block, position, is_stated=True)

    def _add_unstated(self, block: Block, position: int, mentioned: str) -> None:
        """Assigns a block that the reply does not plainly give as a file.

        In a reply with edits, such a block only explains them, unless it is for a new file.
        """
        is_new = bool(mentioned) and not self._folder.has(mentioned) and mentioned not in self.files
        if cue_of(block) is Cue.WARNING or (self._has_edits and not is_new):
            return
        if mentioned and language_of_file(mentioned, self._language) not in languages.BY_NAME:
            if block.tag and block.tag == names.tag_of_file(mentioned) and is_new:
                self._add(mentioned, block, position)
            return
        if not (block.is_bare or block.is_in(self._language)):
            return
        path = mentioned if is_new else self._by_definitions(block, mentioned)
        if path is not None and not self._is_example(block, path):
            self._add(path, block, position)
        elif self._may_be_meant(Piece(block, self._language), path):
            self.unplaced.append(block)

    def _may_be_meant(self, piece: Piece, path: str | None) -> bool:
        """Returns whether a block that was assigned to no file is more than an example or a quotation."""
        if piece.cue is Cue.USAGE or piece.block.is_bare:
            return False
        if piece.source.definitions - ENTRY_POINTS:
            return path is None
        given = [line.strip() for line in self._given_text(path or "").split("\n")]
        is_line_of_it = not (piece.source.imports or piece.writes or piece.has_entry_point)
        return bool(path) and path not in self.files and is_line_of_it and not set(piece.lines) <= set(given)

    def _add(self, path: str, block: Block, position: int, *, is_stated: bool = False) -> None:
        if self._excerpts and self._excerpts.is_excerpt(block, path, position):
            return
        file = self.files.setdefault(path, WholeFile(path))
        file.blocks.insert(0 if position < file.position else len(file.blocks), block)
        file.position = max(file.position, position)
        file.is_stated |= is_stated

    def _mentioned_path(self, name: str) -> str:
        try:
            return self._folder.path_of(name) if name else ""
        except BadEditError:
            return ""

    def _by_definitions(self, block: Block, mentioned: str) -> str | None:
        """Returns the one file that defines the same names as the block, or else the only possible one."""
        paths = dict.fromkeys(
            filter(None, (mentioned, *self._folder.searchable_files, *list(self.files)[:MAX_BLOCKS]))
        )
        candidates = [
            path for path in paths if names.is_part_of(language_of_file(path, self._language), self._language)
        ]
        if mentioned and mentioned not in candidates:
            candidates.append(mentioned)
        piece = Piece(block, self._language)
        for provided in (piece.source.definitions - ENTRY_POINTS, piece.provides):
            alike = [path for path in candidates if not provided.isdisjoint(self._piece_of(path).provides)]
            if mentioned in alike or len(alike) == 1:
                return mentioned if mentioned in alike else alike[0]
            if alike:
                candidates = alike
                break
        free = [path for path in candidates if path not in self.files]
        only = candidates if len(candidates) == 1 else free if len(free) == 1 else []
        return mentioned or next(iter(only), None)

    def _is_example(self, block: Block, path: str) -> bool:
        """Returns whether a block is an example or a quotation, rather than new text for an existing file."""
        language = language_of_file(path, self._language)
        if (
            not language
            or language not in languages.BY_NAME
            or not (self._folder.has(path) or path in self.files)
        ):
            return False
        piece, before = Piece(block, language, self._given_text(path)), self._piece_of(path)
        if not piece.provides.isdisjoint(before.provides - ENTRY_POINTS):
            return False
        declares = piece.provides or any(
            declaration.role is Role.PROTOTYPE for declaration in piece.source.exposed
        )
        is_whole_program = piece.has_entry_point or piece.writes
        imported = {
            word
            for statement in piece.source.imports
            for word in re.findall(r"\w+", piece.source.text(statement))
        }
        is_named = path in self.files and self.files[path].is_stated
        if piece.cue is Cue.USAGE or piece.repeats_prompt or is_named:
            return True
        has_header = bool(profile_of(language).recognition.header_suffix)
        if PurePosixPath(path).stem in imported and not (has_header and piece.provides - ENTRY_POINTS):
            return True
        if before.has_entry_point or before.writes or not before.provides:
            calls_it = not piece.source.words.isdisjoint(before.provides - ENTRY_POINTS)
            return not (declares or piece.reads or (is_whole_program and not calls_it))
        return not declares or piece.has_entry_point

    def _piece_of(self, path: str) -> Piece:
        """Parses the file's given text, followed by the last block that the reply has for it so far."""
        block = self.files[path].blocks[-1] if path in self.files else Block("")
        code = f"{self._given_text(path)}\n{block.code}"
        return Piece(Block(code), language_of_file(path, self._language) or self._language)

    def _given_text(self, path: str) -> str:
        files = self._folder.project.files
        return files[path].read_text().replace("\r\n", "\n") if path in files else ""


def _placed_in(before: Piece, after: Piece) -> str:
    """Returns the new code. If it rewrites only some of the file's functions, it is merged into the file."""
    if around := type_to_amend(before, after, Demand(before.provides)):
        return as_members(before.source, after.source, around, before.language)
    left_out = (_bound_by(before) | before.provides) - _bound_by(after) - after.provides
    has_opening = any(declaration.role is Role.OPENING for declaration in after.source.declarations)
    is_started = after.has_entry_point or any(
        declaration.role is Role.STATEMENT for declaration in after.source.declarations
    )
    stands_alone = has_opening or (is_started and after.reads and after.writes)
    is_part = not left_out.isdisjoint(after.source.words) or (
        bool(before.provides - after.provides) and (after.hints_at_gap or not stands_alone)
    )
    return patched(before.block.code, after.block.code, before.language) if is_part else after.block.code


def _bound_by(piece: Piece) -> set[str]:
    """Returns the names that a piece declares, and the words of its imports."""
    source = piece.source
    return {*source.names, *(word for statement in source.imports for word in source.words_in(statement))}


def _without_heading(block: Block, path: str, given: str) -> Block:
    """Drops a first comment that only names the file, since it may not be allowed there, as before a `#!`."""
    heading = FILE_HEADING.match(block.code)
    if not heading or given.startswith(heading[0]) or not heading[1].endswith(PurePosixPath(path).name):
        return block
    return replace(block, code=block.code[heading.end() :].lstrip("\n"))
