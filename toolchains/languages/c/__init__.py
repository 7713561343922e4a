from pathlib import PurePosixPath

from toolchains.job import Files
from toolchains.language import Argv, Executable, Execution, Language, Packages, Toolchain, built_program
from toolchains.languages.c import system_libraries
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem

LENIENT_LINKING = "-Wl,--disable-new-dtags,--allow-shlib-undefined,--as-needed"
"""The older tag, RPATH, also lets the libraries find each other through the program's search path."""


def gcc_flags(toolchain: Toolchain, files: Files) -> list[str]:
    folders = sorted({str(folder) for file in files[1:] for folder in PurePosixPath(file.name).parents})
    return [
        "-fmax-errors=20",
        *(f"-iquote{folder}" for folder in folders),
        *(f"-idirafter{folder}" for folder in folders),
        *(f"-I{library}" for library in toolchain.libraries),
        *(f"-isystem{folder}" for folder in toolchain.set_paths),
        *toolchain.flags,
    ]


def link_flags(toolchain: Toolchain, files: Files) -> list[str]:
    """Returns the flags that link a program with the installed libraries whose headers it includes."""
    in_sets = {use.imported for use in toolchain.uses}
    headers = imports.of_files(Ecosystem.CPP, files)
    system_headers = [name for name in headers if in_sets.isdisjoint(imports.prefixes(Ecosystem.CPP, name))]
    libraries = [
        *(file for use in toolchain.uses for file in use.link),
        *system_libraries.for_headers(system_headers),
    ]
    if not libraries:
        return []
    folders = [
        f"-Wl,-rpath,{path}" for library_set in toolchain.used_sets for path in library_set.binary_paths
    ]
    return [
        LENIENT_LINKING,
        *folders,
        "-Wl,--start-group",
        *dict.fromkeys(map(str, libraries)),
        "-Wl,--end-group",
    ]


def sources(files: Files) -> list[str]:
    """Returns the names of the main file and of every other file that is not a header."""
    return [files[0].name, *(file.name for file in files[1:] if not file.name.endswith((".h", ".hpp")))]


def _gcc(toolchain: Toolchain, files: Files) -> Argv:
    # C17 allows neither kind of implicit declaration, but GCC before 14 only warns of them.
    flags = ["-Werror=implicit-function-declaration", "-Werror=implicit-int", *gcc_flags(toolchain, files)]
    return [toolchain.compiler, "-std=gnu17", *flags]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_gcc(toolchain, files), "-fsyntax-only", "-xc", *sources(files)]


def build(toolchain: Toolchain, files: Files) -> Argv:
    return [
        *_gcc(toolchain, files),
        "-pipe",
        "-oprogram",
        *sources(files),
        *link_flags(toolchain, files),
        "-lm",
    ]


EXECUTION = Execution(
    build=build,
    run=built_program,
    crash=r"(Assertion) `",
    optimise=("-O2",),
    test="#include <assert.h>\nint main(void) { assert(4 * 3 == EXPECTED); }",
)
LANGUAGE = Language(
    name="c",
    title="C",
    aliases=("c89", "c99", "c11", "c17"),
    extension="c",
    compiler=Executable(("gcc",)),
    version_flags=("-dumpfullversion", "-dumpversion"),
    packages=Packages(debian=("gcc", "libc6-dev"), conda=("gcc",)),
    ecosystem=Ecosystem.CPP,
    check=check,
    execution=EXECUTION,
    valid='#include <stdio.h>\nint greet(void) { return puts("hi"); }',
    invalid="int greet(void) { return missing; }",
)
