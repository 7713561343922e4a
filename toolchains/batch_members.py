"""Names the programs in a batch.

The names show which program a compiler's error is about, and are removed from the programs' outputs.
"""

import re

WORD = "batched"
"""A program that has this word anywhere joins no batch."""
_NAME = re.compile(rf"{WORD}\d+")
_TRACE = re.compile(rf"_{WORD}\d+|{WORD}\d+::")


def name(number: int) -> str:
    return f"{WORD}{number}"


def file_stem(member: str) -> str:
    return f"main_{member}"


def named_in(output: str) -> set[str]:
    return set(_NAME.findall(output))


def without_names(output: str) -> str:
    """Returns a member's output with its file and functions named as they are when it is built alone."""
    return _TRACE.sub("", output)
