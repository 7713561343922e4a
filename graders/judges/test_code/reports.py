"""The verdict on one run of a program with its test code, from what the tests have reported."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from graders.judges import differences, execution
from graders.judges.test_code.joining import MARKER
from graders.languages.profiles import convention_of, profile_of
from graders.languages.testing import VARIABLE
from graders.model.cause import CHECK_FAILED, UNUSABLE_TESTS, Cause
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.suite import StdinTest
from graders.model.verdict import Progress, TestResult, Verdict
from toolchains.job import Ending, Files, Step
from toolchains.language import Language
from toolchains.languages.python.python_harness import values

_TRICK = Cause("equals everything", kind=Kind.INVALID_ANSWER)
_VALUES = (
    r" left: `?(?P<actual>.*?)`?,?\n right: `?(?P<expected>.*?)(?:`.*)?$",
    r"^actual: ++(?P<actual>.*)\nexpected: ++(?P<expected>.*)",
    r"^Expected: (?P<expected>.*)\n  Actual: (?P<actual>.*)",
    r"^<(?P<expected>.*)> expected but was\n<(?P<actual>.*)>",
    r"expected: (?P<expected>.*), actual: (?P<actual>.*)",
    r"# ++got: '(?P<actual>.*)'\n# ++expected: '(?P<expected>.*)'",
    r"Evaluated: (?P<actual>.*) == (?P<expected>.*)",
)
"""Patterns for the ways in which test libraries show the actual and the expected value."""
_RAISING = re.compile(r"\b(?:throw|raise|die|error|stop|panic|fatalError|assert|abort|check)\b")
_UNDEFINED = re.compile(r"(?i)undefined|nil value|not find|not defined|NullPointer|NullReference")
_NONE_RAN = re.compile(r"(?m)^Ran 0 tests|^1\.\.0\b|^# No tests run")
_LEAVES = re.compile(r"(?i)\b(?:_?exit\w*|q|quit|die|return|exec|halt)\b|__END__")


def unusable(reason: str) -> Verdict:
    return Verdict(Status.UNGRADED, UNUSABLE_TESTS, f"The tests cannot judge this reply: {reason}.")


def printed(line: str, *, may_be_reply: bool) -> Verdict:
    """Returns the verdict on a run that succeeded, although its output says that a test failed."""
    if may_be_reply:
        return unusable(f"either they or the reply print `{line}`, and they do not fail the program")
    return Verdict(Status.WRONG_ANSWER, CHECK_FAILED, f"The tests print: {line}")


def verdict_on(step: Step, language: Language, files: Files) -> Verdict:
    reported = {word: rest for word, _, rest in (report.partition(" ") for report in reversed(step.reports))}
    if step.breached:
        return execution.failure(language, step)
    if "failed" in reported:
        return _failed(json.loads(reported["failed"]))
    if not step.succeeded:
        return _after_failing(
            step, language, files, has_ended=not reported.keys().isdisjoint(("end", "quit"))
        )
    if "unusable" in reported:
        return unusable(reported["unusable"])
    if "undefined" in reported:
        return execution.undefined(reported["undefined"])
    if "exit" not in reported and _NONE_RAN.search(step.output):
        return unusable("their runner finds no test")
    counts = Counter(step.reports)
    if counts["start"] and (counts["end"] >= counts["start"] or counts["quit"]):
        return Verdict(Status.PASSED)
    if step.reports or _LEAVES.search(files[0].text.partition(MARKER)[0]):
        return execution.EARLY_EXIT
    return unusable("none of them was started")


def _failed(facts: Mapping[str, Any]) -> Verdict:
    """Returns the verdict on a failed check, from the facts that a harness reports about it."""
    compared = {role: values.decode(facts[role]) for role in ("expected", "actual") if role in facts}
    cause = CHECK_FAILED
    if facts.get("is_trick"):
        cause = _TRICK
    elif len(compared) == 2 and compared["expected"] != compared["actual"]:
        cause = differences.of_values(compared["expected"], compared["actual"])
    elif compared.get("actual", "") is None:
        cause = differences.of_values("anything else", None)
    expected, actual = (
        differences.shown(compared[role]) if role in compared else "" for role in ("expected", "actual")
    )
    lines = [f"The check failed: {facts['test']}".removesuffix(": ")]
    lines += (f"With:     {name} = {value}" for name, value in facts.get("variables", {}).items())
    lines += (f"{label:10}{text}" for label, text in (("Expected:", expected), ("Actual:", actual)) if text)
    shown = TestResult(Status.WRONG_ANSWER, StdinTest.of(facts["test"], expected), actual)
    message = "\n".join([*lines, facts["message"]]).strip()
    return Verdict(Status.WRONG_ANSWER, cause, message, tests=(shown,), progress=Progress(0, 0))


def _after_failing(step: Step, language: Language, files: Files, *, has_ended: bool) -> Verdict:
    """Returns the verdict on a run that did not succeed, telling a failed check from a crash."""
    output = execution.shortened(step.output.strip())
    test = _failing_line(output, files)
    is_verdict = has_ended and step.ending is Ending.EXITED and not execution.crash_line(language, output)
    is_raised = _RAISING.search(test) and not _UNDEFINED.search(output)
    is_known = not profile_of(language.name).harness and convention_of(language.name).check_failed(
        step.code, step.output
    )
    if "start" not in step.reports or not (is_verdict or is_raised or is_known):
        return execution.failure(language, step)
    facts = {"test": test, "message": output}
    if match := next(filter(None, (re.search(pattern, output, re.MULTILINE) for pattern in _VALUES)), None):
        with suppress(ValueError, RecursionError):
            facts |= {
                role: json.dumps(json.loads(text), allow_nan=False)
                for role, text in match.groupdict().items()
            }
    verdict = _failed(facts)
    return verdict if test else replace(verdict, tests=())


def _failing_line(output: str, files: Files) -> str:
    """Returns the first line of the program that the output refers to, if it is a line of the tests."""
    texts = {file.name: file.text for file in files}
    names = "|".join(map(re.escape, texts))
    match = re.search(rf"({names})(?::|\(|[,:]? (?:on )?line )(\d{{1,7}})", output)
    text, number = (texts[match[1]], int(match[2])) if match else ("", 0)
    solution, marker, _ = text.partition(MARKER)
    lines = text.split("\n")
    line = lines[number - 1] if marker and solution.count("\n") < number <= len(lines) else ""
    # The line also holds the code that was added to guard the tests.
    if VARIABLE in line or "codeeval_guard" in line:
        line = re.split(r"try \{|_guard = [^;]*+;|\}\(\);", line)[-1].partition("} finally")[0]
    return line.strip()[:2000]
