"""Reads a project's `compile_flags.txt`, which has one compiler flag on each line."""

import re

from toolchains.job import Files

NAME = "compile_flags.txt"
_SAFE_FLAG = re.compile(
    r"-W[a-z][\w+-]+(?:=[\w+-]+)?|-D\w+(?:=[^\0]*)?|-std=(?:c|gnu)\+\+\w+|-I(?!/|.*\.\.)[\w./+-]+|-O[0-3gsz]?"
    r"|-f(?!plugin|syntax-only|diagnostics)[a-zA-Z][\w+-]*(?:=[\w,+-]+)?|-l\w[\w.+-]*|-pthread"
)
"""Matches the flags that are accepted.

None of them passes a flag to another program, loads a plug-in or names a file outside the project.
"""


def _lines(files: Files) -> list[str]:
    text = next((file.text for file in files if file.name == NAME), "")
    return [line.strip() for line in text.splitlines() if line.strip()]


def accepted(files: Files) -> list[str]:
    return [line for line in _lines(files) if _SAFE_FLAG.fullmatch(line)]


def refused(files: Files) -> list[str]:
    return [line for line in _lines(files) if not _SAFE_FLAG.fullmatch(line)]
