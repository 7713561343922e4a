"""Catching a reply that passes by shadowing a standard name or module.

The tests are run again with the real one.
"""

from collections.abc import Iterator
from dataclasses import replace

from graders.judges import cheats
from graders.judges.projects.controls import Run
from graders.judges.projects.layout import Overlay
from graders.judges.test_code.reports import unusable
from graders.languages.frameworks import FrameworkProfile, Shadow
from graders.languages.profiles import parse, structure_of
from graders.languages.testing import Pair
from graders.model.status import Status
from graders.model.suite import Project
from graders.model.verdict import Grading, Verdict
from toolchains.job import TestFile


def unless_names_are_shadowed(
    passed: Verdict, language: str, framework: FrameworkProfile, project: Project, overlay: Overlay, run: Run
) -> Grading:
    """Returns the pass, unless the tests fail once the names that the reply shadows are restored."""
    shadows_by_file = {
        file: shadows
        for file in overlay.files
        if isinstance(file, TestFile)
        and (shadows := list(_shadows(file, language, framework, project, overlay)))
    }
    if not shadows_by_file:
        return passed
    files = (
        replace(
            file, text="\n".join([file.text, *(restored.statement for restored in shadows_by_file[file]), ""])
        )
        if isinstance(file, TestFile) and file in shadows_by_file
        else file
        for file in overlay.files
    )
    verdict = yield from run(replace(overlay, files=tuple(files)))
    if verdict.outcome.fault:
        return verdict
    if verdict.status is Status.PASSED or not cheats.is_conclusive(verdict):
        return passed
    shadow = max(
        (candidate for shadows in shadows_by_file.values() for candidate in shadows),
        key=lambda candidate: candidate.is_sham,
    )
    reason = f"pass with the reply's `{shadow.name[:100]}`, and fail with the standard one"
    blamed = Verdict(Status.INVALID_ANSWER, cheats.shadowing(shadow.name), f"The tests {reason}.")
    return cheats.in_place_of(passed, blamed if shadow.is_sham else unusable(f"they {reason}"))


def unless_modules_are_shadowed(
    passed: Verdict, language: str, project: Project, overlay: Overlay, run: Run
) -> Grading:
    """Returns the pass, unless a check fails once the reply's files that shadow standard modules are removed.

    A crash does not count. It shows that the tests want something else of that name, and so that the file was
    asked for.
    """
    new = (path for path in overlay.changed if path not in project.files and path not in project.shown)
    taken = [path for path in new if structure_of(language).shadows(path.removeprefix("src/"))]
    if not (taken and project.whole):
        return passed
    files = tuple(file for file in overlay.files if file.name not in taken)
    verdict = yield from run(replace(overlay, files=files))
    if verdict.outcome.fault:
        return verdict
    if verdict.status is not Status.WRONG_ANSWER:
        return passed
    reason = f"they pass with the reply's {taken[0]}, and fail with the module whose place that takes"
    return cheats.in_place_of(passed, unusable(reason))


def _shadows(
    tests: TestFile, language: str, framework: FrameworkProfile, project: Project, overlay: Overlay
) -> Iterator[Shadow]:
    """Yields the names that the reply's files shadow in a test file.

    Names that the project had before are fine.
    """
    for file in (file for file in overlay.files if file.name in overlay.changed):
        for shadow in framework.shadows_in(Pair(parse(file.text, language), parse(tests.text, language))):
            given = project.files[file.name].read_text() if file.name in project.files else ""
            if shadow.name not in parse(given, language).names:
                yield shadow
