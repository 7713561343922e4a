"""Grading a function by what it returns. Values leave its process as text, and are compared here."""

import math
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

from graders.judges import compilation, differences, execution, partial_credit
from graders.judges.execution import RunRecord
from graders.judges.limits import breach
from graders.model.cause import FLAWED_PROBLEM, WITHIN_TOLERANCE, Cause
from graders.model.status import Status
from graders.model.suite import CallTest, StdinTest, Suite
from graders.model.text import one_line
from graders.model.verdict import Grading, Jobs, Progress, TestResult, Verdict
from toolchains.blob import Blob
from toolchains.job import Ending, Files, Job, Limits, Mode, ProgramRun, Step, checksum
from toolchains.language import Language
from toolchains.languages.python.python_harness import values

_LARGEST_OUTPUT = 16 << 20
_LONGEST_SHOWN = 1 << 20
_REFERENCE_SECONDS = 60
_REFERENCE_FACTOR = 4
_TOO_LARGE = Cause("value too large to compare")


class Accepts(Protocol):
    def __call__(self, test: CallTest, expected: Any, actual: Any) -> bool: ...


@dataclass(frozen=True)
class CallRules:
    seconds: float
    """The CPU time allowed for one call."""
    accepts: Accepts
    lenient: Accepts | None = None
    """A looser comparison. A failure counts in the lenient score if this accepts every value."""
    total_seconds: float = math.inf
    memory_mb: int = execution.MEMORY_MB
    reference: Files = ()
    """The program that computes the expected values, if the tests have none.

    If it is slow, the limits rise.
    """
    has_fixed_time: bool = False
    """Whether the user has set the time limit, so that the reference does not raise it."""


class _Answers(NamedTuple):
    """The values that a program's calls returned, as text, and its verdict if it did not answer them all."""

    lines: list[str]
    failure: Verdict | None
    slowest: float = 0
    seconds: float = 0
    has_started: bool = True
    """Whether the program got as far as its first call."""


def run_tests(language: Language, files: Files, suite: Suite, rules: CallRules) -> Grading:
    """Calls the program's function for each test, and returns the verdict on the first call that fails."""
    tests, reference = suite.call_tests, None
    if rules.reference:
        reference = _Caller(
            language, rules.reference, suite, replace(rules, seconds=_REFERENCE_SECONDS), is_reference=True
        )
        known = yield from reference.answer_all()
        if known.failure:
            return _verdict_for_failed_reference(known.failure)
        tests = tuple(CallTest(test.input, Blob(line)) for test, line in zip(tests, known.lines, strict=True))
        seconds = (
            rules.seconds if rules.has_fixed_time else max(rules.seconds, _REFERENCE_FACTOR * known.slowest)
        )
        total = max(rules.total_seconds, _REFERENCE_FACTOR * known.seconds)
        rules = replace(rules, seconds=seconds, total_seconds=total)
    caller = _Caller(language, files, replace(suite, call_tests=tests), rules)
    verdict, first_miss = yield from _until_failure(caller, reference, rules)
    return replace(
        caller.record.on(verdict), run_all=partial(_run_rest, caller, reference, rules, first_miss)
    )


def _until_failure(
    caller: "_Caller", reference: "_Caller | None", rules: CallRules
) -> Jobs[tuple[Verdict, Verdict]]:
    """Makes the calls until one really fails.

    Returns the overall verdict, and the verdict on the first call that did not pass. They differ if that call
    was only a near miss, within the lenient tolerance.
    """
    tests, position, near_miss = caller.tests, 0, None
    while position < len(tests):
        answers = yield from caller.answer_from(position)
        for test, line in zip(tests[position:], answers.lines, strict=False):
            if line != test.output.read():
                wrong = yield from _compare(test, line, position, caller, reference, rules)
                if wrong and wrong.cause != WITHIN_TOLERANCE:
                    return wrong, near_miss or wrong
                near_miss = near_miss or wrong
            position += 1
        if answers.failure:
            return answers.failure, near_miss or answers.failure
    verdict = near_miss or Verdict(Status.PASSED, progress=Progress(position, position))
    return verdict, verdict


