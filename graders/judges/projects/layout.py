"""Finding a project's tests and their framework, and laying a reply's changes over its files."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from graders.languages import names
from graders.languages.frameworks import FrameworkProfile
from graders.languages.profiles import parse, profile_of
from graders.model.suite import Changes, Project
from toolchains import languages
from toolchains.blob import Blob
from toolchains.job import Files, SourceFile, TestFile, UnchangedFile, is_safe_name
from toolchains.tree import Tree, TreeFile


@dataclass(frozen=True)
class Tests:
    """A project's test files, and the framework that runs them."""

    framework: FrameworkProfile
    files: tuple[TestFile, ...]


@dataclass(frozen=True)
class Overlay:
    """The files that a job writes over those of a project, and the ones that it removes."""

    files: Files
    """The source files that the build is given. The ones that the reply has changed come first."""
    data: tuple[tuple[str, Blob], ...] = ()
    removed: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    """The paths of the files that the reply has written."""
    refused: tuple[str, ...] = ()
    """The paths of the tests and their configuration that the reply tried to change."""


@lru_cache(maxsize=64)
def language_of(project: Project) -> str:
    """Returns the language of most of a project's test files, or else of most of its other files."""
    for paths in (_named_files(project), project.test_files, project.files):
        counts = Counter(names.of_tag(PurePosixPath(path).suffix[1:]) for path in paths)
        if known := [name for name, _ in counts.most_common() if name in languages.BY_NAME]:
            return str(known[0])
    return ""


def usual_test_files(files: Tree) -> set[str]:
    """Returns the paths that the frameworks of a project's language would take for tests or test data."""
    language = language_of(Project(files))
    patterns = [framework.test_files for framework in profile_of(language).frameworks] if language else []
    return {path for path in files if any(re.fullmatch(pattern, path) for pattern in patterns)}


def framework_for(code: str, language: str) -> FrameworkProfile | None:
    """Returns the framework that a piece of test code is written for, if it can run beside a reply."""
    frameworks = [framework for framework in profile_of(language).frameworks if framework.as_project]
    return next(
        (framework for framework in frameworks if framework.is_written_for(parse(code, language))), None
    )


@lru_cache(maxsize=64)
def tests_in(project: Project, language: str) -> Tests | None:
    """Returns the tests of the framework that runs the most files, or None if no file is written for one."""
    candidates = [
        Tests(framework, tuple(_written_for(framework, project, language)))
        for framework in profile_of(language).frameworks
    ]
    best = max(candidates, key=lambda tests: len(tests.files), default=None)
    return best if best and best.files else None


def _written_for(framework: FrameworkProfile, project: Project, language: str) -> Iterator[TestFile]:
    candidates = _named_files(project) or list(project.test_files)
    if project.must_pass and not _named_files(project):
        usual = (path for path in project.files if re.fullmatch(framework.test_files, path))
        candidates += (path for path in usual if path not in project.test_files)
    for path in candidates:
        if is_safe_name(path) and re.fullmatch(framework.sources, path):
            text = _file_at(project, path).read_text()
            if framework.is_written_for(parse(text, language)):
                yield TestFile(path, text)


def _named_files(project: Project) -> list[str]:
    """Returns the files of the tests that must pass, if all their names have the form `FILE::TEST`."""
    paths = list(dict.fromkeys(name.partition("::")[0] for name in project.must_pass))
    return paths if all(path in project.test_files or path in project.files for path in paths) else []


def _file_at(project: Project, path: str) -> TreeFile:
    return project.test_files.get(path) or project.files[path]


def overlay_for(project: Project, tests: Tests, changes: Changes, language: str) -> Overlay:
    framework, test_paths = tests.framework, {file.name for file in tests.files}

    def is_protected(path: str) -> bool:
        if path in project.test_files or path in test_paths:
            return True
        patterns = (framework.test_files, framework.configuration)
        return path not in project.shown and any(re.fullmatch(pattern, path) for pattern in patterns)

    def is_source(path: str) -> bool:
        return is_safe_name(path) and re.fullmatch(framework.sources, path) is not None

    def source_file(path: str, text: str) -> SourceFile:
        before = project.files[path].read_text() if path in project.files else ""
        return SourceFile(path, framework.without_own_tests(parse(text, language), parse(before, language)))

    allowed = {path: text for path, text in changes.items() if not is_protected(path)}
    written = {path: text for path, text in allowed.items() if text is not None}
    files = [source_file(path, text) for path, text in written.items() if is_source(path)]
    # An interpreter finds the unchanged files by itself, and a repository may have thousands.
    if not languages.BY_NAME[language].syntax_only:
        unchanged = sorted({*project.files, *project.test_files} - test_paths - allowed.keys())
        files += (
            UnchangedFile(path, _file_at(project, path).read_text()) for path in unchanged if is_source(path)
        )
    return Overlay(
        files=(*files, *tests.files),
        data=tuple((path, Blob(text)) for path, text in written.items() if not is_source(path)),
        removed=tuple(path for path in allowed if path not in written),
        changed=tuple(written),
        refused=tuple(path for path in changes if path not in allowed and _differs(project, path, changes)),
    )


def _differs(project: Project, path: str, changes: Changes) -> bool:
    exists = path in project.test_files or path in project.files
    return not exists or _file_at(project, path).read_text() != changes[path]
