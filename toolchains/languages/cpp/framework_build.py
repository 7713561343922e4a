"""Builds a project's C++ tests with a framework whose `main` and header have been compiled beforehand."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from toolchains.job import Files, SourceFile, TestFile, UnchangedFile
from toolchains.language import Argv, Toolchain, has_gold, names_of_tests
from toolchains.languages.c import LENIENT_LINKING, gcc_flags, link_flags
from toolchains.languages.cpp import BUILD_STANDARD, compile_flags

_SOURCES = Path(__file__).resolve().parent / "runners"
_SYSTEM = Path("/usr")
_COMPILED = (".c", ".cc", ".cpp", ".cxx")
_INCLUDE = re.compile(r'(?m)^[ \t]*+#[ \t]*+include[ \t]*+[<"]([^>"\n]{1,200})')
_LEADING_INCLUDES = re.compile(r"(?:\s*+(?:#[ \t]*+include\b.*+|//.*+|/\*(?s:.*?)\*/))*+")
_FRAMEWORK_HEADER = re.compile(r"(?:^|/)(?:gtest|gmock|catch2)/|(?:^|/)catch\w*\.hpp")
_STARTS_TESTS = re.compile(r"RUN_ALL_TESTS\(|Catch::Session|define CATCH_CONFIG_MAIN")
_ONLY_CATCH_MAIN = re.compile(
    r'(?:\s*+(?:#define CATCH_CONFIG_MAIN\b.*+|#include [<"]\S*catch\.hpp.*+|//.*+))++\s*+'
)


@dataclass(frozen=True)
class FrameworkVersion:
    """One version of a framework. The folder `runners` has its `NAME.h` and `NAME_main.cpp`."""

    name: str
    header: str
    """The header whose presence shows that this version is installed."""
    libraries: tuple[str, ...] = ()
    standards: tuple[str, ...] = (BUILD_STANDARD,)
    """The `-std` flags for which its header is precompiled."""

    def prefix_among(self, prefixes: Iterable[Path]) -> Path | None:
        return next((prefix for prefix in prefixes if (prefix / "include" / self.header).is_file()), None)


def prepare(toolchain: Toolchain, versions: Sequence[FrameworkVersion]) -> Argv:
    """Returns the command that precompiles the header and the `main` of each installed version.

    The command contains the sources' text and not their paths, because prepared files are keyed by their
    command.
    """
    commands: list[Argv] = []
    for version in versions:
        if (prefix := version.prefix_among(toolchain.framework)) is None:
            continue
        header, main = f"{version.name}.h", f"{version.name}_main.cpp"
        for name in (header, main):
            commands.append(["sh", "-c", 'printf %s "$1" >"$0"', name, (_SOURCES / name).read_text("utf-8")])
        gcc: Argv = [toolchain.compiler, _search_flag(prefix)]
        commands.append(["mkdir", f"{header}.gch"])
        for number, standard in enumerate(version.standards):
            commands.append([*gcc, standard, header, "-o", f"{header}.gch/{number}"])
        commands.append([*gcc, BUILD_STANDARD, "-pipe", "-w", "-c", main])
    return _in_sequence([["cd", toolchain.prepared], *commands])


def build(
    toolchain: Toolchain, files: Files, version: FrameworkVersion | None, first_test_flags: Argv = ()
) -> Argv:
    """Compiles the solution and then the tests, links them, and removes the tests' code.

    If `version` is None, the project's own files must supply the framework's `main`.
    """
    prefix = version and version.prefix_among(toolchain.framework)
    project_flags = compile_flags.accepted(files)
    flags = [
        BUILD_STANDARD,
        "-pipe",
        *project_flags,
        *gcc_flags(toolchain, (files[0], *files)),
        *map(_search_flag, [prefix] if prefix else toolchain.framework),
        *(f"-idirafter{folder}/include/catch2" for folder in toolchain.framework),
    ]
    # The project's own `-std` comes last, so that it wins even when a later standard is being tried.
    flags += (flag for flag in project_flags if flag.startswith("-std="))
    preloaded, main = _prepared(toolchain, version) if version and prefix else ([], [])
    units = [
        file for file in _translation_units(files) if not (main and _ONLY_CATCH_MAIN.fullmatch(file.text))
    ]
    objects = {file: f".build/{number}.o" for number, file in enumerate(units)}
    tests = [file for file in units if isinstance(file, TestFile)]
    starters = [file for file in units if isinstance(file, UnchangedFile) and _STARTS_TESTS.search(file.text)]
    solution_units = [file for file in units if file not in tests and file not in starters]

    def compiling(file: SourceFile, *more: str | Path) -> Argv:
        if file.name.endswith(".c"):
            c_flags = (flag for flag in flags if not flag.startswith("-std="))
            return [toolchain.compiler, *c_flags, *more, "-xc", "-c", file.name, "-o", objects[file]]
        return [toolchain.compiler, *flags, *more, "-c", file.name, "-o", objects[file]]

    weak_main: Argv = ["-include", _SOURCES / "weak_main.h"]
    commands: list[Argv] = [
        ["mkdir", "-p", ".build"],
        *(compiling(file, *weak_main) for file in solution_units),
    ]
    if preloaded:
        commands += (
            [toolchain.compiler, *flags, *check] for check in _header_checks(files, tests, solution_units)
        )
    commands += (compiling(file, *preloaded, *weak_main) for file in starters)
    commands += (
        compiling(file, *preloaded, *(first_test_flags if file is tests[0] else ())) for file in tests
    )
    in_order = [
        *map(objects.__getitem__, (*tests, *starters)),
        *main,
        *map(objects.__getitem__, solution_units),
    ]
    linking: Argv = [
        toolchain.compiler,
        *(["-fuse-ld=gold"] if has_gold(toolchain) else []),
        *("-s", "-pthread", "-oprogram", *in_order),
        *(_libraries(version, prefix) if version and prefix else ()),
        *link_flags(toolchain, files),
        *(flag for flag in project_flags if flag.startswith(("-l", "-f"))),
        *toolchain.flags,
    ]
    return _in_sequence([*commands, linking, ["rm", "-rf", ".build", *names_of_tests(files)]])


def _prepared(toolchain: Toolchain, version: FrameworkVersion) -> tuple[Argv, Argv]:
    """Returns the flags that include the framework's header before a file, and the object with its `main`."""
    header = (toolchain.prepared if toolchain.shortcuts else _SOURCES) / f"{version.name}.h"
    # Catch switches this warning off, but a precompiled header forgets that.
    return ["-include", header, "-Wno-parentheses"], [toolchain.prepared / f"{version.name}_main.o"]


