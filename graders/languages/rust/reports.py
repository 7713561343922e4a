"""Reading what libtest prints, in the sections that the runner's script makes of it."""

import re

from graders.languages.frameworks import ReportedResult, ReportedTest
from toolchains.languages.rust.frameworks import WITHOUT_HARNESS

TESTS_MODULE = "solution_tests"
"""The module that holds test code which names no file. It is left out of the tests' reported names."""

_START = re.compile(r"(?m)^running (\d{1,9}) tests?$")
_TEST = re.compile(r"(?m)^test (.{1,500}?)(?: - (?:should panic|compile fail|compile))? \.\.\. (.*)")
_SUMMARY = re.compile(r"(?m)^test result: \w++\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored")
_DETAILS = re.compile(r"(?m)^---- (.{1,500}) stdout ----\n")
_CHECK = re.compile(
    r"(?m)^assertion |did not panic|panic did not contain|^Test compiled successfully|^Error: "
    r"|panicked at (?:\S{0,200}/)?(?:tests/\S{0,200}|\w{0,99}tests?\.rs):[\d:]++\n(?!index out of|attempt to)"
)
_NOISE = re.compile(r"(?m)^note: run with `RUST_BACKTRACE.*\n?|(?<=') \(\d++\)(?= panicked)")
_NOT_STARTED = "The program ended before this test began."


def read_report(report: str) -> list[ReportedTest] | None:
    tests: list[ReportedTest] = []
    for section in report.split("\n== running ")[1:]:
        label, _, rest = section.partition("\n")
        output, _, rest = rest.rpartition("\n== status ")
        status, _, listing = rest.partition("\n")
        if label.endswith(WITHOUT_HARNESS):
            result = ReportedResult.PASSED if status == "0" else ReportedResult.FAILED
            tests.append(ReportedTest(label.removesuffix(WITHOUT_HARNESS), result, output))
            continue
        # rustdoc may run its examples in two batches.
        _, *batches = _START.split(output)
        if not batches:
            return None
        start = "" if "tests/" not in label else f"{label}::"
        for count, text in zip(batches[::2], batches[1::2], strict=True):
            if (batch := _finished(text, int(count)) if _SUMMARY.search(text) else None) is None:
                batch = _cut_short(text, listing) if status != "0" and not _SUMMARY.search(text) else None
            if batch is None:
                return None
            tests += (
                test._replace(name=start + test.name.removeprefix(f"{TESTS_MODULE}::")) for test in batch
            )
    return tests if report.strip() else None


def _finished(text: str, count: int) -> list[ReportedTest] | None:
    """Returns the tests of a run that came to its end, or None if they do not add up to its summary."""
    progress, _, failures = text.partition("\nfailures:\n")
    details, _, listed = failures.rpartition("\nfailures:\n")
    failed = set(re.findall(r"(?m)^    (.+)", listed))
    _, *parts = _DETAILS.split(details)
    messages = dict(zip(parts[::2], parts[1::2], strict=True))
    tests = []
    for name, ending in _TEST.findall(progress):
        if name in failed:
            message = _NOISE.sub("", messages.get(name, "")).strip()
            tests.append(
                ReportedTest(
                    name, ReportedResult.FAILED if _CHECK.search(message) else ReportedResult.CRASHED, message
                )
            )
        elif ending.startswith("ignored"):
            tests.append(ReportedTest(name, ReportedResult.SKIPPED, ending))
        else:
            tests.append(ReportedTest(name, ReportedResult.PASSED))
    results = [test.result for test in tests]
    counted = results.count(ReportedResult.PASSED), len(failed), results.count(ReportedResult.SKIPPED)
    summary = tuple(map(int, _SUMMARY.findall(text)[-1]))
    return tests if counted == summary and len(tests) == count == sum(summary) else None


def _cut_short(text: str, listing: str) -> list[ReportedTest] | None:
    """Returns the tests of a run that its last test ended early, as by overflowing its stack."""
    started = list(_TEST.finditer(text))
    if not started:
        return None
    endings = {"ok": ReportedResult.PASSED, "ignored": ReportedResult.SKIPPED}
    *earlier, last = started
    tests = [
        ReportedTest(match[1], endings.get(match[2].partition(",")[0], ReportedResult.FAILED))
        for match in earlier
    ]
    tests.append(ReportedTest(last[1], ReportedResult.CRASHED, text[last.start(2) :].strip()))
    seen = {test.name for test in tests}
    not_started = (name for name in re.findall(r"(?m)^(.+): test$", listing) if name not in seen)
    return [*tests, *(ReportedTest(name, ReportedResult.CRASHED, _NOT_STARTED) for name in not_started)]
