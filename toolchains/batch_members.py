"""The names that programs have in a batch. They show whom a compiler blames, and are taken out of outputs."""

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
    """What a member has printed, with its file and its functions named as they are when it is built alone."""
    return _TRACE.sub("", output)
