"""Grades one row, which has a reply and its tests in the columns that a table would have."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from graders.benchmarks import grading
from graders.benchmarks.reader_types import ImportOptions
from graders.benchmarks.registry import TABLES
from graders.files.columns import is_of_tests
from graders.files.errors import BadFileError
from graders.model.attempt import Attempt, Evidence
from graders.model.cause import NO_TESTS, UNUSABLE_TESTS, Cause, cause_of
from graders.model.reply import Reply
from graders.model.resolution import Decider, Resolution
from graders.model.status import Status
from graders.model.verdict import Jobs, TestResult, Verdict
from graders.standalone.executors import Executor
from toolchains.job import FaultError

_BESIDE_TESTS = ("reply", "language", "prompt", "id")


class GradedRow(NamedTuple):
    reply: Reply | None
    """The reply as it was read, or None if the row was not graded at all."""
    attempt: Attempt
    """The verdict, as an attempt that belongs to no sample yet."""
    unused: Sequence[str] = ()
    """The columns that look like tests, and were not used."""
    tests: Sequence[TestResult] = ()


class RowOptions(NamedTuple):
    reading: ImportOptions = ImportOptions()
    seconds: float | None = None
    needs_tests: bool = False
    """Whether a row without tests is ungraded. Otherwise its code is only compiled."""
    keeps_evidence: bool = False
    all_tests: bool = False


async def grade(executor: Executor, row: Mapping[str, Any], options: RowOptions) -> GradedRow:
    """Grades a row as `import` and `grade` would. If that is impossible, the row is ungraded."""
    try:
        return await executor.drive(_grading(row, options))
    except FaultError as error:
        return _ungraded(cause_of(error.fault), error.fault.message)


def _grading(row: Mapping[str, Any], options: RowOptions) -> Jobs[GradedRow]:
    try:
        reply, ignored = TABLES.read_row(row, options.reading)
    except (BadFileError, ValueError, TypeError, RecursionError) as error:
        # A request has no file's entries and no flags, so the message does not mention them.
        complaint = re.sub(r"\Aentry 1: |[.?] [\w ]+ with --[\w-]+\Z", "", str(error))
        return _ungraded(UNUSABLE_TESTS, f"The sample cannot be read: {complaint}.")
    if reply.suite is None and (options.needs_tests or options.reading.columns or any(map(is_of_tests, row))):
        other_columns = ", ".join(name for name in row if name not in _BESIDE_TESTS)
        message = f"No test was found in: {other_columns}." if other_columns else "The sample has no tests."
        verdict = Verdict(Status.UNGRADED, NO_TESTS, message)
        resolution = Resolution(
            reply.fixed_language, Decider.LABEL if reply.fixed_language else Decider.NOTHING
        )
    else:
        verdict, resolution = yield from grading.grade(
            TABLES, reply, seconds=options.seconds, all_tests=options.all_tests
        )
    notes = (f"The column `{name}` looks like tests, and was not used." for name in ignored)
    attempt = Attempt.of(
        replace(verdict, message="\n\n".join(filter(None, (verdict.message, *notes)))),
        Evidence.of(verdict, reply.suite) if options.keeps_evidence else Evidence(),
        sample_id=0,
        graded_by=TABLES.graded_by(reply, None, resolution.language),
        language=resolution.language,
        language_source=resolution.decider,
    )
    return GradedRow(reply, replace(attempt, cache_key=""), ignored, verdict.tests)


def _ungraded(cause: Cause, message: str) -> GradedRow:
    return GradedRow(None, Attempt.of(Verdict(Status.UNGRADED, cause, message), Evidence(), sample_id=0))
