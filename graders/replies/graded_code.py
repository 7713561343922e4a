"""The model's own part of a graded program."""

from collections.abc import Iterable

from graders.replies.parsed import parse_reply


def graded_code(reply: str, language: str, files: Iterable[str]) -> str:
    """Returns the blocks of a reply that went into these files, which may also hold a prompt and tests.

    A block counts if a third of its lines are there, since a demo or a `main` may have been taken out of it.
    """
    graded = {line for text in files for line in _lines(text)}
    blocks = [block.code for block in parse_reply(reply).code_blocks(language)]
    if len(blocks) == 1:
        return blocks[0]
    return "\n".join(code for code in blocks if 3 * len((lines := _lines(code)) & graded) >= len(lines))


def _lines(code: str) -> set[str]:
    return set(map(str.strip, code.split("\n"))) - {""}
