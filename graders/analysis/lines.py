"""Where in the code an attempt failed."""

from store.tables import Attempt
from toolchains import languages


def failing_lines(attempt: Attempt) -> dict[str, set[int]]:
    """By file name."""
    language = languages.BY_NAME.get(attempt.language)
    lines: dict[str, set[int]] = {}
    for step in attempt.steps:
        for error in language.diagnostics.errors(f"{step['stdout']}\n{step['stderr']}") if language else ():
            if error.line:
                lines.setdefault(error.file, set()).add(error.line)
    return lines
