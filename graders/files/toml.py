"""Reads the TOML that people write by hand: benchmark files and run files."""

import re
import tomllib
from typing import Any

from graders.files.errors import BadFileError


def parsed(text: str) -> dict[str, Any]:
    """Parses TOML. Raises BadFileError, which quotes the flawed line so that an invisible character shows."""
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"\(at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].removesuffix("\r") if place else ""
        quoted = f". The line is {line[:60]!r}" if line else ""
        raise BadFileError(f"it is not valid TOML: {error}{quoted}") from error
