"""A block of code in a reply."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from graders.languages import names, pages

MAX_BLOCKS = 100
"""No more blocks than this are compared with each other."""
_ANNOUNCES_OUTPUT = re.compile(
    r"(?i)\b(?:(?:this|it|which|will|should|would) (?:prints?|outputs?)"
    r"|(?:expected|sample|example|the) output(?: is| will be)?)\W{0,9}$"
)
_LIKE_CODE = re.compile(
    r"[;{}):,]$| = |:-|->"
    r"|^\s*(?:def|class|import|from|return|package|use|func|fn|fun|end|local|module|#include)\b"
)


@dataclass(frozen=True)
class Block:
    """A piece of a reply that is set off as code."""

    code: str
    tag: str = ""
    file_name: str | None = None
    closed: bool = True
    introduction: str = field(default="", compare=False)
    """The last lines of prose before the block."""
    embedded: bool = False
    """Whether the block is a script that was taken out of a web page."""
    is_bare: bool = field(default=False, compare=False)
    """Whether the block lacks a fence, so that nothing marks where it begins and ends."""
    margin: str = field(default="", compare=False)
    """The indentation that was removed from the block's lines."""
    info: str = field(default="", compare=False)
    """The info string: whatever follows the opening fence on its line."""

    @cached_property
    def language(self) -> str | None:
        return pages.page_language(self.code, self.tag) or names.of_tag(self.tag)

    @property
    def is_folder_tree(self) -> bool:
        lines = self.code.split("\n")
        return self.language is None and sum(line.lstrip()[:1] in tuple("├└│") for line in lines) * 2 > len(
            lines
        )

    @property
    def is_aside(self) -> bool:
        """Returns whether the block holds shell commands, data or output rather than a program."""
        if self.tag in names.ASIDE_TAGS:
            return True
        is_output = bool(_ANNOUNCES_OUTPUT.search(self.introduction))
        return self.language is None and (is_output or not looks_like_code(self.code))

    def is_in(self, language: str) -> bool:
        """Returns whether the block belongs to a solution in this language."""
        return not self.is_aside if self.language is None else names.is_part_of(self.language, language)


def candidates(blocks: Sequence[Block]) -> Sequence[Block]:
    """Returns the blocks that may be a program.

    Shell, data and output count only where there is nothing else.
    """
    return [block for block in blocks if not block.is_aside] or blocks


def longest(blocks: Sequence[Block]) -> Block:
    """Returns the longest block. On a tie it takes the last, which is likely to be a correction."""
    return max(reversed(blocks), key=lambda block: len(block.code))


def tidy(code: str) -> str:
    """Returns the code without blank lines around it, and without an indentation that all its lines share."""
    lines = code.rstrip().split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    code = "\n".join(lines[first:])
    # Many servers start a reply with one space, which is no indentation of the rest.
    if re.match(r" \S", code) and (re.search(r"\n\S", code) or not re.search(r"\n \S", code)):
        return code[1:]
    return textwrap.dedent(code) if code[:1].isspace() else code


def looks_like_code(text: str) -> bool:
    lines = [line.rstrip() for line in text[:20_000].split("\n") if line.strip()]
    if not lines or lines[0].lstrip().startswith(("{", "$ ", "<", ">>>", "[")) or re.search("[├└]", text):
        return False
    return sum(bool(_LIKE_CODE.search(line)) for line in lines) >= 0.3 * len(lines)
