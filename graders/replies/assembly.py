"""Putting the blocks of a solution together into one program.

Structure cannot always tell a step of the solution from a formula in its explanation. So there are several
ways, all of the same final code, and the tests tell which one works.
"""

import re
from collections.abc import Iterator, Sequence, Set
from pathlib import PurePosixPath

from graders.languages.profiles import structure_of
from graders.replies.blocks import MAX_BLOCKS
from graders.replies.cues import Cue
from graders.replies.joining import ENTRY_POINTS, joined
from graders.replies.pieces import Piece
from graders.syntax.outline import Declaration, Role

_IMPORTS_ALL = re.compile(r"\*|^#|^using |^package ")


class Assembly:
    """Builds programs from a reply's main block and the other blocks that it may need."""

    def __init__(
        self,
        main: Piece,
        before: Sequence[Piece],
        after: Sequence[Piece],
        drafts: Sequence[Piece],
        wanted: Set[str],
    ) -> None:
        self._main, self._before, self._after, self._wanted = main, before, after, wanted
        self._drafts = [draft for draft in drafts if draft.cue is not Cue.WARNING]
        self._owners = {function.name: owner for owner, function in main.functions if function.name in wanted}
        """Maps each function that the tests want from the main block to its class, or else to ""."""
        self._other_blocks = [*self._drafts[::-1], *before, *after]

    def programs(self) -> list[str]:
        """Returns the programs that the blocks can make, the likeliest first.

        The last is the main block as it was written.
        """
        if not self._other_blocks:
            return [self._main.block.code]
        ways = [self._with_what_it_needs(takes_steps=True), self._with_what_it_needs(takes_steps=False)]
        return list(dict.fromkeys([*ways, self._with_every_step(), self._main.block.code]))

    def _with_what_it_needs(self, *, takes_steps: bool) -> str:
        """Returns the main block together with whatever it uses from the other blocks.

        With `takes_steps`, an earlier block that is a step of the solution is taken whole. Otherwise only
        single declarations are taken.
        """
        main = self._main.source
        used = set(main.words | self._wanted)
        known = {
            name
            for declaration in main.exposed
            if declaration.role is not Role.PROTOTYPE
            for name in declaration.names
        }
        known |= ENTRY_POINTS | {
            word
            for statement in main.imports
            for word in main.words_in(statement)
            if not self._is_local(main.text(statement))
        }
        candidates = list(self._candidates(takes_steps=takes_steps))
        taken: list[tuple[Piece, Sequence[Declaration]]] = []
        while len(taken) < MAX_BLOCKS and (
            candidate := next((option for option in candidates if _is_needed(option[1], used, known)), None)
        ):
            candidates.remove(candidate)
            taken.append(candidate)
            piece, declarations = candidate
            used.update(word for declaration in declarations for word in piece.source.words_in(declaration))
            known.update(
                _qualified_name(declaration, name)
                for declaration in declarations
                if declaration.role is not Role.PROTOTYPE
                for name in declaration.names
            )
        taken.sort(key=lambda candidate: (self._other_blocks.index(candidate[0]), candidate[1][0].start))
        first = self._imports({piece for piece, _ in taken}, used)
        last: list[str] = []
        for piece, declarations in taken:
            follows = piece in self._after and any(
                self._belongs_after_main(declaration) for declaration in declarations
            )
            is_whole = declarations is piece.source.exposed
            (last if follows else first).append(
                piece.block.code if is_whole else piece.source.text(declarations[0])
            )
        return self._joined([*first, main.code, *last])

    def _candidates(self, *, takes_steps: bool) -> Iterator[tuple[Piece, Sequence[Declaration]]]:
        """Yields the groups of declarations that could be taken from the other blocks.

        The nearest block comes first, and drafts come last.
        """
        for piece in (*self._before[::-1], *self._after, *self._drafts):
            source = piece.source
            if takes_steps and piece in self._before and self._is_step(piece):
                yield piece, source.exposed
                continue
            for declaration in source.exposed:
                is_constant = declaration.role is Role.VARIABLE and (
                    declaration.name.isupper() or (source.definitions and piece not in self._after)
                )
                if (declaration.is_definition or is_constant) and not self._competes(declaration):
                    yield piece, [declaration]

    def _is_step(self, piece: Piece) -> bool:
        """Returns whether a block is a step of the solution, which can stand as it is beside the main one."""
        main, source = self._main, piece.source
        is_program = piece.has_entry_point or (piece.reads and piece.writes)
        is_set_aside = piece.cue in (Cue.WARNING, Cue.DRAFT) or piece.has_gap
        clashes = source.definitions & main.source.definitions or any(map(self._competes, source.exposed))
        return not (is_program or is_set_aside or clashes)

    def _competes(self, declaration: Declaration) -> bool:
        """Returns whether a declaration defines again a function that the tests get from the main block."""
        if declaration.role is Role.FUNCTION:
            return not declaration.owner and declaration.name in self._owners
        members = declaration.members if declaration.role is Role.TYPE else ()
        return any(self._owners.get(member.name) == "" for member in members)

    def _belongs_after_main(self, declaration: Declaration) -> bool:
        return bool(declaration.owner) or declaration.name in self._main.source.names

    def _with_every_step(self) -> str:
        before = [piece for piece in self._before if self._is_step(piece)]
        after = [piece for piece in self._after if self._is_step(piece) and not piece.writes]
        return self._joined([piece.block.code for piece in (*before, self._main, *after)])

    def _imports(self, contributors: Set[Piece], used: Set[str]) -> list[str]:
        """Returns the import lines from the other blocks that the program uses and lacks.

        `contributors` are the blocks from which code is taken. An import that lists no names, such as
        `#include`, is taken along with its block's code.
        """
        main = self._main.source
        missing = (
            used
            - {word for statement in main.imports for word in re.findall(r"\w+", main.text(statement))}
            - main.names
        )
        import_lines = []
        for piece in self._other_blocks:
            source = piece.source
            is_overruled = piece in self._drafts and bool(main.imports)
            if (piece in self._after or is_overruled) and piece not in contributors:
                continue
            takes_all = (
                piece in contributors or not main.imports or len(source.imports) == len(source.declarations)
            )
            for statement in map(source.text, source.imports):
                for line in structure_of(piece.language).single_imports(statement):
                    if (
                        takes_all
                        if _IMPORTS_ALL.search(line)
                        else not missing.isdisjoint(_imported_names(line))
                    ):
                        import_lines.append(line)
        return import_lines

    def _is_local(self, statement: str) -> bool:
        """Returns whether an import refers to a file that is itself one of the reply's blocks."""
        files = (
            PurePosixPath(piece.block.file_name)
            for piece in (self._main, *self._other_blocks)
            if piece.block.file_name
        )
        words = re.findall(r"\w+", statement) if "<" not in statement else ()
        return any(file.stem in words for file in files)

    def _joined(self, pieces: Sequence[str]) -> str:
        language, whole = self._main.language, self._main.source
        if len(pieces) > 1:
            whole = structure_of(language).merge_files(whole.with_code(joined(pieces, language)))
        imports = (declaration for declaration in whole.exposed if declaration.role is Role.IMPORT)
        return whole.without(statement for statement in imports if self._is_local(whole.text(statement))).code


def _qualified_name(declaration: Declaration, name: str) -> str:
    return f"{declaration.owner}.{name}" if declaration.owner else name


def _is_needed(declarations: Sequence[Declaration], used: Set[str], known: Set[str]) -> bool:
    """Returns whether the declarations define a used name that is still undefined, or extend a used type."""
    for declaration in declarations:
        if declaration.role is Role.EXTENSION and declaration.owner in used:
            return True
        if any(
            (declaration.owner or name) in used and _qualified_name(declaration, name) not in known
            for name in declaration.names
        ):
            return True
    return False


def _imported_names(line: str) -> list[str]:
    ends = re.findall(r"(?<!\w)(\w++)[\"']?\s*+(?:[,;)}]|$| from )", line)
    return [*ends, *re.findall(r"^import (\w++)\.[\w.]++$", line)]
