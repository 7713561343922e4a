"""Reading the reports of GoogleTest, which is JUnit XML, and of Catch2, which has an XML of its own."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from graders.languages.frameworks import ReportedResult, ReportedTest, junit_tests

_CRASHES = {"Exception": "unexpected exception: ", "FatalErrorCondition": ""}


def read_googletest(report: str) -> list[ReportedTest] | None:
    """Reads GoogleTest's report. That lists a disabled test like a passed one, so those become skipped."""
    tests = junit_tests(report, is_check=lambda text: "thrown in the test" not in text)
    return tests and [
        test._replace(result=ReportedResult.SKIPPED)
        if test.result is ReportedResult.PASSED and re.search(r"(?:^|[./])DISABLED_", test.name)
        else test
        for test in tests
    ]


def read_catch(report: str) -> list[ReportedTest] | None:
    """Reads Catch2's own XML.

    Unlike its JUnit XML, that lists every test case and says which were meant to fail.
    """
    try:
        root = fromstring(report)
    except (ParseError, ValueError):
        return None
    if next(root.iter("OverallResults"), None) is None:
        return None
    return [_catch_test(case) for path in ("TestCase", "Group/TestCase") for case in root.findall(path)]


def _catch_test(case: Element) -> ReportedTest:
    name, overall = case.get("name", ""), case.find("OverallResult")
    if overall is not None and overall.get("success") == "true":
        skip = next(case.iter("Skip"), None)
        if skip is None:
            return ReportedTest(name, ReportedResult.PASSED)
        return ReportedTest(name, ReportedResult.SKIPPED, f"{_place(skip)}: {_text(skip)}")
    # An exception inside an assertion such as REQUIRE_THROWS_AS is no crash: it is what the assertion checks.
    crashes = [
        f"{_place(element)}:\n{_CRASHES[element.tag]}{_text(element)}"
        for parent in case.iter()
        for element in parent
        if element.tag in _CRASHES and "THROW" not in parent.get("type", "")
    ]
    message = "\n".join([*crashes, *_failed_checks(case)])
    return ReportedTest(name, ReportedResult.CRASHED if crashes else ReportedResult.FAILED, message)


def _failed_checks(case: Element) -> Iterator[str]:
    for element in case.iter():
        if element.tag == "Expression" and element.get("success") == "false" and element.get("type"):
            original, expanded = (_text(element.find(part)) for part in ("Original", "Expanded"))
            yield f"{_place(element)}: {element.get('type')}( {original} )\nwith expansion: {expanded}"
        elif element.tag in ("Failure", "Info"):
            yield _text(element)


def _place(element: Element) -> str:
    return f"{element.get('filename', '')}:{element.get('line', '')}"


def _text(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()
