"""Checks Go by calling its compiler directly, against a standard library that is built once.

`go build` is not used, because it would also link.
"""

import re
import shlex
from collections.abc import Sequence, Set
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from toolchains.job import Files, Mode, SourceFile
from toolchains.language import (
    Argv,
    Batching,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    built_program,
    names,
)
from toolchains.languages.go import batching
from toolchains.languages.go.standard_library import BUILD_FLAG, EXTRAS, USUAL
from toolchains.libraries.library import Ecosystem
from toolchains.outline import mask

_FOLDER = Path(__file__).resolve().parent
_WITHOUT_OPTIMISING = ("-N", "-l", "-dwarf=false")
_IMPORT = re.compile(r'(?m)^(?:import)?[ \t]++(?:\w+ )?"((?:[\w.-]++/)++(\w++))"')


def _package(code: str) -> str | None:
    match = re.match(r"\s*package\s+(\w+)", mask(code))
    return match[1] if match else None


def prepare(toolchain: Toolchain) -> Argv:
    """Returns the command that builds the common standard packages and the driver.

    The command contains the sources' text and not their paths, because prepared files are keyed by their
    command.
    """
    script = (_FOLDER / "prepare.sh").read_text(encoding="utf-8")
    files = sorted(_FOLDER.glob("driver/*"))
    sources = (word for file in files for word in (file.name, file.read_text(encoding="utf-8")))
    usual = " ".join(USUAL.split())
    return ["sh", "-c", script, "sh", toolchain.compiler, toolchain.prepared, BUILD_FLAG, usual, *sources]


def _import_files(toolchain: Toolchain) -> list[Path]:
    """Returns the files that say where each compiled package is."""
    return [toolchain.prepared / "importcfg", *toolchain.set_paths]


def check(toolchain: Toolchain, files: Files) -> Argv:
    """Compiles each package in the files, with every package after those that it imports."""
    packages: dict[str | None, list[SourceFile]] = {}
    for file in files:
        packages.setdefault(_package(file.text), []).append(file)
    known_packages = shlex.join(map(str, _import_files(toolchain)))
    compiler: Argv = [toolchain.compiler, "tool", "compile"]
    if toolchain.shortcuts:
        compiler = [toolchain.prepared / "compile", *_WITHOUT_OPTIMISING]

    def command(name: str | None, path: str, known: str | Path) -> Argv:
        flags = ("-p", path, "-e", "-complete", "-o", f"{name}.a", "-importcfg", known, *toolchain.flags)
        return [*compiler, *flags, *(file.name for file in packages[name])]

    if len(packages) == 1 and not toolchain.uses:
        return command(next(iter(packages)), "program", *_import_files(toolchain))
    imports = {
        name: _local_imports(its_files, set(packages) - {name}) for name, its_files in packages.items()
    }
    paths = {name: path for imported in imports.values() for name, path in imported.items()}
    try:
        order = list(TopologicalSorter(imports).static_order())
    except CycleError:
        order = list(packages)
    steps = [f"cat {known_packages} >importcfg"]
    for name in order:
        steps.append(shlex.join(map(str, command(name, paths.get(name, "program"), "importcfg"))))
        if name in paths:
            steps.append(f"echo {shlex.quote(f'packagefile {paths[name]}={name}.a')} >>importcfg")
    return ["sh", "-c", " && ".join(steps)]


def _local_imports(files: Sequence[SourceFile], packages: Set[str | None]) -> dict[str | None, str]:
    """Returns the import path that these files use for each of the given packages."""
    paths = (path_and_name for file in files for path_and_name in _IMPORT.findall(file.text))
    return {name: path for path, name in paths if name in packages}


def driver(toolchain: Toolchain, command: str) -> Argv:
    """Returns the start of a command that runs the build tool whose source is in the folder `driver`."""
    known = (f"-importcfg={file}" for file in _import_files(toolchain))
    return [toolchain.prepared / "driver", command, *known, *(f"-flag={flag}" for flag in toolchain.flags)]


def build(toolchain: Toolchain, files: Files) -> Argv:
    """Builds a program.

    One that has tests, or whose package is not `main`, is built as `go test` would do.
    """
    prefers_tests = ["-tests"] if toolchain.mode is Mode.TESTS else []
    return [*driver(toolchain, "program"), *prefers_tests, *names(files)]


LANGUAGE = Language(
    name="go",
    title="Go",
    aliases=("golang",),
    extension="go",
    compiler=Executable(("go",), reveal=("env", "GOROOT")),
    version_flags=("version",),
    current=(1, 22),
    packages=Packages(debian=("golang-go",), conda=("go-nocgo",)),
    environment={"CGO_ENABLED": "0", "GOTOOLCHAIN": "local", "GOMAXPROCS": "4", "GOFLAGS": ""},
    prepare=prepare,
    extras=EXTRAS,
    ecosystem=Ecosystem.GO,
    binary_interface=lambda toolchain: toolchain.label,
    ignores_libraries="a package must first be compiled against the standard library in use",
    check=check,
    execution=Execution(
        build=build,
        batching=Batching(
            member=batching.member,
            main=batching.main,
            build=lambda toolchain, files: [*driver(toolchain, "program"), "-flag=-e", *names(files)],
            test=batching.TEST,
        ),
        run=built_program,
        crash=r"^(?:panic|fatal error): (.*?)(?: \[recovered.*)?$",
        test='package f_test\nimport "testing"\nfunc TestF(t *testing.T) { if 4*3 != EXPECTED { t.Fail() } }',
    ),
    compiles_files_together=True,
    diagnostics=Diagnostics(
        error=r"^(?:(?P<file>[^\s:]+):(?P<line>\d+):(?:\d+:)?|runtime\.main_main·f:) (?P<message>.*)",
        names=(
            r"(?<=^undefined: ).*",
            r"(?<=not used: ).*",
            r"(?<=could not import ).*",
            r"^\S+(?= (?:undefined|redeclared|declared))",
            r"(?<=^cannot use ).*(?= in )",
            r"(?<=^invalid operation: ).*",
            r"(?<=in call to ).*",
            r"(?<=unexpected name )\w+",
        ),
    ),
    valid='package util\n\nimport "strings"\n\nfunc Shout(s string) string { return strings.ToUpper(s) }',
    invalid='package util\n\nfunc One() int { return "one" }',
)
