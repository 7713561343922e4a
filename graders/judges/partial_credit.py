"""Running the tests after a failure, for partial credit. This is the part that all judges share."""

from collections.abc import Sequence
from dataclasses import replace

from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.verdict import TestResult, Verdict

_TIMEOUTS_IN_A_ROW, _TIMEOUTS_IN_ALL = 3, 10


def reason_to_stop(results: Sequence[TestResult]) -> str:
    """Returns why no further test should run after these results, or "" to go on.

    Repeated timeouts stop the run, because each one costs the whole time limit.
    """
    timeouts = [result.status is Status.TIMEOUT for result in results]
    if sum(timeouts[-_TIMEOUTS_IN_A_ROW:]) == _TIMEOUTS_IN_A_ROW:
        return f"{_TIMEOUTS_IN_A_ROW} tests in a row timed out."
    return f"{sum(timeouts)} tests timed out." if sum(timeouts) >= _TIMEOUTS_IN_ALL else ""


def not_run(name: str, test: StdinTest, reason: str) -> TestResult:
    return TestResult(Status.PENDING, test, "", name, reason.partition("\n")[0][:300])


def with_results(verdict: Verdict, results: tuple[TestResult, ...]) -> Verdict:
    """Returns the verdict with the result of every test, and with a note on how many passed."""
    counted = replace(verdict, tests=results, progress=None, run_all=None)
    if verdict.status is Status.PASSED:
        return counted
    passed, total, _ = counted.counts
    note = "A reply that cheats gets no credit." if counted.is_cheat else f"{passed} of {total} tests passed."
    if pending := [result for result in results if result.status is Status.PENDING]:
        note += f" {len(pending)} {'was' if len(pending) == 1 else 'were'} not run: {pending[-1].message}"
    return replace(counted, message=f"{verdict.message}\n\n{note}".strip())
