"""What a reply's prose says about one of its blocks. It only breaks ties that the code's structure leaves."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

from graders.replies.blocks import Block

_SENTENCE_END = re.compile(r"(?<=[.!?])\s++(?=\S)|(?<=[。！？])(?=\S)")
_FIRST_COMMENT = re.compile(r"(?://|#(?!include|!)|--|/\*|;)[^\n]{0,200}")


class Cue(StrEnum):
    FINAL = "final"
    WARNING = "warning"
    DRAFT = "draft"
    ALTERNATIVE = "alternative"
    USAGE = "usage"
    MAIN_PROGRAM = "main_program"


def cue_of(block: Block) -> Cue | None:
    """Returns what the sentence before a block, its heading or its first comment calls the block.

    Earlier sentences are mostly about the previous block, so they can only show that this one corrects it.
    """
    *earlier, last = _SENTENCE_END.split(block.introduction.strip())
    comment = _FIRST_COMMENT.match(block.code)
    about_it = f"{last}\n{comment[0] if comment else ''}"
    cue = next((cue for cue in Cue if _patterns()[cue].search(about_it)), None)
    if cue in (None, Cue.ALTERNATIVE) and _patterns()["retraction"].search(" ".join([*earlier, last])):
        return Cue.FINAL
    return cue


def has_long_introduction(block: Block) -> bool:
    """Returns whether more than one sentence introduces a block.

    The others may retract the previous block.
    """
    return _SENTENCE_END.search(block.introduction.strip()) is not None


def is_another_program(block: Block, earlier: Block) -> bool:
    """Returns whether the prose gives a block another role than the earlier one, as in client and server."""
    roles, earlier_roles = (
        set(_patterns()["party"].findall(introduced.introduction.lower())) for introduced in (block, earlier)
    )
    return not roles <= earlier_roles


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    return {
        name: re.compile("|".join(patterns), re.IGNORECASE | re.MULTILINE) for name, patterns in table.items()
    }
