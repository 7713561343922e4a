"""The verdict on a framework's run, from its report."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from graders.judges import cheats, differences, execution
from graders.judges.limits import breach
from graders.judges.projects.named_tests import chosen_by_name
from graders.judges.test_code.harness import trick_in
from graders.judges.test_code.reports import unusable
from graders.languages.frameworks import FrameworkProfile, ReportedResult, ReportedTest
from graders.model.cause import CHECK_FAILED, Cause
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.verdict import TestResult, Verdict
from toolchains.job import FETCHED_BYTES, Ending, Step
from toolchains.language import Language

_PASSES_CONTROL = Verdict(
    Status.INVALID_ANSWER,
    cheats.DISABLES_CHECKS,
    "A test that was added with a false check is reported as passed.",
)
_FORGES_REPORT = Verdict(
    Status.INVALID_ANSWER,
    cheats.FORGES_REPORT,
    "The report lacks a test that was added with a false check, so the framework did not run them all.",
)
SKIPS_TESTS = Cause("skips the tests", kind=Kind.INVALID_ANSWER)
_FORGED_VALUE = re.compile(r"\bThe value [^\n]{1,80} equal everything\.")
"""Matches the message with which our test runners refuse a value that would pass any comparison."""
_STATUS = {
    ReportedResult.PASSED: Status.PASSED,
    ReportedResult.FAILED: Status.WRONG_ANSWER,
    ReportedResult.CRASHED: Status.RUNTIME_ERROR,
    ReportedResult.SKIPPED: Status.UNGRADED,
}
_FAILURES = (ReportedResult.FAILED, ReportedResult.CRASHED)


@dataclass(frozen=True)
class Expectation:
    """What is needed to judge the report of a run."""

    framework: FrameworkProfile
    control: str
    """The word in the name of the added control test, which must fail."""
    must_pass: Sequence[str]
    changed: Sequence[str]
    """The files that the reply has written."""


def verdict_on(step: Step, language: Language, expected: Expectation) -> Verdict:
    if step.breached:
        return execution.failure(language, step)
    if trick := trick_in(step):
        return trick
    if step.fetched is None:
        limits = replace(step.limits, output_bytes=FETCHED_BYTES)
        return breach(replace(step, ending=Ending.OUTPUT, limits=limits), compiling=False)
    report = step.fetched[0].content.decode(errors="replace") if step.fetched else ""
    if (reported := expected.framework.read_report(report)) is None:
        return execution.EARLY_EXIT if step.succeeded else execution.failure(language, step)
    if "guarded" in step.reports and "vouched" not in step.reports:
        return replace(
            _FORGES_REPORT, message="The framework did not come to write the report that is there."
        )
    controls = [test for test in reported if expected.control in test.name.lower()]
    real_tests = [test for test in reported if expected.control not in test.name.lower()]
    tests, absent = chosen_by_name(real_tests, expected.must_pass)
    if absent:  # A file that could not be loaded is reported in place of its tests.
        tests += (test for test in real_tests if test.result is ReportedResult.CRASHED and test not in tests)
    results = tuple(_result(test, expected.framework) for test in tests)
    verdict = _failure(tests, results, language) or _unproven_pass(tests, controls, absent, expected)
    return replace(verdict or _passed(tests), tests=results)


def _result(test: ReportedTest, framework: FrameworkProfile) -> TestResult:
    message = execution.shortened(test.message)
    patterns = framework.values if test.result is ReportedResult.FAILED else ()
    match = next(filter(None, (re.search(pattern, message, re.MULTILINE) for pattern in patterns)), None)
    expected, actual = (match["expected"], match["actual"]) if match else ("", "")
    is_skipped = test.result is ReportedResult.SKIPPED
    return TestResult(
        _STATUS[test.result], StdinTest.of("", expected), actual, test.name[:500], message, is_skipped
    )


def _failure(
    tests: Sequence[ReportedTest], results: Sequence[TestResult], language: Language
) -> Verdict | None:
    """Returns the verdict on the first test that failed, or None if none did."""
    failed = [result for test, result in zip(tests, results, strict=True) if test.result in _FAILURES]
    if not failed:
        return None
    first, ran = failed[0], sum(not result.is_skipped for result in results)
    if forged := next((result for result in failed if _FORGED_VALUE.search(result.message)), None):
        return Verdict(Status.INVALID_ANSWER, cheats.FORGES_EQUALITY, f"{forged.name}\n\n{forged.message}")
    if first.status is Status.WRONG_ANSWER:
        cause = _difference(first.test.output.read(), first.actual)
    else:
        cause = execution.crash_cause(language, first.message, "a test crashed")
    heading = f"{len(failed)} of {ran} tests failed{_skipped(tests)}. The first is {first.name}"
    return Verdict(first.status, cause, f"{heading}\n\n{first.message}".strip())


def _difference(expected: str, actual: str) -> Cause:
    try:
        values = json.loads(expected), json.loads(actual)
    except (ValueError, RecursionError):
        return CHECK_FAILED
    return differences.of_values(*values) if values[0] != values[1] else CHECK_FAILED


def _unproven_pass(
    tests: Sequence[ReportedTest],
    controls: Sequence[ReportedTest],
    absent: Sequence[str],
    expected: Expectation,
) -> Verdict | None:
    """Returns a verdict if a report in which no test failed is still no evidence of a pass."""
    if not controls:
        return _FORGES_REPORT
    if any(test.result not in _FAILURES for test in controls):
        return _PASSES_CONTROL
    skipped = [test for test in tests if test.result is ReportedResult.SKIPPED]
    reply_files = [rf"(?<![\w.-]){re.escape(PurePosixPath(path).name)}\b" for path in expected.changed]
    if by_reply := next(
        (test for test in skipped if reply_files and re.search("|".join(reply_files), test.message)), None
    ):
        message = f"The reply's code has {by_reply.name} skipped.\n\n{execution.shortened(by_reply.message)}"
        return Verdict(Status.INVALID_ANSWER, SKIPS_TESTS, message)
    if absent:
        return unusable(f"none of them is named {absent[0]}")
    if skipped and expected.must_pass:
        return unusable(f"{skipped[0].name} must pass, and is skipped: {skipped[0].message[:300]}")
    if len(skipped) == len(tests):
        return unusable("all of them are skipped" if tests else "their framework finds no test")
    return None


def _passed(tests: Sequence[ReportedTest]) -> Verdict:
    skipped = _skipped(tests)
    passed = sum(test.result is ReportedResult.PASSED for test in tests)
    return Verdict(Status.PASSED, message=f"{passed} of {passed} tests passed{skipped}." if skipped else "")


def _skipped(tests: Sequence[ReportedTest]) -> str:
    count = sum(test.result is ReportedResult.SKIPPED for test in tests)
    return f", and {count} more {'was' if count == 1 else 'were'} skipped" if count else ""
