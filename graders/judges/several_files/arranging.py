"""Choosing which of a solution's files a judge is given as the program, and which are laid beside it."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from pathlib import PurePosixPath

from graders.judges.several_files.sources import SolutionFiles, import_lines
from graders.languages.profiles import profile_of, structure_of
from graders.model.suite import Suite
from graders.replies.joining import ENTRY_POINTS
from toolchains.job import Files, SourceFile

_MOST_IMPORTED = 100


@dataclass(frozen=True)
class Arrangement:
    sources: SolutionFiles
    code: str
    """The code that the judge is given. It may be empty if the tests import the files by themselves."""
    folder: str
    """The folder in which that code belongs."""
    beside: Sequence[str]
    """The other source files that the compiler is given."""
    other_files: Files
    """The reply's source files that may run with the code."""
    left_out: Sequence[str]
    """The reply's files that would take the place of something that the tests rely on."""
    only_imports: bool
    """Whether `code` only imports the reply's files, rather than being one of them."""


def arrange(
    sources: SolutionFiles, suite: Suite, wanted: Set[str], tests_path: str = ""
) -> Arrangement | None:
    """Decides which file is the program and which go beside it, or returns None if there is no source file.

    `wanted` holds the names that the tests may expect. `tests_path` is the test code's file, if it has one.
    """
    tests = suite.code.read() if suite.code else ""
    left_out = [] if suite.stdin_tests else [path for path in sources.written if _shadows(path, sources)]
    if left_out:
        kept = {path: text for path, text in sources.changes.items() if path not in left_out}
        sources = SolutionFiles(sources.language, sources.project, kept)
    aliases = _aliases(sources)
    named = (path for path in sources.paths if PurePosixPath(path).stem not in aliases)
    imported = sources.imported_by(tests, named) if tests else []
    main = _file_to_start(sources) if suite.stdin_tests else _file_defining(sources, wanted, imported)
    if main is None and not imported:
        if not sources.likely:
            return None
        main = sources.likely[0]  # Any file will do, so that the judge can say what it lacks.
    if main is None:
        code, folder = _imports_of(tests, imported, wanted, sources), tests_path.rpartition("/")[0]
    else:
        code, folder = _as_program(main, wanted, sources, suite), main.rpartition("/")[0]
    beside = _beside(main, [sources.text(main), tests] if main else [tests], sources)
    # An interpreter may load a file by a name that is put together while it runs.
    other_files = tuple(
        SourceFile(path, sources.text(path))
        for path in sources.changed
        if path != main and (path in beside or sources.language.syntax_only)
    )
    return Arrangement(sources, code, folder, beside, other_files, left_out, only_imports=main is None)


def _aliases(sources: SolutionFiles) -> set[str]:
    """Returns the module names under which tests import the program itself, whatever its file is called."""
    harness = profile_of(sources.language.name).harness
    return {
        "solution",
        *(PurePosixPath(file.name).stem for file in (harness.files("", "") if harness else ())),
    }


def _shadows(path: str, sources: SolutionFiles) -> bool:
    """Returns whether a new file would replace a module that the tests use, or change how they run."""
    if path in sources.project.files or path in sources.project.shown:
        return False
    language, frameworks = sources.language.name, profile_of(sources.language.name).frameworks
    if structure_of(language).shadows(path):
        return True
    return any(
        re.fullmatch(framework.configuration, path) and not re.fullmatch(framework.sources, path)
        for framework in frameworks
    )


def _file_to_start(sources: SolutionFiles) -> str | None:
    """Returns the file to start: one that nothing imports, and that has a `main` or prints."""
    paths = sources.likely
    imported = {
        dependency
        for path in paths
        for dependency in sources.imported_by(sources.text(path), paths)
        if PurePosixPath(dependency).stem != PurePosixPath(path).stem
    }

    def fitness(path: str) -> tuple[bool, ...]:
        piece, stem = sources.piece(path), PurePosixPath(path).stem
        starts = piece.has_entry_point or (not sources.is_linked and path not in imported)
        is_test = re.search(r"(?i)test|spec\b|example|demo", stem) is not None
        return not is_test, starts, stem in ENTRY_POINTS, piece.reads, piece.writes, path in sources.changed

    return max(paths, key=fitness, default=None)


