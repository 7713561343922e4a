"""Recognises outcomes that a broken toolchain could have produced, so that it is tested before they count."""

import re
from dataclasses import dataclass

from toolchains.job import REPORT, Job, Outcome, Step

_SOMETHING_IS_MISSING = re.compile(
    r"(?i)no such (?:file|module)|no module named|not found|permission denied|no space left|unable to"
    r"|failed to|(?:can't|cannot|could not) (?:access|build|execute|find|import|load|locate|open|read)"
)
_MISSING_IN_THE_PROGRAM = re.compile(
    r"cannot find (?:symbol|value|type|function)|in this scope|not found (?:in `|for )|failed to resolve: "
    r"|Cannot find (?:name|namespace|module) '|could not import [\w-]+\.\w+/"
)
"""Matches a compiler's message that the program lacks a name of its own, or a third-party library."""
_GUTTER = re.compile(r"\s*+\d*+\s*+\|")
"""Matches what GCC and rustc put before a quoted line of the program, and before the marks under it."""


@dataclass(frozen=True)
class Symptom:
    """What a step did that may not be the program's doing."""

    compiling: bool
    succeeded: bool
    text: str
    """The step's ending and the key line of its output, without numbers.

    It is empty if there was no output.
    """


def of(job: Job, outcome: Outcome) -> set[Symptom]:
    """Returns the symptoms in an outcome.

    A step has none if it points at a line of the program, or if it succeeds or reports without an error
    message.
    """
    symptoms = (_symptom(job, step, compiling=step is outcome.compile) for step in outcome.steps)
    return set(filter(None, symptoms))


def _symptom(job: Job, step: Step, *, compiling: bool) -> Symptom | None:
    if any(file.name == REPORT and file.content for file in step.fetched or ()) and not step.breached:
        return None
    complaint = (step.stderr if step.succeeded else step.output).strip()[-20_000:]
    if not complaint and (step.succeeded or (step.reports and not step.breached)):
        return None
    if step.breached or not complaint:
        return Symptom(compiling, step.succeeded, "")
    lines = complaint.splitlines()
    missing = _line_about_something_missing(lines, job)
    names = "|".join(re.escape(file.name) for file in job.files)
    if missing is None and re.search(rf"(?:{names})\W{{1,3}}(?:(?:on )?line )?\d", complaint):
        return None
    telling = re.sub(r"[0-9]+", "", (missing or lines[0])[:300])
    return Symptom(compiling, step.succeeded, f"{step.ending} {step.code} {telling}")


def _line_about_something_missing(lines: list[str], job: Job) -> str | None:
    """Returns the first line which says that something outside the program is missing.

    Lines that only quote the program are skipped.
    """
    candidates = [
        line
        for line in filter(_SOMETHING_IS_MISSING.search, lines)
        if not (_MISSING_IN_THE_PROGRAM.search(line) or _GUTTER.match(line))
    ]
    if not candidates:
        return None
    source = {line.strip() for file in job.files for line in file.text.splitlines()}
    return next((line for line in candidates if line.strip() not in source), None)
