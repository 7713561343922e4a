"""One verdict from several test files that use no framework, each of which is a program of its own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from graders.judges.test_code.reports import unusable
from graders.model.status import FAILED
from graders.model.suite import StdinTest
from graders.model.verdict import Grading, Jobs, Progress, TestResult, Verdict


def run_scripts(gradings: Mapping[str, Grading]) -> Grading:
    """Runs each file's grading. The first failure decides, and a pass needs every file to pass."""
    if not gradings:
        return unusable("none of their files is in the reply's language")
    verdicts: dict[str, Verdict] = {}
    for path, grading in gradings.items():
        verdicts[path] = yield from grading
        if verdicts[path].status in FAILED:
            break
    path = max(
        verdicts, key=lambda script: (verdicts[script].status in FAILED, verdicts[script].cause is not None)
    )
    verdict = verdicts[path]
    if len(gradings) == 1:
        return verdict
    message = f"In {path}: {verdict.message}" if verdict.cause else ""
    return replace(
        verdict, message=message, progress=Progress(0, 0), run_all=partial(_run_all, gradings, verdicts)
    )


def _run_all(gradings: Mapping[str, Grading], known: Mapping[str, Verdict]) -> Jobs[tuple[TestResult, ...]]:
    """Returns the results of all tests in all files.

    A file whose checks cannot be told apart counts as one test.
    """
    results: list[TestResult] = []
    for path, grading in gradings.items():
        verdict = known[path] if path in known else (yield from grading)
        in_file = (yield from verdict.run_all()) if verdict.run_all and verdict.can_run_all else verdict.tests
        if in_file and not verdict.is_cheat:
            results += (replace(result, name=f"{path}: {result.name}") for result in in_file)
        else:
            results.append(TestResult(verdict.status, StdinTest.of("", ""), "", path, verdict.message))
    return tuple(results)