def _file_defining(sources: SolutionFiles, wanted: Set[str], imported: Sequence[str]) -> str | None:
    """Returns the file that defines most of the names that the tests want and do not import by themselves."""
    given = {name for path in imported[:_MOST_IMPORTED] for name in _names_defined_in(path, sources)}

    def fitness(path: str) -> tuple[bool, bool, int]:
        piece = sources.piece(path)
        # A file with a `main` is preferred as the program, where that is renamed. Beside the tests, it would
        # clash with theirs.
        lacking = wanted if sources.is_linked and piece.has_entry_point else wanted - given
        is_alias = PurePosixPath(path).stem in _aliases(sources) & wanted
        defined = lacking & _names_defined_in(path, sources)
        return is_alias, bool(defined & piece.provides), len(defined)

    best = max(sources.likely, key=fitness, default=None)
    return best if best and any(fitness(best)[:2] if imported else fitness(best)) else None


def _names_defined_in(path: str, sources: SolutionFiles) -> Set[str]:
    piece = sources.piece(path)
    return (piece.provides | piece.source.names) - ENTRY_POINTS


def _as_program(main: str, wanted: Set[str], sources: SolutionFiles, suite: Suite) -> str:
    """Returns the file's text.

    If the file must stay in its package, returns an import of the wanted names.
    """
    import_from = structure_of(sources.language.name).import_from
    taken = sorted(wanted & sources.piece(main).source.names)
    is_in_package = import_from and "/" in main and taken and not suite.stdin_tests
    return (import_from(main, taken) if import_from and is_in_package else "") or sources.text(main)


def _imports_of(tests: str, imported: Sequence[str], wanted: Set[str], sources: SolutionFiles) -> str:
    """Returns a program that only imports the reply's files, for a harness to serve the tests from.

    Without a harness the tests find the files by themselves, and the program is empty.
    """
    if (import_from := structure_of(sources.language.name).import_from) is None:
        return ""
    statements = (line.strip() for line in import_lines(sources.parse(tests)))
    local_imports = [
        statement
        for statement in statements
        if sources.parse(statement).parses and sources.imported_by(statement, imported)
    ]
    named = (path for path in imported[:_MOST_IMPORTED] if PurePosixPath(path).stem in wanted)
    taken = {path: sorted(wanted & sources.piece(path).source.names) for path in named}
    return "\n".join([*(import_from(path, names) for path, names in taken.items() if names), *local_imports])


def _beside(main: str | None, codes: Sequence[str], sources: SolutionFiles) -> list[str]:
    """Returns the other files that the program and the tests need.

    For an interpreter only the likely ones are searched. It finds a project's unchanged files by itself, and
    a repository may have thousands.
    """
    paths = sources.likely if sources.language.syntax_only else sources.paths
    helpers = (path for path in sources.test_paths if path not in sources.test_scripts)
    candidates = [path for path in (*paths, *helpers) if path != main]
    if sources.is_linked:
        candidates = [path for path in candidates if not _is_another_program(path, sources)]
    needed = sources.needed_by(codes, candidates)
    local_import = structure_of(sources.language.name).local_import
    if not (local_import and local_import.is_exact):
        return needed
    # A source file that is included as text must not be compiled a second time.
    texts = "\n".join([*codes, *map(sources.text, needed)])
    included = {PurePosixPath(name).name for name in re.findall(local_import.pattern, texts)}
    suffix = f".{sources.language.extension}"
    return [path for path in needed if not (path.endswith(suffix) and PurePosixPath(path).name in included)]


def _is_another_program(path: str, sources: SolutionFiles) -> bool:
    """Returns whether a file is a separate program.

    Where `main` is a method, a class may have one and still be a part of this program.
    """
    piece = sources.piece(path)
    has_main = any(not owner and function.name in ENTRY_POINTS for owner, function in piece.functions)
    return has_main or (piece.has_entry_point and piece.provides <= ENTRY_POINTS)
