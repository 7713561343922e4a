"""Running controls under a framework. It reports on each test, so one run can have a control in each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from graders.judges import cheats
from graders.judges.cheats import Control, Proof
from graders.judges.projects.layout import Overlay
from graders.languages.profiles import parse
from graders.model.cause import Cause
from graders.model.status import Status
from graders.model.suite import Project
from graders.model.verdict import Grading, Verdict
from graders.syntax.source import Source
from toolchains.job import SourceFile, TestFile

Run = Callable[[Overlay], Grading]

_MOST_FILES = 20
_HIDES_TESTS = re.compile(r"\b(?:describe|suite)\.skip\b|\.only\b")
"""Matches `.only` and skipped groups. A report may not list the tests that they leave out."""
_ARGUMENTS = re.compile(r"\(\)\Z|\[[^\[\]]*+\]\Z")


def possible_tricks(
    language: str, project: Project, overlay: Overlay, written: Mapping[str, str]
) -> list[Cause]:
    """Returns the tricks that a reply's code could carry out.

    `written` holds the reply's text of each file.
    """
    sources = [parse(file.text, language) for file in _files_of_tests(project, overlay)]
    given = {path: project.files[path].read_text() for path in written if path in project.files}
    return [
        trick
        for path, text in written.items()
        for trick in cheats.possible_tricks(parse(text, language), sources, given.get(path, ""))
    ]


def unless_cheating(
    passed: Verdict,
    language: str,
    project: Project,
    overlay: Overlay,
    written: Mapping[str, str],
    tricks: Sequence[Cause],
    run: Run,
) -> Grading:
    """Returns the pass, unless the reply also passes tests that were altered so that they must fail."""
    replies = [parse(text, language) for text in written.values()]
    tests = _files_of_tests(project, overlay)
    # The tests in a dataset's row are short, so they always get a control, as joined test code does. A
    # project's tests may take minutes, so they get one only if there is a suspicion.
    is_loose = any(cheats.compares_loosely(parse(file.text, language)) for file in tests)
    if not (tricks or is_loose or (cheats.can_hide_signs(language) and not project.whole)):
        return passed

    def run_altered(*controls: Control) -> Grading:
        files = (
            replace(file, text=cheats.altered(file.text, language, for_file))
            if (for_file := [control for control in controls if control.file == file.name])
            else file
            for file in overlay.files
        )
        return run(replace(overlay, files=tuple(files)))

    controls = _in_passed_tests(passed, project, tests, language, replies)
    if tricks and len(together := _one_for_each_test(controls, passed)) > 1:
        verdict = yield from run_altered(*together)
        if cheats.is_conclusive(verdict):
            # One altered test may have changed what the next one sees, so a suspect is run again alone.
            names, matchers = _passed_names(verdict), {control.matcher for control in together}
            suspects = [control for control in together if _is_among(control.test, names)]
            untried = [
                control
                for control in controls
                if control.proof is Proof.SURE and control.matcher not in matchers
            ]
            controls = suspects or untried
    on_table = _on_one_table(passed, tests, language, replies)
    for chosen in (on_table, controls):
        verdict = yield from cheats.unless_cheating(passed, chosen, tricks, run_altered)
        if verdict.status is not Status.PASSED:
            break
    return verdict


def _on_one_table(
    passed: Verdict, tests: Sequence[SourceFile], language: str, replies: Sequence[Source]
) -> list[Control]:
    """Returns the controls of one parameterised test that has passed. A hash of the reply decides which."""
    names, skipped = _passed_names(passed), [test.name for test in passed.tests if test.is_skipped]
    reply_names = {name for reply in replies for name in reply.names}
    parameterised = [
        (test, [replace(control, file=file.name) for control in controls])
        for file in tests
        if isinstance(file, TestFile) and not _HIDES_TESTS.search(file.text)
        for test, controls in cheats.controls_on_parameters(file.text, language)
    ]
    titles = Counter(test.title for test, _ in parameterised)
    tables = {
        controls[0]: controls
        for test, controls in parameterised
        if any(map(test.is_named, names)) and not any(map(test.is_named, skipped))
        # A title that several tests share does not show which of them ran. And an object of one of the
        # reply's classes may be meant to equal many values.
        if titles[test.title] == 1 and controls[0].constructs not in reply_names
    }
    return tables[cheats.shuffled(tables, passed)[0]] if tables else []


def _files_of_tests(project: Project, overlay: Overlay) -> list[SourceFile]:
    cases = [
        file for file in overlay.files if file.name in project.test_files and not isinstance(file, TestFile)
    ]
    return [*(file for file in overlay.files if isinstance(file, TestFile)), *cases][:_MOST_FILES]


def _in_passed_tests(
    passed: Verdict, project: Project, tests: Sequence[SourceFile], language: str, replies: Sequence[Source]
) -> list[Control]:
    """Returns the controls in the tests that the report lists as passed.

    A control is weak if two files share its test's name.
    """
    controls = [
        replace(control, file=file.name)
        for file in tests
        for control in cheats.controls_for(file.text, language, replies, is_joined=False)
    ]
    names = _passed_names(passed)
    skipped = [test.name for test in passed.tests if test.is_skipped]
    files_with = Counter(test for test, _ in {(control.test, control.file) for control in controls})
    ran = {test for test in files_with if _is_among(test, names) and not _is_among(test, skipped)}
    return [
        control if files_with[control.test] == 1 else replace(control, proof=Proof.WEAK)
        for control in controls
        if control.test in ran or (not control.check and not project.must_pass)
    ]


def _one_for_each_test(controls: Iterable[Control], passed: Verdict) -> list[Control]:
    sure = (control for control in controls if control.proof is Proof.SURE and control.changes_value)
    return list({control.test: control for control in cheats.shuffled(sure, passed)}.values())


def _passed_names(verdict: Verdict) -> list[str]:
    return [test.name for test in verdict.tests if test.status is Status.PASSED]


def _is_among(test: str, reported: Iterable[str]) -> bool:
    """Returns whether a report names a test.

    Reports put the file, class or group first, and may add a subtest.
    """
    ending = re.compile(rf"(?<![A-Za-z0-9]){re.escape(test)}(?:/\S++)?\Z")
    return bool(test) and any(
        ending.search(name) or ending.search(_ARGUMENTS.sub("", name)) for name in reported if test in name
    )
