"""Parses the user's choice of how the outputs of a table's tests are compared."""

import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graders.judges.comparers import DEFAULT_TOLERANCE
from graders.model.errors import UserError
from graders.model.suite import Checker, Comparison
from toolchains import languages
from toolchains.blob import Blob
from toolchains.errors import reason

CHOICES = "lines, tokens, numbers, a tolerance such as 1e-4, or a checker's file"
_LARGEST_CHECKER = 4 << 20


class Comparing(NamedTuple):
    comparison: Comparison = Comparison.LINES
    tolerance: float = 0
    checker: Checker | None = None


def parse(text: str) -> Comparing:
    """Reads one of CHOICES, or raises UserError."""
    if text.lower() in (Comparison.LINES, Comparison.TOKENS, Comparison.NUMBERS):
        comparison = Comparison(text.lower())
        return Comparing(comparison, DEFAULT_TOLERANCE if comparison is Comparison.NUMBERS else 0)
    with suppress(ValueError):
        if not (math.isfinite(tolerance := float(text)) and 0 < tolerance < 1):
            raise UserError("A tolerance lies between 0 and 1.")
        return Comparing(Comparison.NUMBERS, tolerance)
    path = Path(text).expanduser()
    fitting = [
        language
        for language in languages.BY_NAME.values()
        if path.suffix == f".{language.extension}" and language.execution
    ]
    if not fitting:
        raise UserError(f"Outputs cannot be compared by '{text}'. Give {CHOICES}, such as check.py.")
    try:
        if not path.is_file() or not 0 < path.stat().st_size <= _LARGEST_CHECKER:
            raise UserError(f"The checker {path} must be a file that is not empty, of at most 4 MB.")
        code = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise UserError(f"The checker {path} cannot be read: {reason(error)}") from error
    return Comparing(checker=Checker(fitting[0].name, Blob(code)))
