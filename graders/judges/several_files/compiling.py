"""Compiling what a reply has changed in a project that has no tests."""

from collections.abc import Sequence
from dataclasses import replace

from graders.judges import compilation
from graders.judges.compilation.compiling import DEFAULT_SECONDS
from graders.judges.compilation.errors import errors_in
from graders.judges.several_files.jobs import in_project
from graders.judges.several_files.sources import SolutionFiles
from graders.languages.profiles import structure_of
from graders.model.cause import FLAWED_PROBLEM, NO_TESTS
from graders.model.status import Status
from graders.model.verdict import Grading, Jobs, Verdict
from toolchains.job import Job, Limits, SourceFile, UnchangedFile


def compile_changes(sources: SolutionFiles, seconds: float | None) -> Grading:
    """Passes if each changed source file compiles, together with the files that it needs."""
    if not sources.changed:
        message = (
            f"The project has no tests, and the reply writes no {sources.language.title} file to compile."
        )
        return Verdict(Status.UNGRADED, NO_TESTS, message)
    # An interpreter checks one file at a time.
    groups = [[path] for path in sources.changed] if sources.language.syntax_only else [sources.changed]
    for paths in groups:
        verdict = yield from _compile(sources, paths, seconds)
        if verdict.status is Status.COMPILE_ERROR and (yield from _was_broken(verdict, sources, seconds)):
            message = f"The project has this error without the reply too.\n{verdict.message}"
            return replace(verdict, status=Status.UNGRADED, cause=FLAWED_PROBLEM, message=message, summary="")
        if verdict.status is not Status.PASSED:
            break
    return verdict


def _compile(sources: SolutionFiles, paths: Sequence[str], seconds: float | None) -> Grading:
    language, other_paths = sources.language, [path for path in sources.paths if path not in paths]
    if language.syntax_only:
        other_paths = []
    # In a language with modules all files are kept, since a module is compiled from the root that declares
    # it.
    elif not structure_of(language.name).modules:
        other_paths = sources.needed_by(map(sources.text, paths), other_paths)
    files = tuple(
        (SourceFile if path in sources.written else UnchangedFile)(path, sources.text(path))
        for path in (*paths, *other_paths)
    )
    outcome = yield in_project(Job(language.name, files, Limits(seconds or DEFAULT_SECONDS)), sources)
    return compilation.judge(language, files, outcome)


def _was_broken(verdict: Verdict, sources: SolutionFiles, seconds: float | None) -> Jobs[bool]:
    """Returns whether all the errors are in unchanged files, which did not compile before either."""
    assert verdict.outcome.compile
    errors = errors_in(verdict.outcome.compile.output, sources.language, verdict.files)
    paths = list(dict.fromkeys(error.diagnostic.file for error in errors))
    if not all(path in sources.paths and path not in sources.written for path in paths):
        return False
    before = yield from _compile(SolutionFiles(sources.language, sources.project, {}), paths, seconds)
    return before.status is Status.COMPILE_ERROR and before.summary == verdict.summary
