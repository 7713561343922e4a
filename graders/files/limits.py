"""Sets the limits on what an import accepts. Each limit is far above real use."""

import sys

from graders.files.errors import BadFileError

FILE_BYTES = 512 << 20
"""The largest size of one entry, or of a whole file whose reader does not take one entry at a time."""
STREAMED_BYTES = 256 << 30
"""The largest unpacked size of a file that is read one entry at a time."""
WORKBOOK_BYTES = 2 << 30
ARCHIVE_BYTES = 256 << 30
ARCHIVE_FILES = 1_000_000
PROJECT_BYTES = 200 << 20
"""The largest size of a project. With this much, it still fits into a job's scratch folder."""
PROJECT_FILES = 50_000
FOLDER_LEVELS = 100
JSON_LEVELS = 100
INTEGER_DIGITS = 50_000
"""The most digits in an integer.

There is a limit because reading a number takes quadratic time. It is above Python's own limit of 4,300, which
contests' tests exceed.
"""
sys.set_int_max_str_digits(INTEGER_DIGITS)
TEXT_CHARACTERS = 2_000_000
"""The length of the longest reply that is graded, and of the longest prompt that is kept whole."""


def shown(size: int) -> str:
    return f"{size >> 30} GB" if size >> 30 else f"{size >> 20} MB"


def bytes_in(value: object) -> int:
    """Returns the size of a text as UTF-8, or of all the texts and numbers in a row."""
    if isinstance(value, str):
        return len(value) if value.isascii() else len(value.encode(errors="replace"))
    if isinstance(value, dict):
        return sum(map(bytes_in, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(bytes_in, value))
    return len(value) if isinstance(value, bytes) else 1


def check_row(size: int) -> None:
    check(size, FILE_BYTES, "one of its rows")


def check(size: int, most: int, what: str = "it") -> None:
    if size > most:
        raise BadFileError(f"{what} holds more than {shown(most)}{'; split it' if what == 'it' else ''}")
