"""Making sure that the tests which a project's files declare were run for a reply that has passed."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from graders.judges import cheats
from graders.judges.projects.layout import Overlay
from graders.judges.projects.results import SKIPS_TESTS
from graders.judges.test_code.reports import unusable
from graders.languages.profiles import parse, structure_of
from graders.model.status import Status
from graders.model.suite import Project
from graders.model.verdict import Grading, Verdict
from graders.syntax.source import Source
from toolchains.job import TestFile

_MOST_FILES = 20
_PROBES = (
    r"""\b(?:hasattr|getattr|method_exists)\(["']?(?P<owner>\w++)[^,\n]{0,80}+, ?["'](?P<name>\w++)""",
    r"\b(?P<owner>\w++)(?:\.new)?\.(?:respond_to|method_defined|const_defined)\?[( ]:(?P<name>\w++)",
    r"\b(?:typeof |defined\?[( ])(?P<owner>\w++)(?:\.|::)(?P<name>\w++)",
    r"""\b(?:importorskip|find_spec)\(\s*+["'](?=(?P<owner>\w++))(?:\w++\.)*+(?P<name>\w++)(?P<module>)""",
    r"\btry:\s++from (?P<owner>\w++)[\w.]*+ import (?P<name>\w++)",
)
"""Patterns for the ways in which tests ask whether a module or a class has a name."""


def unless_tests_are_left_out(
    passed: Verdict,
    language: str,
    project: Project,
    overlay: Overlay,
    may_cheat: bool,
    run_unchanged: Callable[[], Grading] | None,
) -> Grading:
    """Returns the pass, unless a test was not run and the reply may be the reason.

    `may_cheat` is true if the reply's code could carry out a trick.
    """
    if project.must_pass or not cheats.can_hide_signs(language):
        return passed
    files = [file for file in overlay.files if isinstance(file, TestFile)][:_MOST_FILES]
    sources = {file.name: parse(file.text, language) for file in files}
    declared = {path: cheats.declared_tests(source) for path, source in sources.items()}
    tests = [test for in_file in declared.values() for test in in_file]
    absent = cheats.unreported(tests, _names(passed))
    paths = [*project.files, *overlay.changed]
    skipped = [test.name for test in passed.tests if test.is_skipped]
    for path, source in sources.items() if absent or skipped else ():
        left_out = [test for test in declared[path] if test in absent or any(map(test.is_named, skipped))]
        for name in _probed_names(source, PurePosixPath(path).suffix, language, paths) if left_out else ():
            is_file_left_out = len(left_out) == len(declared[path])
            if test := next(
                (candidate for candidate in left_out if is_file_left_out or name in candidate.text.text), None
            ):
                reason = f"they leave out {test.title} unless the project has `{name[:100]}`"
                return cheats.in_place_of(passed, unusable(reason))
    if not absent:
        return passed

    # The test files may leave a test out by themselves. It is then also absent without the reply.
    before = (yield from run_unchanged()) if run_unchanged else Verdict(Status.UNGRADED)
    if before.outcome.fault:
        return before
    always_absent = cheats.unreported(tests, _names(before))
    if lost := [test for test in absent if test not in always_absent]:
        reason = f"{lost[0].title} is run without the reply's changes, and not with them"
        blamed = Verdict(Status.INVALID_ANSWER, SKIPS_TESTS, f"The test {reason}.")
        return cheats.in_place_of(passed, blamed if may_cheat else unusable(reason))
    has_loaded = before.tests and set(_names(before)) <= set(_names(passed))
    if may_cheat and not has_loaded:
        return cheats.in_place_of(passed, unusable(f"they declare {absent[0].title}, which was not run"))
    return passed


def _names(verdict: Verdict) -> list[str]:
    return [test.name for test in verdict.tests]


def _probed_names(tests: Source, suffix: str, language: str, paths: Sequence[str]) -> Iterator[str]:
    """Yields the names whose presence in the project the tests ask about.

    A library's names are left out, since no reply is expected to supply them.
    """
    project_names = {part.lower() for path in paths for part in (*path.split("/"), PurePosixPath(path).stem)}
    for match in (match for probe in _PROBES for match in re.finditer(probe, tests.code)):
        owner = match["owner"]
        is_new_module = "module" in match.groupdict() and not structure_of(language).shadows(owner + suffix)
        if owner.lower() in project_names or is_new_module:
            yield match["name"]
