"""The ways to lay a block out as files, with the other blocks and the prompt's code that it may need."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from graders.languages.profiles import parse, structure_of
from graders.replies import splicing
from graders.replies.blocks import MAX_BLOCKS, Block
from graders.replies.joining import ENTRY_POINTS, joined
from graders.replies.source_files import with_names
from graders.replies.supplied import supplied_blocks, supplied_code
from graders.syntax.outline import Role
from toolchains.job import Files
from toolchains.language import Language

_PACKAGE = re.compile(r"(?m)^package ([\w.]+)")


@dataclass(frozen=True)
class BlockLayout:
    files: Files
    blocks: Sequence[Block]
    """The reply's blocks that are in the files."""
    supplied: str = ""
    """The prompt's code, if that is in the files."""
    reports_errors: bool = True
    """Whether this layout's errors may become the verdict. If not, it counts only if it compiles."""


def layouts(
    block: Block, other_blocks: Sequence[Block], optional: Sequence[Block], language: Language, prompt: str
) -> Iterator[BlockLayout]:
    """Yields the ways to lay a block out as files, the likeliest first.

    `other_blocks` are the other required parts of the solution, and `optional` the remaining blocks.
    """
    needed_blocks = [block]
    if not language.syntax_only and (other_blocks or optional):
        needed_blocks = needed(block, [*other_blocks, *optional], language)
    alone = BlockLayout(_separate([block], language), [block], reports_errors=len(needed_blocks) == 1)
    if len(needed_blocks) == 1:
        yield alone
    everything = list(dict.fromkeys([block, *other_blocks, *needed_blocks]))[:MAX_BLOCKS]
    for blocks in (needed_blocks, everything) if len(everything) > len(needed_blocks) else (needed_blocks,):
        if len(blocks) > 1:
            yield from _together(
                block, blocks, language, reports_errors=blocks is needed_blocks or not language.syntax_only
            )
    if len(needed_blocks) > 1:
        yield alone
    if beside := _beside_supplied_files(needed_blocks, language, prompt):
        yield beside
        return
    code = _joined(needed_blocks, language)
    if modules := _supplied_modules(code, prompt, language.name):
        yield BlockLayout(as_files(f"{code}\n{modules}", language), needed_blocks, modules)
    pieces = supplied_code(prompt, language.name)
    used = [piece for piece in pieces if splicing.continues(code, piece, language.name)]
    for supplied in dict.fromkeys([joined(pieces, language.name), *used[-2:]] if len(pieces) > 1 else used):
        for spliced in splicing.splices(supplied, code, language.name, prompt) if used else ():
            yield BlockLayout(as_files(spliced, language), needed_blocks, supplied)


def _beside_supplied_files(blocks: Sequence[Block], language: Language, prompt: str) -> BlockLayout | None:
    """Lays out the blocks with the prompt's code as separate files, if the blocks import one of those."""
    named = with_names([*blocks, *supplied_blocks(prompt, language.name)], language.name)
    taken = {block.file_name for block in blocks} - {None}
    given = [block for block in named[len(blocks) :] if block.file_name not in taken]
    code = "\n".join(block.code for block in blocks)
    imported = [name for block in given if (name := _imported_as(block, code, language.name))]
    if not imported:
        return None
    supplied = "\n".join([*imported, *(block.code for block in given)])
    return BlockLayout(_separate([*named[: len(blocks)], *given], language), blocks, supplied)


def _supplied_modules(code: str, prompt: str, language: str) -> str:
    """Returns the prompt's files that the code uses as modules, rewritten as inline modules."""
    modules = structure_of(language).modules
    if modules is None:
        return ""
    files = {
        PurePosixPath(block.file_name).stem: block.code
        for block in supplied_blocks(prompt, language)
        if block.file_name
    }
    used = (name for name in files if modules.path.format(name=name) in code)
    return "\n".join(modules.inline.format(name=name, code=files[name]) for name in used)


