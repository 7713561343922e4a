"""The ways in which a reply says which file a block is."""

import re
from collections.abc import Callable
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.languages import names
from graders.replies.blocks import Block
from graders.replies.markdown import FILE_HEADING

_PATH = r"[\w./\\~$@+\[\]-]{1,300}+"
_LINE = re.compile(
    rf"""[\s#*>`"'/;=-]{{0,20}}?(?:\d{{1,2}}[.)]\ )?[\s*]{{0,4}}
    (?:(?:(?:new|updated|modified)\ )?(?:file(?:\ ?name|\ ?path)?|path)(?:\ \d)?[*\s]{{0,3}}:[*\s]{{0,4}})?
    (?:[`"']({_PATH}(?:\ {_PATH}){{0,5}})[`"']|((?!-|//){_PATH}))
    [\s*`:]{{0,6}}(?:\([^()]{{0,60}}\))?[\s*:=-]{{0,20}}""",
    re.VERBOSE | re.IGNORECASE,
)
_LIKE_A_FILE = re.compile(r"(?:.*/)?(?:[^/]*\.[A-Za-z]\w{0,11}|[A-Z][a-z]+file|LICENSE|README)")


class Certainty(IntEnum):
    MENTIONED = 1
    """The sentence before the block speaks of the file. The block may only quote it, or use it."""
    STATED = 2
    """The name stands alone: on the line before the block, in its fence or in its first comment."""


class FileNaming(NamedTuple):
    name: str
    certainty: Certainty


def naming_of(block: Block, exists: Callable[[str], bool] = lambda name: False) -> FileNaming | None:
    """Returns the file name that the reply gives a block, and how plainly it does so.

    A name with an unknown extension, such as `os.path`, counts only if the file `exists` or the block holds
    data.
    """
    line = block.introduction.rpartition("\n")[2]
    heading = FILE_HEADING.match(block.code)
    for name in (name_in_info(block.info), name_on_line(line), heading[1] if heading else ""):
        if name and _can_be_file(name, block) and (names.tag_of_file(name) or block.is_aside or exists(name)):
            return FileNaming(name, Certainty.STATED)
    mentioned = [name for name in names_in_sentence(line) if _can_be_file(name, block)]
    if len(mentioned) == 1:
        return FileNaming(mentioned[0], Certainty.MENTIONED)
    if block.file_name and not block.info and not block.introduction:  # it was cut out of a longer block
        return FileNaming(block.file_name, Certainty.STATED)
    return None


def name_on_line(line: str) -> str:
    """Returns the file's name, if the line holds only that and markup."""
    match = _LINE.fullmatch(line.strip()[:400])
    name = (match[1] or match[2]).replace("\\_", "_") if match else ""
    return name if _is_like_a_file(name) else ""


def name_in_info(info: str) -> str:
    """Returns the file's name in a fence such as `python:calc.py` or `python title="calc.py"`."""
    return next(filter(_is_like_a_file, re.findall(_PATH, info[:500])), "")


def names_in_sentence(line: str) -> list[str]:
    """Returns the file names with a known extension that a line mentions."""
    words = dict.fromkeys(word.rstrip(".") for word in re.findall(_PATH, line[-500:]))
    return [word for word in words if _is_like_a_file(word) and names.tag_of_file(word)]


def language_of_file(name: str, usual: str = "") -> str | None:
    """Returns a file's language by its name. A header that several languages share is in the `usual` one."""
    return usual if usual and names.fits(name, usual) else names.of_tag(names.tag_of_file(name))


def _is_like_a_file(word: str) -> bool:
    return _LIKE_A_FILE.fullmatch(word) is not None and not names.canonical(word)


def _can_be_file(name: str, block: Block) -> bool:
    """Returns whether a block can be the named file. A command or an output cannot be a source file."""
    language = language_of_file(name)
    if not block.tag or block.tag == PurePosixPath(name).suffix[1:].lower() or names.fits(name, block.tag):
        return True
    if language is None or names.tag_of_file(name) in names.ASIDE_TAGS:
        return block.tag not in ("console", "output", "diff")
    return names.are_kin(block.language, language) or (block.language is None and not block.is_aside)
