"""Finds the lines of code at which an attempt failed, and the lines of the reply that hold that code."""

import re
from collections.abc import Iterator

from graders.model.attempt import Attempt
from graders.model.status import FAILED, Status
from graders.replies.parsed import parse_reply
from toolchains import languages

_BROKEN_RULE = re.compile(r"(?m)^([^\s:]+):([1-9][0-9]{0,6}): error: ")
"""Matches the form in which a scorer, which runs no compiler, names a line."""


def failing_lines(attempt: Attempt) -> dict[str, set[int]]:
    """Returns the numbers of the lines at which an attempt failed, by file name."""
    language = languages.BY_NAME.get(attempt.language)
    if language is None or attempt.status not in FAILED:
        return {}
    outputs = [f"{step.stdout}\n{step.stderr}" for step in attempt.evidence.steps]
    lines: dict[str, set[int]] = {}
    if attempt.status == Status.COMPILE_ERROR:
        errors = language.diagnostics.errors("".join(outputs[:1]))
        shown = [error for error in errors if error.text.partition("\n")[0] in attempt.message]
        for error in shown or errors:
            if error.line:
                lines.setdefault(error.file, set()).add(error.line)
        return lines
    for file, number in _BROKEN_RULE.findall(attempt.message):
        if file in attempt.evidence.files and not outputs:
            lines.setdefault(file, set()).add(int(number))
    if lines:
        return lines
    mention = re.escape(attempt.evidence.file_name) + r"""["']?(?::|\(|[,:]? (?:on )?line )([0-9]{1,7})"""
    numbers = {int(number) for output in outputs for number in re.findall(mention, output)} - {0}
    if attempt.status != Status.RUNTIME_ERROR or not numbers:
        numbers = {attempt.answer.line} if attempt.answer and attempt.answer.line else numbers
    return {attempt.evidence.file_name: numbers} if numbers else {}


def graded_lines(reply: str, attempt: Attempt) -> set[int]:
    """Returns the numbers of the reply's lines that hold what was graded, counted from 1."""
    if attempt.answer:
        return _span(reply, attempt.answer.given)
    graded = _stripped("\n".join(attempt.evidence.files.values()))
    codes = [_stripped(block.code) for block in parse_reply(reply).blocks]
    taken = [code for code in codes if f"\n{code}\n" in f"\n{graded}\n"]
    # No block was graded as it stands, so take the one that shares most with the graded code.
    if not taken and codes and attempt.evidence.code:
        known = set(graded.split("\n"))
        taken = [
            max(
                reversed(codes), key=lambda code: sum(len(line) for line in code.split("\n") if line in known)
            )
        ]
    return {line for code in taken for line in _span(_stripped(reply), code)}


def stretches(reply: str) -> Iterator[tuple[list[str], bool]]:
    """Splits a reply's lines into stretches, each with whether it is code.

    A reply without fences is all code.
    """
    lines = reply.split("\n")
    fences = [number for number, line in enumerate(lines) if line.lstrip().startswith(("```", "~~~"))]
    start, is_code = 0, not fences
    for fence in fences:
        end = fence if is_code else fence + 1
        if end > start:
            yield lines[start:end], is_code
        start, is_code = end, not is_code
    if lines[start:]:
        yield lines[start:], is_code


def _stripped(text: str) -> str:
    """Strips the indentation and `>` marks that a Markdown list or quotation puts before a block's lines."""
    return "\n".join(line.strip().lstrip("> ") for line in text.rstrip().split("\n"))


def _span(text: str, piece: str) -> set[int]:
    """Returns the numbers of the lines that the last occurrence of `piece` in `text` covers."""
    start = text.rfind(piece) if piece.strip() else -1
    first = text.count("\n", 0, start) + 1
    return set(range(first, first + piece.rstrip().count("\n") + 1)) if start >= 0 else set()
