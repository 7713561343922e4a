"""Reads a user's rubric, in whatever encoding an editor may have saved it."""

import json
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
    text = data.decode(json.detect_encoding(data), errors="replace")
    if "\ufffd" in text or "\0" in text or text.startswith(("{\\rtf", "%PDF-")):
        raise UserError(f"{path}: this is not plain text in UTF-8. Save the rubric as that.")
    if not text.strip():
        raise UserError(f"{path}: the rubric is empty. Write what a reply has to do in order to pass.")
    return "\n".join(text.strip().splitlines())
