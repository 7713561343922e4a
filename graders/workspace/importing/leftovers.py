"""Explains why a file that comes with a benchmark's results holds nothing to import."""

import re
from typing import Any

from graders.files.columns import LAST_RESORT, ROLES
from graders.files.inputs import InputFile
from graders.files.locations import Format
from graders.files.logs import HarnessLog

_SCORE = re.compile(r"(?i)pass[@_](?:at_)?\d+|accuracy|n-shot")


def cause(file: InputFile) -> str:
    """Returns the reason, if it is a known one."""
    if isinstance(file, HarnessLog):
        return (
            f"it is a log of {file.harness}, but its task {file.task} is no known code benchmark,"
            " and has no tests. --benchmark custom would compile its replies"
        )
    if file.location.format is Format.ARRAY:
        return "the array holds no letters, so it is no list of answers"
    if file.has("prompt", "tests", "input_reasoning", "output_reasoning") and not file.has("code"):
        return (
            "it is CRUXEval-X's second copy of its few-shot examples. Those of `datasets/examples` are used"
        )
    if not file.is_json or file.count(*ROLES["reply"], *LAST_RESORT):
        return ""
    if _has_scores(file.document or file.known_by[:1]) or _is_all_numbers(file.document):
        return "it holds only scores, and no replies. Import the file of samples that they were computed from"
    if file.known_by and all(isinstance(row, str) for row in file.known_by):
        return (
            "it is a list of texts without ids, such as a harness's references. Replies need a column's name"
        )
    return ""


def _has_scores(value: Any, depth: int = 3) -> bool:
    if isinstance(value, dict) and any(map(_SCORE.fullmatch, value)):
        return True
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and any(_has_scores(item, depth - 1) for item in inner)


def _is_all_numbers(value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value) and all(map(_is_all_numbers, value.values()))
    return isinstance(value, int | float)
