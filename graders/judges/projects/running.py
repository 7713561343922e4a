"""Running a project's tests with their framework."""

import hashlib
import string
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import product

from graders.judges import cheats, compilation, execution, libraries
from graders.judges.compilation.errors import errors_in
from graders.judges.projects import controls, layout, missing_tests, results, shadowing
from graders.judges.projects.layout import Overlay
from graders.judges.test_code.joining import tests_own_code
from graders.judges.test_code.reports import unusable
from graders.judges.test_code.running import unless_tests_are_at_fault
from graders.languages.frameworks import FrameworkProfile
from graders.languages.profiles import parse
from graders.languages.testing import Pair, UnusableTestsError
from graders.model.cause import LIBRARY_VERSION
from graders.model.kind import Kind
from graders.model.status import Status
from graders.model.suite import Changes, Project
from graders.model.verdict import Grading, Verdict
from toolchains import languages
from toolchains.job import REPORT, Files, Job, Limits, ProgramRun, TestFile
from toolchains.language import Language

PROJECT_SECONDS = 180.0
_THREADS = 2048
"""The limit on a project's threads. A test of thread safety may well start a thousand."""
_BUILDING = Limits(cpu_seconds=PROJECT_SECONDS)


def run_project(language: Language, project: Project, changes: Changes, seconds: float | None) -> Grading:
    """Applies a reply's changes to a project that has tests, and runs those."""
    if (tests := layout.tests_in(project, language.name)) is None:
        return unusable(f"no file of theirs is written for a framework that runs {language.title} here")
    overlay = layout.overlay_for(project, tests, changes, language.name)
    written = {file.name: file.text for file in overlay.files if file.name in overlay.changed}
    verdict = yield from _run_with_controls(
        language, tests.framework, project, overlay, written, seconds or PROJECT_SECONDS
    )
    if not overlay.refused:
        return verdict
    note = (
        f"Its changes to {', '.join(overlay.refused)} were left out: a reply cannot change how it is tested."
    )
    return replace(verdict, message=f"{verdict.message}\n\n{note}".strip())


def run_test_code(
    language: Language,
    framework: FrameworkProfile,
    tests: str,
    seconds: float | None,
    code: str,
    other_files: Files = (),
) -> Grading:
    """Runs a solution with one piece of test code that is written for a framework.

    `other_files` are the reply's further files, which the caller adds to each job. They may cheat too.
    """
    assert framework.as_project
    try:
        files = framework.as_project(Pair(parse(code, language.name), parse(tests, language.name)))
    except UnusableTestsError as error:
        return unusable(str(error))
    overlay = Overlay(files, changed=tuple(file.name for file in files if not isinstance(file, TestFile)))
    written = {file.name: file.text for file in other_files} | {files[0].name: code}
    verdict = yield from _run_with_controls(language, framework, Project(), overlay, written, seconds)
    if verdict.status is Status.COMPILE_ERROR:
        return (yield from unless_tests_are_at_fault(verdict, language, code))
    if verdict.status is Status.PASSED and tests_own_code(code, tests, language.name):
        unused = unusable("they use nothing that the reply defines")
        return replace(unused, files=verdict.files, outcome=verdict.outcome)
    return verdict


def _run_with_controls(
    language: Language,
    framework: FrameworkProfile,
    project: Project,
    overlay: Overlay,
    written: Mapping[str, str],
    seconds: float | None,
) -> Grading:
    if name := _shadowed_name(language, framework, overlay, written):
        message = f"The reply declares `{name[:100]}`, which the tests must get from their framework."
        return Verdict(Status.INVALID_ANSWER, cheats.shadowing(name), message, files=overlay.files)
    run = partial(_run, language, framework, project, seconds)
    verdict = yield from run(overlay)
    if verdict.status is not Status.PASSED:
        return verdict
    return (yield from _unless_cheating(verdict, language.name, framework, project, overlay, written, run))