def _search_flag(prefix: Path) -> str:
    """Returns the flag that adds a prefix's headers. The system's must stay after the compiler's own."""
    return f"{'-idirafter' if prefix == _SYSTEM else '-isystem'}{prefix / 'include'}"


def _libraries(version: FrameworkVersion, prefix: Path) -> Argv:
    folders = (prefix / "lib", *prefix.glob("lib/*-linux-gnu*"), prefix / "lib64")
    libraries = []
    for name in version.libraries:
        candidates = (folder / f"lib{name}.{ending}" for folder in folders for ending in ("so", "a"))
        libraries += [file for file in candidates if file.exists()][:1]
    shared = {file.parent for file in libraries if file.suffix == ".so" and prefix != _SYSTEM}
    return [LENIENT_LINKING, *(f"-Wl,-rpath,{folder}" for folder in shared), *libraries]


def _translation_units(files: Files) -> list[SourceFile]:
    """Returns the translation units, which are the source files that no other file includes."""
    included, by_project = _included_by(files), _included_by(project_files_in(files))
    return [
        file
        for file in files
        if file.name.endswith(_COMPILED)
        and posixpath.basename(file.name) not in (by_project if isinstance(file, TestFile) else included)
    ]


def project_files_in(files: Files) -> Files:
    """Returns the files that the reply has not written."""
    return tuple(file for file in files if isinstance(file, TestFile | UnchangedFile))


def _included_by(files: Files) -> set[str]:
    return {posixpath.basename(name) for file in files for name in _INCLUDE.findall(file.text)}


def _leading_includes(file: SourceFile) -> list[str]:
    """Returns the headers that come before all else in a file, up to the first of a framework."""
    leading = _LEADING_INCLUDES.match(file.text)
    headers = _INCLUDE.findall(leading[0]) if leading else []
    return headers[: next((at for at, name in enumerate(headers) if _FRAMEWORK_HEADER.search(name)), None)]


def _header_checks(
    files: Files, tests: Sequence[SourceFile], solution_units: Sequence[SourceFile]
) -> Iterator[Argv]:
    """Yields the arguments that check the reply's headers, where a test includes them before its framework.

    The real build includes the framework's header first, which would supply any include that they forget.
    """
    checked = {posixpath.basename(name) for file in solution_units for name in _leading_includes(file)[:1]}
    written = {posixpath.basename(file.name) for file in {*files} - {*project_files_in(files)}}
    for file in tests:
        names = _leading_includes(file)
        if (written - checked).intersection(map(posixpath.basename, names)):
            folder = f"-iquote{posixpath.dirname(file.name) or '.'}"
            yield [folder, *(f"-include{name}" for name in names), "-fsyntax-only", "-xc++", "/dev/null"]


def _in_sequence(commands: Iterable[Argv]) -> Argv:
    lines = (shlex.join(map(str, command)) for command in commands)
    return ["sh", "-c", 'for command; do eval "$command" || exit; done', "sh", *lines]
