"""Grading a program by its output: it is built once for many tests, and each starts from a fresh state."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from graders.judges import checkers, compilation, differences, execution, partial_credit
from graders.judges.comparers import Comparer, same_lines
from graders.judges.execution import RunRecord
from graders.model.cause import WITHIN_TOLERANCE
from graders.model.status import Status
from graders.model.suite import Checker, StdinTest
from graders.model.verdict import Grading, Jobs, Progress, TestResult, Verdict
from toolchains.job import Files, Job, Limits, ProgramRun, Step, checksum
from toolchains.language import Language, built_program

KEPT_CHARACTERS = 10_000
"""This much is kept of what a program printed for one test."""
_PASSED = Verdict(Status.PASSED)
_MOST_OPTIONAL_RUNS = 8


@dataclass(frozen=True)
class StdinRules:
    limits: Limits
    comparer: Comparer = same_lines
    checker: Checker | None = None
    """A program that is asked about each output that the comparer does not accept."""
    lenient: Comparer | None = None
    """A looser comparison. A failure counts in the lenient score if this accepts every output."""
    runs_all: bool = False
    """Whether the tests after the first failure are run too, because a metric counts them."""


def run_tests(language: Language, files: Files, tests: Sequence[StdinTest], rules: StdinRules) -> Grading:
    """Runs the program on each test's input, and returns the verdict on the first test that fails."""
    record = RunRecord()
    verdicts: list[Verdict] = []
    results: list[TestResult] = []
    is_exact = True  # Outputs are compared by checksum, until one turns out to be right although it differs.
    while len(verdicts) < len(tests) and (rules.runs_all or not any(map(_is_real_failure, verdicts))):
        batch = execution.next_batch(tests, len(verdicts), most=len(tests) if is_exact else 4 * len(verdicts))
        runs = tuple(_run_of(test, rules, is_exact=is_exact) for test in batch)
        job = _job(language, files, runs)
        outcome = yield job
        built = compilation.judge(language, files, outcome)
        if built.status is not Status.PASSED:
            return built
        pairs = list(zip(batch, outcome.runs, strict=False))
        for (test, step), verdict in zip(pairs, (yield from _judge(language, pairs, rules)), strict=False):
            verdicts.append(verdict)
            results.append(_result(len(results), test, step, verdict))
            if _is_real_failure(verdict) and not rules.runs_all:
                break
        is_exact = is_exact and len(pairs) == len(batch)
        record.add(job, outcome)
        del outcome, built, pairs, step  # they may hold large outputs

    verdict = _overall(verdicts, results, len(tests), rules)
    if verdict.cause and not rules.runs_all:
        verdict = replace(verdict, run_all=partial(_run_rest, language, files, tests, rules, verdict.tests))
    return record.on(verdict)


def _run_rest(
    language: Language,
    files: Files,
    tests: Sequence[StdinTest],
    rules: StdinRules,
    known: Sequence[TestResult],
) -> Jobs[tuple[TestResult, ...]]:
    """Runs the tests after those whose results are known, and returns the results of all."""
    results = list(known)
    while len(results) < len(tests) and not (reason := partial_credit.reason_to_stop(results)):
        batch = execution.next_batch(tests, len(results))
        # A job ends at the first required run that fails, which saves waiting for time limits. But each
        # further job has a cost, so a program that keeps crashing gets some runs that are not required.
        statuses = [result.status for result in results]
        crashes = 0 if Status.TIMEOUT in statuses else statuses.count(Status.RUNTIME_ERROR)
        runs = tuple(
            ProgramRun(
                test.input, _limits_for(test, rules), required=index >= min(crashes, _MOST_OPTIONAL_RUNS)
            )
            for index, test in enumerate(batch)
        )
        outcome = yield _job(language, files, runs)
        if (built := compilation.judge(language, files, outcome)).status is not Status.PASSED:
            reason = built.message
            break
        pairs = list(zip(batch, outcome.runs, strict=False))
        for (test, step), verdict in zip(pairs, (yield from _judge(language, pairs, rules)), strict=True):
            results.append(_result(len(results), test, step, verdict))
        del outcome, built, pairs, step  # they may hold large outputs
    remaining = range(len(results), len(tests))
    return (*results, *(partial_credit.not_run(_name(number), tests[number], reason) for number in remaining))