def _run_rest(
    caller: "_Caller", reference: "_Caller | None", rules: CallRules, first_miss: Verdict
) -> Jobs[tuple[TestResult, ...]]:
    """Makes the calls after the first that did not pass, and returns the results of all."""
    tests = caller.tests
    results = [
        *map(caller.passing_at, range(first_miss.progress.passed if first_miss.progress else 0)),
        *first_miss.tests,
    ]
    reason, most = "", len(tests)
    while len(results) < len(tests) and not (reason := caller.reason_to_stop(results)):
        answers = yield from caller.answer_from(len(results), most)
        if answers.failure and not answers.has_started:
            reason = "The program fails before its first call."
            break
        for position, line in enumerate(answers.lines, len(results)):
            wrong = None
            if line != tests[position].output.read():
                wrong = yield from _compare(tests[position], line, position, caller, reference, rules)
            results += wrong.tests if wrong else [caller.passing_at(position)]
        results += answers.failure.tests if answers.failure else ()
        # The next batch is kept small, so that a program that keeps crashing is not sent all tests each time.
        most = 4 * len(answers.lines) + 4
    left = (caller.passing_at(position) for position in range(len(results), len(tests)))
    return (*results, *(partial_credit.not_run(result.name, result.test, reason) for result in left))


def _verdict_for_failed_reference(failure: Verdict) -> Verdict:
    if failure.status is Status.UNGRADED:
        return Verdict(Status.UNGRADED, failure.cause, failure.message, outcome=failure.outcome)
    message = f"The reference solution fails here, so no value is expected. {failure.message}"
    return Verdict(Status.UNGRADED, FLAWED_PROBLEM, message)


def _compare(
    test: CallTest, line: str, position: int, caller: "_Caller", reference: "_Caller | None", rules: CallRules
) -> Jobs[Verdict | None]:
    expected, actual = _decoded(test.output.read()), _decoded(line)
    if reference and isinstance(expected, values.Abridged):
        expected = yield from reference.in_full(position, expected)
    if isinstance(actual, values.Abridged):
        actual = yield from caller.in_full(position, actual)
    abridged = [value for value in (expected, actual) if isinstance(value, values.Abridged)]
    status, cause = Status.WRONG_ANSWER, None
    if len(abridged) == 2 and abridged[0][:2] == abridged[1][:2]:
        status, cause = Status.UNGRADED, _TOO_LARGE
    elif rules.accepts(test, expected, actual):
        return None
    elif rules.lenient and rules.lenient(test, expected, actual):
        cause = WITHIN_TOLERANCE
    cause = cause or differences.of_values(expected, actual)
    wanted, given = differences.shown(expected), differences.shown(actual)
    verdict = Verdict(status, cause, f"Expected: {wanted}\nActual:   {given}")
    return caller.failing_at(position, verdict, wanted, given)


def _decoded(line: str) -> Any:
    try:
        return values.decode(line)
    except (ValueError, TypeError, LookupError, RecursionError):
        return values.Opaque("unreadable")


