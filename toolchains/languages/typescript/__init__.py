from dataclasses import replace
from pathlib import Path

from toolchains.job import Files, TestFile, UnchangedFile
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    names,
    names_of_tests,
)
from toolchains.languages.javascript import (
    CRASH,
    NAMES,
    NODE,
    node,
    reporter_flags,
    runnable_name,
    test_file_arguments,
    typescript_package,
    warm_checker,
)
from toolchains.libraries.imports import JEST_TYPES
from toolchains.libraries.library import Ecosystem

_FOLDER = Path(__file__).resolve().parent


def _checker(toolchain: Toolchain) -> Argv:
    return [toolchain.companions["node"], _FOLDER / "check.cjs"]


def _compiler(toolchain: Toolchain) -> Argv:
    return [
        *_checker(toolchain),
        typescript_package(toolchain.compiler),
        toolchain.library_path,
        *(("--types", "jest") if any(use.imported == JEST_TYPES for use in toolchain.uses) else ()),
        *toolchain.flags,
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_compiler(toolchain), *names(files)]


def build(toolchain: Toolchain, files: Files) -> Argv:
    if len(files) > 1:
        return build_modules(toolchain, files, "commonjs")
    return [*check(toolchain, files), "--outFile", "program.js"]


def build_modules(toolchain: Toolchain, files: Files, module: str) -> Argv:
    """Compiles each file to JavaScript beside it.

    Only the reply's files are type-checked, since the tests would need further type declarations.
    """
    sources = [file for file in files if runnable_name(file.name) != file.name]
    unchecked = [file.name for file in sources if isinstance(file, TestFile | UnchangedFile)]
    checked = [file.name for file in sources if file.name not in unchecked]
    return [*_compiler(toolchain), "--module", module, *checked, "--modules", *unchecked]


def run(toolchain: Toolchain, files: Files) -> Argv:
    program: Argv = ["--require", _FOLDER / "lines.cjs", "program.js"]
    if names_of_tests(files):
        program = ["--enable-source-maps", *test_file_arguments(files)]
    elif len(files) > 1:
        program = ["--enable-source-maps", runnable_name(files[0].name)]
    return node(toolchain, toolchain.companions["node"], *reporter_flags(toolchain), *program)


LANGUAGE = Language(
    name="typescript",
    title="TypeScript",
    aliases=("ts", "tsx"),
    extension="ts",
    compiler=Executable(("tsc",)),
    # conda-forge's Node takes twice as long to start as other builds.
    companions=(replace(NODE, trusted_from=(20,)),),
    current=(5,),
    packages=Packages(debian=("node-typescript",), conda=("typescript=5",)),
    startup_seconds=4,
    ecosystem=Ecosystem.JAVASCRIPT,
    check=check,
    warm=lambda toolchain: warm_checker(_checker(toolchain)),
    execution=Execution(
        build=build,
        run=run,
        crash=CRASH,
        startup_seconds=0.3,
        test='require("node:assert").deepEqual(4 * 3, EXPECTED);',
    ),
    diagnostics=Diagnostics(
        names=(NAMES,),
    ),
    valid="export const sizes: Promise<Map<string, number>> = Promise.resolve(new Map());",
    invalid='const size: number = "large";',
)