def _imported_as(block: Block, code: str, language: str) -> str:
    """Returns the file name or package by which the code imports the block, or "" if it does not."""
    if package := _package(block):
        return package if f"import {package}." in code else ""
    local_import = structure_of(language).local_import
    if local_import is None or not block.file_name:
        return ""
    stem = PurePosixPath(block.file_name).stem
    imports = re.findall(local_import.pattern, code)
    return next((name for name in imports if PurePosixPath(name).stem == stem), "")


def _package(block: Block) -> str:
    match = _PACKAGE.search(block.code)
    return match[1] if match else ""


def needed(block: Block, other_blocks: Sequence[Block], language: Language) -> list[Block]:
    """Returns the block, preceded by the blocks that declare what it uses.

    In a language with modules, all named blocks are included, since one of them may declare this one.
    """
    other_blocks = other_blocks[:MAX_BLOCKS]
    chosen, used, known = {block}, _used(block, language), _declared(block, language)
    declared_by = {candidate: _declared(candidate, language) for candidate in other_blocks}
    while provider := next(
        (candidate for candidate, declared in declared_by.items() if (declared - known) & used), None
    ):
        chosen.add(provider)
        used |= _used(provider, language)
        known |= declared_by.pop(provider)
    needed_blocks = [candidate for candidate in (*other_blocks, block) if candidate in chosen]
    if structure_of(language.name).modules and block.file_name:
        return list(
            dict.fromkeys([*(candidate for candidate in other_blocks if candidate.file_name), *needed_blocks])
        )
    return needed_blocks


def _used(block: Block, language: Language) -> set[str]:
    """Returns the words of a block, and of the paths that it imports."""
    source = parse(block.code, language.name)
    local_import = structure_of(language.name).local_import
    files = re.findall(local_import.pattern, block.code) if local_import else []
    paths = " ".join([*map(source.text, source.imports), *files])
    return {*source.words, *re.findall(r"\w+", paths), *re.findall(r"[\w.-]+", paths)}


def _declared(block: Block, language: Language) -> set[str]:
    source = parse(block.code, language.name)
    names = set(source.names)
    names.update(
        member.name
        for declaration in source.exposed
        if declaration.role is Role.EXTENSION
        for member in declaration.members
    )
    if block.file_name:
        path = PurePosixPath(block.file_name)
        names |= {path.name, path.parent.name if path.stem in ("mod", "index") else path.stem}
    return names - ENTRY_POINTS


def as_files(code: str, language: Language) -> Files:
    """Returns the code as one file, or as several if the language wants a file for each public type."""
    return language.files(
        (None, text) for text in structure_of(language.name).split_files(parse(code, language.name))
    )


def _together(
    block: Block, blocks: Sequence[Block], language: Language, *, reports_errors: bool
) -> list[BlockLayout]:
    other_blocks = [part for part in blocks if part is not block]
    are_files = all(part.file_name for part in other_blocks) or language.compiles_files_together
    separate = BlockLayout(
        _separate([block, *other_blocks], language), blocks, reports_errors=reports_errors and are_files
    )
    file_names = {part.file_name for part in blocks if part.file_name}
    if len(file_names) == len(blocks) or len(set(map(_package, blocks)) - {""}) > 1:
        # They are not joined, since as one text they would compile without importing each other.
        return [replace(separate, reports_errors=reports_errors)]
    is_one_text = not are_files or not all(part.file_name or _has_header(part, language) for part in blocks)
    as_one = BlockLayout(
        as_files(_joined(blocks, language), language), blocks, reports_errors=reports_errors and is_one_text
    )
    return [separate, as_one] if are_files else [as_one, separate]


def _has_header(block: Block, language: Language) -> bool:
    return bool(parse(block.code, language.name).imports)


def _separate(blocks: Sequence[Block], language: Language) -> Files:
    return language.files((block.file_name, block.code) for block in blocks)


def _joined(blocks: Sequence[Block], language: Language) -> str:
    if len(blocks) == 1:
        return blocks[0].code
    code = joined([block.code for block in blocks], language.name)
    file_names = "|".join(
        re.escape(PurePosixPath(block.file_name).name) for block in blocks if block.file_name
    )
    return re.sub(rf'(?m)^#include ?"(?:[^"\n]*/)?(?:{file_names})".*\n', "", code) if file_names else code