class _Caller:
    """Runs the jobs that call one program with a suite's arguments."""

    def __init__(
        self, language: Language, files: Files, suite: Suite, rules: CallRules, *, is_reference: bool = False
    ) -> None:
        self.record, self._language = RunRecord(), language
        self._files, self._suite, self._rules, self._is_reference = files, suite, rules, is_reference
        self._seconds = 0.0
        self.tests = suite.call_tests

    def reason_to_stop(self, results: Sequence[TestResult]) -> str:
        if self._seconds > self._rules.total_seconds:
            return f"The calls have taken more than {self._rules.total_seconds:g} s in all."
        return partial_credit.reason_to_stop(results)

    def answer_all(self) -> Jobs[_Answers]:
        lines: list[str] = []
        slowest = 0.0
        while len(lines) < len(self.tests):
            answers = yield from self.answer_from(len(lines))
            if answers.failure:
                return answers
            lines += answers.lines
            slowest = max(slowest, answers.slowest)
        return _Answers(lines, None, slowest, self._seconds)

    def answer_from(self, position: int, most: int | None = None) -> Jobs[_Answers]:
        """Runs one job, which answers at least one call or fails. It may end before the last."""
        batch = execution.next_batch(self.tests, position, most)
        # Each part of the suite gets its own run, so that the job can end when an early, smaller part fails.
        ends = (end - position for end in accumulate(part.size for part in self._suite.parts))
        cuts = [
            0,
            *sorted({end for end in ends if 0 < end < len(batch) and not self._is_reference}),
            len(batch),
        ]
        groups = [batch[start:end] for start, end in pairwise(cuts)]
        job = self._job([self._run_of(group, abridges=bool(self._rules.reference)) for group in groups])
        outcome = yield job
        built = compilation.judge(self._language, self._files, outcome)
        self.record.add(job, outcome)
        if built.status is not Status.PASSED:
            return _Answers([], built, has_started=False)
        lines: list[str] = []
        slowest = 0.0
        for group, step in zip(groups, outcome.runs, strict=False):
            answered = step.stdout.split("\n")[:-1][: len(group)]
            lines += answered
            self._seconds += step.cpu_seconds
            if failure := self._failure(step, has_answered=bool(answered)):
                lines = lines[: len(batch) - 1]
                has_started = bool(lines) or "start" in step.reports
                return _Answers(
                    lines, self.failing_at(position + len(lines), failure), has_started=has_started
                )
            slowest = max(slowest, float(step.reports[-1].removeprefix("end ")))
            if len(answered) < len(group):
                break
        return _Answers(lines, None, slowest)

    def in_full(self, position: int, abridged: object) -> Jobs[Any]:
        """Repeats one call, and returns its whole value unless that is too large even so."""
        outcome = yield self._job([self._run_of(self.tests[position : position + 1], abridges=False)])
        return _decoded(outcome.runs[0].stdout) if outcome.runs and outcome.runs[0].succeeded else abridged

    def failing_at(self, position: int, verdict: Verdict, expected: str = "", actual: str = "") -> Verdict:
        """Returns the verdict with the details of the call at this position."""
        call, expected = self._call_at(position), expected or self._expected_at(position)
        message = "" if actual else verdict.message
        return replace(
            verdict,
            message=f"Test {position + 1} of {len(self.tests)} failed: {call}\n{verdict.message}",
            tests=(
                TestResult(
                    verdict.status, StdinTest.of(call, expected), actual, one_line(call, 200), message
                ),
            ),
            progress=Progress(position, len(self.tests)),
        )

    def passing_at(self, position: int) -> TestResult:
        test = StdinTest.of("", self._expected_at(position))
        return TestResult(Status.PASSED, test, "", one_line(self._call_at(position), 200))

    def _call_at(self, position: int) -> str:
        return f"{self._suite.entry_point}({_shown_arguments(self.tests[position].input)})"

    def _expected_at(self, position: int) -> str:
        output = self.tests[position].output
        return _shown(output, differences.shown) if output.size else ""

    def _job(self, runs: Sequence[ProgramRun]) -> Job:
        return Job(
            self._language.name,
            self._files,
            runs=tuple(runs),
            mode=Mode.CALLS,
            is_reference=self._is_reference,
        )

    def _run_of(self, tests: Sequence[CallTest], *, abridges: bool) -> ProgramRun:
        rules = self._rules
        stdin = Blob(
            "\n".join([values.encode([rules.seconds, abridges]), *(test.input.read() for test in tests), ""])
        )
        expected = "".join(test.output.read() for test in tests)
        # The limit also covers loading the program, making a batch of calls and converting their values.
        seconds = 5 * rules.seconds + 2 + (stdin.size + len(expected)) / 2e6
        limits = Limits(seconds, rules.memory_mb, _LARGEST_OUTPUT + execution.room_for(len(expected)))
        arguments = (self._suite.entry_point,)
        return ProgramRun(stdin, limits, arguments, required=True, checksum=checksum(expected))

    def _failure(self, step: Step, *, has_answered: bool) -> Verdict | None:
        rules, last = self._rules, step.reports[-1] if step.reports else ""
        is_late = step.ending is Ending.SIGNALLED and step.code == signal.SIGPROF
        if is_late or step.ending is Ending.TIME or self._seconds > rules.total_seconds:
            seconds = rules.seconds if is_late or step.breached else rules.total_seconds
            return breach(replace(step, ending=Ending.TIME, limits=Limits(seconds)), compiling=False)
        if not step.succeeded:
            return execution.failure(self._language, replace(step, stdout=""))
        if last == "undefined":
            return execution.undefined(self._suite.entry_point)
        return None if has_answered and last.startswith("end ") else execution.EARLY_EXIT


def _shown(text: Blob, show: Callable[[Any], str]) -> str:
    return (
        show(_decoded(text.read())) if text.size < _LONGEST_SHOWN else text.read()[: differences.SHOWN] + "…"
    )


def _shown_arguments(text: Blob) -> str:
    return _shown(text, lambda arguments: ", ".join(map(differences.shown, arguments)))
