"""Running test code so that its checks can be counted, for partial credit."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from graders.judges import execution, partial_credit
from graders.judges.test_code import running
from graders.judges.test_code.dividing import CountedTest, DividedTests
from graders.languages.profiles import parse, profile_of
from graders.model.status import FAILED, Status
from graders.model.suite import NEXT_PIECE, StdinTest
from graders.model.text import one_line
from graders.model.verdict import Grading, Jobs, TestResult, Verdict
from graders.syntax.outline import Span
from toolchains.job import Files
from toolchains.language import Language

_MOST_RUNS = 300
_VALUE_LINE = re.compile(r"\n(?:Expected|Actual): .*")
_WHOLE = CountedTest("the test code", Span(0, 0))


def run_tests(
    language: Language,
    code: str,
    tests: str,
    entry_point: str,
    seconds: float | None,
    other_files: Files = (),
) -> Grading:
    """Runs the test code as a whole. The verdict can run its checks one by one later, to count them."""
    run = partial(
        running.run_tests, language, code, entry_point=entry_point, seconds=seconds, other_files=other_files
    )
    verdict = yield from run(tests)
    named = tuple(
        result if result.name else _result(one_line(result.test.input.read(), 200), verdict)
        for result in verdict.tests
    )
    run_all = partial(_run_all, run, language.name, code, tests, verdict)
    return replace(verdict, tests=named, run_all=run_all)


def _run_all(
    run: Callable[[str], Grading], language: str, code: str, tests: str, verdict: Verdict
) -> Jobs[tuple[TestResult, ...]]:
    form, pieces = profile_of(language).form, tests.split(NEXT_PIECE)
    counter = _Counter(run, code)
    for piece in pieces:
        is_known = len(pieces) == 1 or verdict.status is Status.PASSED
        checks = DividedTests(parse(piece, language), form.check if form else "")
        yield from counter.add(checks, verdict if is_known else (yield from counter.run(piece)))
    return tuple(counter.results)


class _Counter:
    """Finds the result of each test by running it after those before it that have passed.

    So a test may depend on earlier ones. While tests pass, twice as many are added each time.
    """

    def __init__(self, run: Callable[[str], Grading], code: str) -> None:
        self._run, self._code, self._runs = run, code, 0
        self.results: list[TestResult] = []

    def run(self, tests: str) -> Grading:
        """Runs some test code.

        After too many runs or timeouts, returns a pending verdict with the reason instead.
        """
        self._runs += 1
        if self._runs > _MOST_RUNS:
            return Verdict(Status.PENDING, message=f"The test code has been run {_MOST_RUNS} times.")
        if reason := partial_credit.reason_to_stop(self.results):
            return Verdict(Status.PENDING, message=reason)
        return (yield from self._run(tests))

    def add(self, divided: DividedTests, whole: Verdict) -> Jobs[None]:
        """Adds the results of one piece of test code, given the verdict on all of it."""
        checks = [check for check in divided.checks if not check.is_skipped] or [_WHOLE]
        if whole.status in FAILED and len(checks) > 1:
            yield from self._add_each(divided, checks, whole)
        else:
            self.results += (_result(check.name, whole) for check in checks)
        self.results += (
            TestResult(Status.UNGRADED, StdinTest.of("", ""), "", check.name, is_skipped=True)
            for check in divided.checks
            if check.is_skipped
        )

    def _add_each(self, divided: DividedTests, checks: list[CountedTest], whole: Verdict) -> Jobs[None]:
        passed: set[CountedTest] = set()
        wrong: set[CountedTest] = set()
        position, step = 0, 1
        while position < len(checks):
            tried = checks[position : position + step]
            if len(passed) + len(tried) == len(checks):
                verdict = whole
            else:
                verdict = yield from self.run(divided.keeping({*passed, *tried}, wrong, self._code))
            if verdict.status is Status.PENDING:
                tried = checks[position:]
            elif verdict.status is Status.PASSED:
                passed.update(tried)
            elif len(tried) > 1:
                step = 1
                continue
            elif verdict.status is Status.WRONG_ANSWER:
                wrong.update(tried)
            self.results += (_result(check.name, verdict) for check in tried)
            position += len(tried)
            step = 2 * step if verdict.status is Status.PASSED else 1


def _result(name: str, verdict: Verdict) -> TestResult:
    if verdict.status is Status.PASSED:
        return TestResult(Status.PASSED, StdinTest.of("", ""), "", name)
    status, message = verdict.status, execution.shortened(verdict.message)
    if verdict.is_cheat:
        status = Status.INVALID_ANSWER
    elif status is Status.COMPILE_ERROR:
        status, message = Status.UNGRADED, f"It does not compile apart from the other tests.\n{message}"
    failed = next((result for result in verdict.tests if result.status in FAILED), None)
    values = (failed.test, failed.actual) if failed else (StdinTest.of("", ""), "")
    if failed and failed.actual:
        message = _VALUE_LINE.sub("", message)
    return TestResult(status, *values, name, message)
