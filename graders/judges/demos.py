"""Keeping a reply's own demonstration from failing its right code."""

import re
from collections.abc import Callable, Set

from graders.judges.readings import noted
from graders.languages.profiles import libraries_of, parse, profile_of
from graders.model.status import FAILED, Status
from graders.model.verdict import Grading, Verdict
from graders.replies.demos import without_demo

_NOTE = "The reply's own demonstration was left out, since it ended the program before the tests began."


def despite_demo(
    code: str, language: str, wanted: Callable[[], Set[str]], grade: Callable[[str], Grading]
) -> Grading:
    """Grades the code as it is. If it never lets the tests begin, grades it again without its demonstration.

    `wanted` returns the names that the tests expect of it.
    """
    verdict = yield from grade(code)
    # A harness compiles the reply alone, so a compile error there is real. Without one, a demonstration may
    # clash with the tests.
    if not _is_cut_short(verdict) or (
        verdict.status is Status.COMPILE_ERROR and profile_of(language).harness
    ):
        return verdict
    missing = libraries_of(language).missing_at_run_time
    lacks_library = missing and re.search(missing, verdict.message[-20_000:], re.MULTILINE)
    for bare in without_demo(parse(code, language), wanted()):
        second = yield from grade(bare)
        if lacks_library and second.status is not Status.PASSED:
            continue  # what was left out may be an import that the solution needs
        if not _is_cut_short(second) and second.status is not Status.UNGRADED:
            return noted(second, _NOTE)
    return verdict


def _is_cut_short(verdict: Verdict) -> bool:
    outcome = verdict.outcome
    has_begun = any("start" in step.reports for step in outcome.runs)
    has_begun = has_begun or any(
        test.name and test.status not in (Status.RUNTIME_ERROR, Status.INVALID_ANSWER)
        for test in verdict.tests
    )
    is_blocked = verdict.status in FAILED or (verdict.status is Status.UNGRADED and not outcome.fault)
    return is_blocked and bool(outcome.steps) and not has_begun