def _job(language: Language, files: Files, runs: tuple[ProgramRun, ...]) -> Job:
    """Returns the job for some of the runs.

    If the tests take several jobs, those share the first one's build.
    """
    is_built = bool(language.execution and language.execution.run is built_program)
    return Job(language.name, files, runs=runs, optimised=True, shares_build=is_built)


def _name(number: int) -> str:
    return f"test {number + 1}"


def _result(number: int, test: StdinTest, step: Step, verdict: Verdict) -> TestResult:
    return TestResult(verdict.status, test, step.stdout[:KEPT_CHARACTERS], _name(number), verdict.message)


def _limits_for(test: StdinTest, rules: StdinRules) -> Limits:
    room = rules.limits.output_bytes + execution.room_for(test.output.size)
    return replace(rules.limits, output_bytes=room)


def _run_of(test: StdinTest, rules: StdinRules, *, is_exact: bool) -> ProgramRun:
    wanted = checksum(test.output.read()) if is_exact else None
    return ProgramRun(test.input, _limits_for(test, rules), required=not rules.runs_all, checksum=wanted)


def _is_real_failure(verdict: Verdict) -> bool:
    return verdict.cause not in (None, WITHIN_TOLERANCE)


def _overall(
    verdicts: Sequence[Verdict], results: Sequence[TestResult], total: int, rules: StdinRules
) -> Verdict:
    failed = [number for number, verdict in enumerate(verdicts) if verdict.cause]
    passed = len(verdicts) - len(failed)
    if not failed:
        return replace(_PASSED, tests=tuple(results))
    number = next((number for number in failed if _is_real_failure(verdicts[number])), failed[0])
    passed_note = f", and {passed} passed" if rules.runs_all else ""
    heading = f"Test {number + 1} of {total} failed{passed_note}."
    message = f"{heading} {verdicts[number].message}{_shown(results[number])}"
    progress = Progress(passed if rules.runs_all else failed[0], total)
    return replace(verdicts[number], message=message, summary="", tests=tuple(results), progress=progress)


def _judge(
    language: Language, pairs: Sequence[tuple[StdinTest, Step]], rules: StdinRules
) -> Jobs[list[Verdict]]:
    verdicts = [_compare(language, test, step, rules) for test, step in pairs]
    doubtful = [number for number, verdict in enumerate(verdicts) if verdict.status is Status.WRONG_ANSWER]
    if rules.checker and doubtful:
        answered = [(pairs[number][0], pairs[number][1].stdout) for number in doubtful]
        checked = yield from checkers.verdicts(rules.checker, answered)
        for number, (test, actual), verdict in zip(doubtful, answered, checked, strict=True):
            message = verdict.message + differences.first_difference(test.output.read(), actual)
            verdicts[number] = replace(verdict, message=message) if verdict.cause else verdict
    return verdicts


def _compare(language: Language, test: StdinTest, step: Step, rules: StdinRules) -> Verdict:
    if not step.succeeded:
        return execution.failure(language, step)
    expected = test.output.read()
    # With a checker, a blank expected output is no answer, so matching it proves nothing.
    if rules.comparer(expected, step.stdout) and not (rules.checker and not expected.strip()):
        return _PASSED
    cause, hint = differences.of_outputs(expected, step.stdout)
    if rules.lenient and rules.lenient(expected, step.stdout):
        cause, hint = (
            WITHIN_TOLERANCE,
            "Its numbers are right to within 1e-6, but the benchmark wants them exact.",
        )
    return Verdict(Status.WRONG_ANSWER, cause, hint + differences.first_difference(expected, step.stdout))


def _shown(result: TestResult) -> str:
    texts = {"Input": result.test.input.read()}
    if result.status in (Status.WRONG_ANSWER, Status.UNGRADED):
        texts |= {"Expected": result.test.output.read(), "Actual": result.actual}
    return "".join(f"\n{name}:\n{text[: differences.SHOWN].rstrip()}" for name, text in texts.items())
