"""Writing a file as a reply would give it whole."""

import re

from graders.languages import names


def listing(path: str, text: str) -> str:
    """Returns the file's path, followed by its text in a fence that none of its lines can close."""
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall(r"`+|$", text)))
    lines = text if text.endswith("\n") or not text else f"{text}\n"
    return f"{path}\n{fence}{names.tag_of_file(path)}\n{lines}{fence}\n"