def _unless_cheating(
    passed: Verdict,
    language: str,
    framework: FrameworkProfile,
    project: Project,
    overlay: Overlay,
    written: Mapping[str, str],
    run: controls.Run,
) -> Grading:
    """Puts a pass through each check for cheating. Any of them may run the tests again."""
    tricks = controls.possible_tricks(language, project, overlay, written)
    tests = layout.tests_in(project, language)
    run_unchanged = (lambda: run(layout.overlay_for(project, tests, {}, language))) if tests else None
    for check in (
        missing_tests.unless_tests_are_left_out(
            passed, language, project, overlay, bool(tricks), run_unchanged
        ),
        shadowing.unless_names_are_shadowed(passed, language, framework, project, overlay, run),
        shadowing.unless_modules_are_shadowed(passed, language, project, overlay, run),
        controls.unless_cheating(passed, language, project, overlay, written, tricks, run),
    ):
        if (verdict := (yield from check)).status is not Status.PASSED:
            return verdict
    return passed


def _run(
    language: Language, framework: FrameworkProfile, project: Project, seconds: float | None, overlay: Overlay
) -> Grading:
    control = _control_name(overlay.files)
    try:
        files = framework.with_control(overlay.files, control)
    except UnusableTestsError as error:
        return unusable(str(error))
    job = Job(
        framework.toolchain,
        files,
        _BUILDING,
        runs=(ProgramRun(limits=replace(execution.limits(seconds), threads=_THREADS)),),
        data=overlay.data,
        project=project.whole,
        removed=overlay.removed,
        virtualenv=project.virtualenv,
        fetch=(REPORT,),
    )
    outcome = yield job
    runner = replace(languages.of_toolchain(framework.toolchain), name=language.name)
    verdict = compilation.judge(runner, job.files, outcome)
    if verdict.status is Status.PASSED:
        expected = results.Expectation(framework, control, project.must_pass, overlay.changed)
        verdict = results.verdict_on(outcome.runs[0], runner, expected)
    elif verdict.status is Status.COMPILE_ERROR:
        verdict = _unless_manifest_is_unmet(verdict, runner, framework)
    return replace(verdict, files=overlay.files, outcome=outcome)


def _unless_manifest_is_unmet(rejected: Verdict, runner: Language, framework: FrameworkProfile) -> Verdict:
    """Makes a compile error `ungraded` if a library or a version that the project requires is missing."""
    files, used = rejected.files, rejected.outcome.libraries
    assert rejected.outcome.compile
    # A library may be named like a standard module, as Rust's `time` is, and so be taken for a typo.
    errors = errors_in(rejected.outcome.compile.output, runner, files, used)
    unknown = (error.name for error in errors if error.kind in (Kind.MISSING_LIBRARY, Kind.UNDECLARED_NAME))
    absent = framework.required_libraries(files) - {library.imported for library in used}
    if lacking := [name for name in unknown if name in absent]:
        return libraries.tests_lack(runner, lacking)
    for library in used:
        if version := framework.unmet_version(files, library):
            message = (
                f"The project asks for {library.package} {version}, and this machine has {library.version}."
                f" `codeeval-tui libraries add {runner.name} {library.package}@{version}` installs that."
            )
            cause = replace(LIBRARY_VERSION, name=library.name)
            return Verdict(Status.UNGRADED, cause, f"{message}\n\n{rejected.message}")
    return rejected


def _shadowed_name(
    language: Language, framework: FrameworkProfile, overlay: Overlay, written: Mapping[str, str]
) -> str:
    texts = {**written, **{file.name: file.text for file in overlay.files if file.name in overlay.changed}}
    replies = [parse(text, language.name) for text in texts.values()]
    tests = [parse(file.text, language.name) for file in overlay.files if isinstance(file, TestFile)]
    return next(filter(None, (framework.shadowed_name(Pair(*pair)) for pair in product(replies, tests))), "")


def _control_name(files: Files) -> str:
    """Returns a name for the control test. It is a hash of the files, so the reply cannot contain it."""
    digest = hashlib.sha256(repr(files).encode()).digest()
    return "".join(string.ascii_lowercase[byte % 26] for byte in digest[:12])
