import re
from pathlib import Path

from toolchains.job import Files
from toolchains.language import (
    GOLD,
    Argv,
    Batching,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    after,
    built_program,
    has_gold,
    names,
    with_huge_pages,
)
from toolchains.languages.swift import batching

_FOLDER = Path(__file__).resolve().parent
_PREPARED_MODULES = ("Foundation", "Dispatch", "Glibc")
_OPTIMISE = ("-O", "-assert-config", "Debug")


def prepare(toolchain: Toolchain) -> Argv:
    """Compiles the common system modules ahead of time, since the first import of one takes many seconds."""
    imports = (
        word
        for module in _PREPARED_MODULES
        for word in ("-Xfrontend", "-import-module", "-Xfrontend", module)
    )
    command: Argv = [
        toolchain.compiler,
        "-module-cache-path",
        toolchain.prepared / "modules",
        *imports,
        "main.swift",
    ]
    return after(command, [*command, *_OPTIMISE])  # an optimised build needs modules of its own


def _imports_only_prepared(files: Files) -> bool:
    return all(
        name in _PREPARED_MODULES for file in files for name in re.findall(r"\bimport\s+(\w+)", file.text)
    )


def _swiftc(toolchain: Toolchain, files: Files) -> Argv:
    cache = toolchain.prepared / "modules" if _imports_only_prepared(files) else ".modules"
    libraries = (f"-I{folder}" for folder in toolchain.libraries)
    return [
        toolchain.compiler,
        "-module-cache-path",
        cache,
        "-suppress-warnings",
        *libraries,
        *toolchain.flags,
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    # -typecheck would miss errors that later stages find, such as a missing return.
    return [*_swiftc(toolchain, files), "-emit-sil", "-wmo", "-o", "/dev/null", *names(files)]


def build(toolchain: Toolchain, files: Files) -> Argv:
    # Other libraries, such as XCTest, find their dependencies only in the driver's order of linking.
    if has_gold(toolchain) and len(files) == 1 and not toolchain.flags and _imports_only_prepared(files):
        return _build_without_driver(toolchain, files)
    return [*_swiftc(toolchain, files), "-o", "program", *names(files)]


def _build_without_driver(toolchain: Toolchain, files: Files) -> Argv:
    return [
        *with_huge_pages(toolchain),
        "sh",
        _FOLDER / "build.sh",
        *_swiftc(toolchain, files),
        *names(files),
    ]


LANGUAGE = Language(
    name="swift",
    title="Swift",
    extension="swift",
    compiler=Executable(("swiftc",)),
    companions=(GOLD,),
    current=(5, 7),
    packages=Packages(elsewhere="install it from swift.org/install and put `swiftc` on PATH"),
    environment={"SWIFT_DETERMINISTIC_HASHING": "1", "SWIFT_BACKTRACE": "enable=no"},
    startup_seconds=20,
    prepare=prepare,
    prepares_system_headers=True,
    check=check,
    execution=Execution(
        build=build,
        batching=Batching(
            member=batching.member,
            main=batching.main,
            build=_build_without_driver,
            test=batching.TEST,
            kind=batching.kind,
        ),
        run=built_program,
        crash=r"(?:Fatal error|Precondition failed): (.*)",
        startup_seconds=0.2,
        optimise=_OPTIMISE,
        test='import Foundation\nassert("four".count * 3 == EXPECTED)',
    ),
    compiles_files_together=True,
    valid="import Foundation\nfunc triple(n: Int) -> Int { n * 3 }",
    invalid='func triple(n: Int) -> Int { "three" }',
)
