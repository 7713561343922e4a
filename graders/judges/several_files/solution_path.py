"""Finding the file in which test files expect a solution, where a problem gives none."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from graders.judges import projects
from graders.judges.several_files.sources import SolutionFiles, import_lines
from graders.languages import names
from graders.languages.profiles import structure_of
from graders.languages.testing import Pair, UnusableTestsError
from graders.syntax.source import Source
from toolchains.job import is_safe_name
from toolchains.language import Language

_QUOTED = re.compile(r"""["']/?([\w./-]{1,200}+)["']""")
_FIRST_NAME = re.compile(r"\s*+(?:\w++|\.) ++([\w./-]{1,200}+)")
_MOST_FILES = 20


def expected_path(code: str, sources: SolutionFiles) -> str:
    """Returns the path from which the tests import the solution, or else the language's usual one."""
    project, language = sources.project, sources.language
    solution, paths = sources.parse(code), sources.test_paths[:_MOST_FILES]
    tests = {path: sources.piece(path).source for path in paths}
    candidates = [
        (not solution.names.isdisjoint(re.findall(r"\w+", line)), is_surely_local, path)
        for test_path, source in tests.items()
        for line in import_lines(source)
        for path, is_surely_local in _paths_in(line, posixpath.dirname(test_path), language)
        if is_safe_name(path) and path not in project.test_files
    ]
    if candidates:
        return max(candidates, key=lambda candidate: candidate[:2])[2]
    folder = posixpath.dirname(paths[0]) if paths else ""
    usual = _by_framework(solution, next(iter(tests.values())), language) if tests else ""
    name = posixpath.join(folder, language.required_name(code) or f"solution.{language.extension}")
    return usual if "/" in usual and not folder.startswith(usual.partition("/")[0]) else name


def _paths_in(line: str, folder: str, language: Language) -> Iterator[tuple[str, bool]]:
    """Yields the file that an import line may refer to, and whether it is surely not a library's."""
    structure = structure_of(language.name)
    if language.compiles_files_together:
        return
    if structure.local_import and (local := re.search(structure.local_import.pattern, line)):
        path, is_local = structure.local_import.file_name.format(local[1]), True
    elif structure.local_import or not (match := _QUOTED.search(line) or _FIRST_NAME.match(line)):
        return
    else:
        path, is_local = match[1], match[1].startswith(".") or "relative" in line
        if not names.fits(path, language.name):
            module = path if is_local or "/" in path else path.replace(".", "/")
            path = f"{module}.{language.extension}"
    path = posixpath.normpath(posixpath.join(folder, path) if is_local else path)
    top = f"{PurePosixPath(path).parts[0].partition('.')[0]}.{language.extension}"
    if not structure.shadows(path) and (is_local or not structure.shadows(top)):
        yield path, is_local


def _by_framework(solution: Source, tests: Source, language: Language) -> str:
    """Returns the path at which the tests' framework keeps a solution, or "" if it has none."""
    framework = projects.framework_for(tests.code, language.name)
    with suppress(UnusableTestsError):
        if framework and framework.as_project:
            return framework.as_project(Pair(solution, tests))[0].name
    return ""
