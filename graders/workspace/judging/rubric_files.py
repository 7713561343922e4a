"""Reading a user's rubric, as any editor may have saved it."""

import codecs
from pathlib import Path

from graders.files import limits
from graders.model.errors import UserError
from toolchains.errors import reason

_MOST_BYTES = 1 << 20


def read(path: Path) -> str:
    """Returns a rubric's text. It is the same whatever the encoding and the line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UserError(f"{path}: {reason(error)}") from error
    if len(data) > _MOST_BYTES:
        raise UserError(f"{path}: a rubric may hold at most {limits.shown(_MOST_BYTES)}.")
    text = _decoded(data)
    if text is None or "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
        raise UserError(f"{path}: this is not plain text. Save the rubric as a text file in UTF-8.")
    if not text.strip():
        raise UserError(f"{path}: the rubric is empty. Write what a reply has to do in order to pass.")
    return "\n".join(text.strip().splitlines())


def _decoded(data: bytes) -> str | None:
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        # Windows' Western code page has a few accents and quotes. Any other script would be garbled by it.
        is_western = not is_wide and 10 * sum(byte > 127 for byte in data) < len(data)
        return data.decode("cp1252", errors="replace") if is_western else None
