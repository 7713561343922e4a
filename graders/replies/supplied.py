"""Finding the code that a prompt supplies."""

import re

from graders.languages import names
from graders.languages.profiles import parse
from graders.replies.blocks import Block, looks_like_code
from graders.replies.parsed import parse_reply

_LONGEST = 100_000


def supplied_code(prompt: str, language: str) -> list[str]:
    """Returns the pieces of code in this language that a prompt holds, with or without fences."""
    return [block.code for block in supplied_blocks(prompt, language)]


def supplied_blocks(prompt: str, language: str) -> list[Block]:
    """Returns the same code as `supplied_code`, as blocks with the file names that the prompt gives them."""
    if "```" in prompt or "~~~" in prompt:
        blocks = [
            block
            for block in parse_reply(prompt).blocks
            if names.are_kin(block.language, language) or not (block.language or block.is_aside)
        ]
    else:
        blocks = [Block(code) for code in _unfenced(prompt, language)]
    return [block for block in blocks if len(block.code) <= _LONGEST]


def _unfenced(prompt: str, language: str) -> list[str]:
    lines = prompt[:_LONGEST].split("\n")
    is_code = re.compile(r"[ \t]+\S|//|#include|@\w|(?:package|import|def) [\w.\"]+|.*[;{}]\s*$")
    numbers = [number for number, line in enumerate(lines) if is_code.match(line)]
    code = "\n".join(lines[numbers[0] : numbers[-1] + 1]) if numbers else ""
    return [code] if looks_like_code(code) and parse(code, language).definitions else []
