"""The source files that a reply's blocks hold: several in one fence, or scripts inside a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePosixPath

from graders.languages import names, pages
from graders.languages.pages import PAGES
from graders.languages.profiles import parse, structure_of
from graders.replies.blocks import MAX_BLOCKS, Block, tidy
from graders.replies.markdown import FILE_HEADING
from graders.replies.non_code import has_source_line, manifest_tag
from toolchains import languages

_LATE_IMPORT = re.compile(r"\A[^{(=]*+[{(=](?s:.*?)\n[ \t]*+(?:import|package|(?:global )?using)\b")
"""Matches code that may have an import after a definition. This cheap test spares most blocks a parse."""
_PARAGRAPH = re.compile(r"\n\n++(?=\S)")


def source_files(blocks: Iterable[Block], language: str) -> list[Block]:
    """Splits each block into the files that it holds, and replaces each web page by its scripts.

    Blocks without a tag are taken to be in `language`.
    """
    files = (file for block in blocks for file in _split(block, block.language or language))
    return [source for file in files for source in (_scripts(file) or [file])]


def _scripts(page: Block) -> list[Block]:
    scripts: list[Block] = []
    for code, language, closed in pages.scripts(page.code) if page.language in PAGES else ():
        stem, suffix = page.file_name or f"component.{page.language}", languages.BY_NAME[language].extension
        name = f"{stem}.{len(scripts)}.{suffix}" if scripts else f"{stem}.{suffix}"
        scripts.append(Block(tidy(code), language, name, closed, page.introduction, embedded=True))
    return scripts


def _split(block: Block, language: str) -> list[Block]:
    if block.is_aside or block.language in PAGES:
        return [block]
    files = [piece for file in split_at_headings(block) for piece in _split_at_imports(file, language)]
    files = [replace(file, code=tidy(file.code), closed=True) for file in files if file.code.strip()]
    return [*files[:-1], replace(files[-1], closed=block.closed)] if files else [block]


def split_at_headings(block: Block) -> Iterator[Block]:
    """Splits a block at each comment that is nothing but the name of a file."""
    headings = [heading for heading in FILE_HEADING.finditer(block.code) if _starts_file(heading)]
    if not headings or (len(headings) == 1 and not block.code[: headings[0].start()].strip()):
        yield block
        return
    yield replace(block, code=block.code[: headings[0].start()])
    for heading, end in zip(
        headings, [*(following.start() for following in headings[1:]), None], strict=True
    ):
        name, code = heading[1], block.code[heading.end() : end]
        tag = names.tag_of_file(name)
        if names.fits(name, block.tag):
            yield Block(code, block.tag, name)
        elif tag in names.ASIDE_TAGS and has_source_line(code):
            yield Block(code, block.tag)  # source code follows the data without a heading
        else:
            yield Block(code, tag, name)


def _starts_file(heading: re.Match[str]) -> bool:
    """Returns whether a comment starts the file that it names, and is not about data that the code opens."""
    name, below = heading[1], heading.string[heading.end() : heading.end() + 300]
    is_opened = re.search(
        rf"""[(=,] ?["'][^"'\n]*{re.escape(name)}["']""", below.lstrip().partition("\n\n")[0]
    )
    return bool(names.tag_of_file(name)) and not (is_opened and names.tag_of_file(name) in names.ASIDE_TAGS)


def _split_at_imports(block: Block, language: str) -> Iterator[Block]:
    """Drops manifests that have no heading, and splits the block where imports begin again."""
    if block.is_aside or block.language in PAGES:
        yield block
        return
    source = parse(_without_manifests(block.code), language)
    may_restart = structure_of(language).imports_first and _LATE_IMPORT.search(source.code)
    pairs = pairwise(source.declarations) if may_restart else ()
    cuts = [before.end for before, declaration in pairs if declaration.is_import and before.is_definition]
    for start, end in pairwise([0, *cuts, None]):
        code = source.code[start:end]
        yield Block(code, block.tag) if start else replace(block, code=code)


def _without_manifests(code: str) -> str:
    """Removes manifests from the code. Each runs up to the next paragraph of source code.

    Nothing is removed if the manifest could be inside a string.
    """
    paragraphs = _PARAGRAPH.split(code)
    kept, is_manifest = [], False
    for paragraph in paragraphs:
        is_manifest = (is_manifest or bool(manifest_tag(paragraph.lstrip()))) and not has_source_line(
            paragraph
        )
        if not is_manifest:
            kept.append(paragraph)
    return code if len(kept) == len(paragraphs) or re.search(r'"""|`|r#"|<<', code) else "\n\n".join(kept)


def with_names(blocks: Sequence[Block], language: str) -> list[Block]:
    """Returns the blocks, with each imported one given the file name that its import expects."""
    local_import = structure_of(language).local_import
    if local_import is None or not 1 < len(blocks) <= MAX_BLOCKS:
        return list(blocks)
    named = list(blocks)
    for number, importer in enumerate(blocks):
        for imported in re.findall(local_import.pattern, importer.code)[:MAX_BLOCKS]:
            path = local_import.file_name.format(imported)
            wanted = "/".join(part for part in path.split("/") if part not in (".", ".."))
            other_blocks = {index: block for index, block in enumerate(named) if index != number}
            if (
                index := _block_to_rename(wanted, importer, other_blocks, language, local_import.is_exact)
            ) is not None:
                folder = PurePosixPath(named[number].file_name or "").parent
                named[index] = replace(named[index], file_name=str(folder / wanted))
    return named


def _block_to_rename(
    wanted: str, importer: Block, other_blocks: dict[int, Block], language: str, is_exact: bool
) -> int | None:
    """Returns the index of the block that should be named `wanted` and is not, or None if there is none."""
    path = PurePosixPath(wanted)
    files = {
        index: PurePosixPath(block.file_name) for index, block in other_blocks.items() if block.file_name
    }
    namesakes = [
        index
        for index, name in files.items()
        if name.name == path.name or (not is_exact and path.stem in (name.stem, name.parent.name))
    ]
    if namesakes:
        is_misplaced = is_exact and not any(files[index].match(wanted) for index in namesakes)
        return namesakes[0] if is_misplaced else None
    used, stem = parse(importer.code, language).words, _letters_and_digits(path.stem)

    def fit(index: int) -> tuple[bool, bool, int]:
        block = other_blocks[index]
        guard = re.search(r"#ifndef (\w+)|#pragma once", block.code)
        source = parse(block.code, language)
        is_namesake = stem in map(_letters_and_digits, source.names) or bool(
            guard and stem in _letters_and_digits(guard[1] or "")
        )
        imports_it = wanted in block.code or "main" in source.names
        return (is_namesake and not imports_it), bool(guard), 0 if imports_it else len(source.names & used)

    best = max((index for index in other_blocks if index not in files), key=fit, default=None)
    if best is None:
        return None
    is_namesake, _, shared = fit(best)
    return best if is_namesake or (shared and "/" not in wanted) else None


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
