"""Reading the events of test2json, which are what `go test -json` prints."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

from graders.languages.frameworks import ReportedResult, ReportedTest

_FRAME = re.compile(r"(?m)^ *+(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|FAIL|SKIP): ).*+\n?")
_CRASH = re.compile(r"(?m)^(?:panic|fatal error): ")
_ENDINGS = {"pass": ReportedResult.PASSED, "fail": ReportedResult.FAILED, "skip": ReportedResult.SKIPPED}
_LONGEST_PANIC = 20_000
_UNFINISHED = "The program ended before this test did."


@dataclass
class _GoTest:
    result: ReportedResult | None = None
    output: list[str] = field(default_factory=list)
    children: list["_GoTest"] = field(default_factory=list)

    @property
    def has_failed(self) -> bool:
        return self.result in (None, ReportedResult.FAILED)

    @property
    def message(self) -> str:
        return re.sub(r"(?m)^ {4}", "", _FRAME.sub("", "".join(self.output))).strip()


def read_report(report: str) -> list[ReportedTest] | None:
    """Reads the report. A test with subtests is listed only if it has failed while none of those has."""
    try:
        tests = _tests(report)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    # Go prints a subtest's panic after its parents' results.
    for test in tests.values():
        failed = [child for child in test.children if child.has_failed]
        if failed and _CRASH.search(test.message):
            failed[-1].output.append(test.message[-_LONGEST_PANIC:])
    listed = [
        _reported(name, test)
        for name, test in tests.items()
        if not test.children or (test.has_failed and not any(child.has_failed for child in test.children))
    ]
    # A parallel test that was still waiting goes last, since it says nothing about the one that ended the
    # program.
    return sorted(listed, key=lambda test: test.message == _UNFINISHED) or None


def _tests(report: str) -> dict[str, _GoTest]:
    tests: defaultdict[str, _GoTest] = defaultdict(_GoTest)
    for event in map(json.loads, filter(None, report.split("\n"))):
        if "Test" not in event:
            continue
        start = "" if event["Package"] == "." else f"{event['Package']}."
        if (name := start + event["Test"]) not in tests:
            parents = (name[: slash.start()] for slash in re.finditer("/", name[:1000]))
            if known := [parent for parent in parents if parent in tests]:
                tests[known[-1]].children.append(tests[name])
        test = tests[name]
        test.output.append(str(event.get("Output", "")))
        if event["Action"] in _ENDINGS and test.result is not ReportedResult.FAILED:
            test.result = _ENDINGS[event["Action"]]
    return tests


def _reported(name: str, test: _GoTest) -> ReportedTest:
    if test.result is ReportedResult.PASSED:
        return ReportedTest(name, ReportedResult.PASSED)
    message = test.message
    if test.result is None or (test.result is ReportedResult.FAILED and _CRASH.search(message)):
        return ReportedTest(name, ReportedResult.CRASHED, message or _UNFINISHED)
    return ReportedTest(name, test.result, message)
