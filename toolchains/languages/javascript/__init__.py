import re
from functools import cache
from pathlib import Path

from toolchains.job import Files, Mode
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
from toolchains.libraries.library import Ecosystem
from toolchains.warm import Warm

_FOLDER = Path(__file__).resolve().parent
RUNNERS = _FOLDER / "runners"
NODE = Executable(("node", "nodejs"), reveal=("-p", "process.execPath"))

CRASH = r"^(\w*Error\b.*)"
NAMES = r"(?<=Error: )\S+(?= is not )"
SECRET_BY_PIPE = (
    "sh",
    "-c",
    'secret=$CODEEVAL_SECRET; unset CODEEVAL_SECRET; CODEEVAL_SECRET_PIPE=9 exec "$@" 9<<END\n$secret\nEND',
    "sh",
)
"""A command prefix that passes the run's secret by a pipe, to hide it from the reply. See reporting.cjs."""


@cache
def typescript_package(tsc: Path) -> Path:
    """Returns the folder of the `typescript` package to which this `tsc` belongs."""
    prefix = tsc.resolve().parents[1]
    nested = prefix / "lib/node_modules/typescript"
    return nested if nested.is_dir() else prefix


def _checker(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, *toolchain.flags, _FOLDER / "check.cjs"]


def warm_checker(checker: Argv) -> Warm:
    return Warm(
        [*checker[:-1], "--experimental-vm-modules", _FOLDER / "server.cjs", checker[-1]],
        checker,
    )


def check(toolchain: Toolchain, files: Files) -> Argv:
    tsc = toolchain.companions.get("tsc")
    return [
        *_checker(toolchain),
        typescript_package(tsc) if tsc else "",
        *names(files),
    ]


def run(toolchain: Toolchain, files: Files) -> Argv:
    program = test_file_arguments(files) if names_of_tests(files) else [files[0].name]
    return node(toolchain, toolchain.compiler, *reporter_flags(toolchain), *toolchain.flags, *program)


def test_file_arguments(files: Files) -> Argv:
    """Returns Node's arguments for test files that import the solution."""
    return [RUNNERS / "plain.cjs", runnable_name(files[0].name), *map(runnable_name, names_of_tests(files))]


def runnable_name(name: str) -> str:
    """Returns the name under which a file is run. For TypeScript, that is the JavaScript built beside it."""
    return re.sub(r"\.([cm]?)tsx?\Z", r".\1js", name)


def reporter_flags(toolchain: Toolchain) -> Argv:
    """Returns the flags with which Node reports on a program's tests, if it has test code."""
    return ("--require", _FOLDER / "tests.cjs") if toolchain.mode is Mode.TESTS else ()


def node(toolchain: Toolchain, *command: str | Path) -> Argv:
    if toolchain.mode is Mode.TESTS:
        command = (*SECRET_BY_PIPE, *command)
    if not toolchain.library_path:
        return command
    # `import` ignores NODE_PATH, and looks only in the folders above the program.
    links = ["sh", "-c", 'ln -sfn "$0" node_modules; exec "$@"', *toolchain.set_paths[:1]]
    return [*(links if toolchain.uses else ()), "env", f"NODE_PATH={toolchain.library_path}", *command]


LANGUAGE = Language(
    name="javascript",
    title="JavaScript",
    aliases=("js", "jsx", "mjs", "cjs", "node", "nodejs", "node.js"),
    extension="js",
    compiler=NODE,
    companions=(Executable(("tsc",), optional=True),),
    current=(18,),
    packages=Packages(debian=("nodejs",), conda=("nodejs",)),
    ecosystem=Ecosystem.JAVASCRIPT,
    check=check,
    syntax_only=True,
    warm=lambda toolchain: warm_checker(_checker(toolchain)),
    execution=Execution(
        run=run,
        crash=CRASH,
        startup_seconds=0.3,
        test='require("node:assert").deepEqual(4 * 3, EXPECTED);',
    ),
    diagnostics=Diagnostics(names=(NAMES,)),
    valid='import fs from "node:fs";\nexport const read = (path) => fs.readFileSync(path)?.length;',
    invalid="const triple = (n) => { n * ;",
)
