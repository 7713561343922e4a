"""Finding the failures that tests print or catch, and do not fail the program for."""

import re
from itertools import islice

from graders.judges.test_code.survey import CheckSurvey
from graders.languages.testing import FAILING_RETURN
from graders.syntax.source import Source

_FAILURE = re.compile(r"\bFAIL(?:ED|URE)?\b|(?:(?<![\w ])|(?<=[Tt]est ))[Ff]ailed\b|[✗✘❌]")
_NO_FAILURE = re.compile(r"(?i)\b0 fail|fail\w*+\W{0,3}0\b|as expected|expected (?:to )?fail")
_CATCHING = re.compile(
    r"\btry\s*+\{|\beval\s*+\{|\b(?:catch_unwind|x?pcall|tryCatch)\(|\((?=with-handlers)"
    r"|(?m:^[ \t]*+(?:begin|try)$)"
)
_HANDLER = re.compile(r"\s*+catch\b[^{}]{0,200}+\{")
_HANDLER_WORD = re.compile(r"(?m)^[ \t]*+(?:rescue|catch)\b")
_ALWAYS_FAILS = re.compile(r"assert\W{0,2}(?:false|0|fail)\b")
_CONDITIONAL = re.compile(r"\b(?:if|unless|or)\b|\|\|")
_REMEMBERS = re.compile(r"\+\+|--|(?<![=!<>])=(?![=>])|<-|\bset!|\b(?:push|add|append)\w*+\b|\breturn \S")
_MOST = 200


def printed_failure(output: str, tests: str) -> str:
    """Returns the first line of the output in which the tests say that something has failed, or ""."""
    if not (output and (words := set(_FAILURE.findall(tests)))):
        return ""
    lines = (line for line in output.split("\n") if words.intersection(_FAILURE.findall(line)))
    return next((line[:2000] for line in lines if not _NO_FAILURE.search(line)), "")


def swallows_failures(survey: CheckSurvey) -> bool:
    """Returns whether the tests catch the exception of a check, and then neither fail nor print a failure."""
    tests, check = survey.tests, re.compile(survey.form.check)
    guards = [
        (catching, *_extent(tests, catching)) for catching in islice(_CATCHING.finditer(tests.masked), _MOST)
    ]
    bodies = [(opening.end(), end) for opening, end, handled in guards if handled]
    for opening, end, handled in guards:
        body, handler = tests.masked[opening.end() : end], tests.masked[end:handled]
        if not handled or check.search(handler) or _FAILURE.search(tests.code, opening.start(), handled):
            continue
        is_heeded = _REMEMBERS.search(handler) and _can_fail_outside(bodies, check, survey)
        if not is_heeded and _has_real_check(body, check, tests):
            return True
    return False


def _can_fail_outside(bodies: list[tuple[int, int]], check: re.Pattern[str], survey: CheckSurvey) -> bool:
    """Returns whether a check outside these guarded bodies, or `main`, can still fail the program.

    That is the only way in which a count of caught failures can take effect.
    """
    tests = survey.tests
    places = (match.start() for match in check.finditer(tests.masked))
    return any(FAILING_RETURN.search(tests.masked, *entry) for entry in survey.entries) or any(
        not any(start <= place < end for start, end in bodies) for place in places
    )


def _extent(tests: Source, opening: re.Match[str]) -> tuple[int, int]:
    """Returns where the guarded code ends and where its handler ends.

    The second is 0 if there is no handler.
    """
    if opening[0][-1] not in "{(":
        word = _HANDLER_WORD.search(tests.masked, opening.end())
        return (word.end(), len(tests.code)) if word else (len(tests.code), 0)
    end = tests.closing(opening.end() - 1) + 1
    if not opening[0].startswith("try") or opening[0].endswith("("):
        is_enclosed = re.search(r"assert|\bif\b|\bunless\b", tests.masked[: opening.start()][-60:])
        return end, 0 if is_enclosed else len(tests.code)
    handled = 0
    while handler := _HANDLER.match(tests.masked, handled or end):
        handled = tests.closing(handler.end() - 1) + 1
    return end, handled


def _has_real_check(body: str, check: re.Pattern[str], tests: Source) -> bool:
    """Returns whether guarded code has a real check.

    Code that only fails unconditionally at its end is testing that an exception is raised.
    """
    helpers = [
        function.name
        for function in tests.functions
        if check.search(tests.masked, function.start, function.end)
    ]
    if any(re.search(rf"(?<![\w.]){re.escape(name)}\b", body) for name in helpers):
        return True
    has_assertion = "assert" in _ALWAYS_FAILS.sub("", body)
    return bool(check.search(body) and (has_assertion or _CONDITIONAL.search(body)))
