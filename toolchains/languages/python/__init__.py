import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from toolchains.job import Files, Mode, SourceFile
from toolchains.language import (
    Argv,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    names,
)
from toolchains.languages.python.preloading import warm_python
from toolchains.languages.python.python_harness.ledger import TESTS
from toolchains.languages.python.python_harness.loading import PRELUDE
from toolchains.libraries.library import Ecosystem
from toolchains.warm import Warm, WarmPython

_FOLDER = Path(__file__).resolve().parent
# The real path of a virtual environment's interpreter is that of its base, which lacks its packages.
_REVEAL = (
    "import os, sys; "
    "print(os.path.realpath(sys.executable) if sys.prefix == sys.base_prefix else sys.executable)"
)
_HARNESS = (
    "import sys; sys.path.append(sys.argv.pop(1)); from python_harness import main; sys.path.pop(); main()"
)
_CHECK = _FOLDER / "check.py"
_USUAL_MODULES = (
    "bisect",
    "collections",
    "functools",
    "heapq",
    "itertools",
    "math",
    "re",
    "string",
    "typing",
)
_HARNESS_MODULES = {
    Mode.PROGRAM: (),
    Mode.TESTS: (".testing", ".answering", "copy", "random"),
    Mode.CALLS: (".calls", "copy"),
}
_IN_THE_PROGRAM = re.compile(r'(?m)^  File "(?:/job/)?(?:main|program)\.py", line \d+, in ')
"""Matches a traceback's frame in the program. A syntax error's frame names no function, so does not match."""
_OWN_FILES = {"main.py", "program.py", PRELUDE, TESTS}
"""The files that a run surely compiles. Any other may go uncompiled, or may hide a loaded module."""


class Prelude(SourceFile):
    """A benchmark's own code, to be run before the program. It is trusted, and a warm Python runs it once."""

    @staticmethod
    def of(code: str) -> "Prelude":
        return Prelude(PRELUDE, code)


def _checker(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, "-I", "-S", *toolchain.flags, _CHECK]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_checker(toolchain), *names(files)]


def with_libraries(toolchain: Toolchain, search_path: str, binary_paths: Sequence[Path]) -> list[str]:
    """Returns a command prefix with which Python finds these libraries."""
    shared = [*filter(None, [toolchain.environment.get("LD_LIBRARY_PATH")]), *map(str, binary_paths)]
    native = [f"LD_LIBRARY_PATH={':'.join(shared)}"] if binary_paths else []
    return ["env", f"PYTHONPATH={search_path}", *native] if search_path else []


def _interpreter(toolchain: Toolchain) -> Argv:
    binary_paths = [path for library_set in toolchain.used_sets for path in library_set.binary_paths]
    libraries = with_libraries(toolchain, toolchain.library_path, binary_paths)
    return [*libraries, toolchain.compiler, "-s", "-B", *toolchain.flags]


def run(toolchain: Toolchain, files: Files) -> Argv:
    is_plain = toolchain.mode is Mode.PROGRAM and PRELUDE not in names(files)
    harness: Argv = () if is_plain else ("-c", _HARNESS, _FOLDER, toolchain.mode)
    return [*_interpreter(toolchain), *harness, files[0].name]


def warm_for_runs(toolchain: Toolchain, files: Files) -> WarmPython:
    prelude = next((file.text for file in files if isinstance(file, Prelude)), "")
    first = {Mode.TESTS: TESTS, Mode.PROGRAM: files[0].name}.get(toolchain.mode)
    memo = next((sha256(repr(file).encode()).hexdigest() for file in files if file.name == first), "")
    modules = (*_USUAL_MODULES, *_HARNESS_MODULES[toolchain.mode])
    warm = warm_python(_interpreter(toolchain), modules, files, prelude)
    return replace(warm, memo=memo, is_trusted=warm.is_trusted and not toolchain.uses)


LANGUAGE: Language = Language(
    name="python",
    title="Python",
    aliases=("py", "python3", "py3", "python2"),
    extension="py",
    compiler=Executable(("python3",), reveal=("-I", "-c", _REVEAL)),
    current=(3, 10),
    packages=Packages(debian=("python3",), conda=("python",)),
    # NumPy would start a thread for each core, whose waiting counts as the program's CPU time.
    environment={"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
    seed_variables=("PYTHONHASHSEED",),
    ecosystem=Ecosystem.PYTHON,
    binary_interface=lambda toolchain: f"Python {'.'.join(map(str, toolchain.version[:2]))}",
    check=check,
    release_flags=lambda version: (f"-Xrelease={version}",) if version.startswith("3.") else (),
    syntax_only=True,
    warm=lambda toolchain: Warm(_checker(toolchain), _checker(toolchain), megabytes=100),
    execution=Execution(
        run=run,
        runs_first=lambda files: _OWN_FILES.issuperset(names(files)),
        has_started=lambda errors: bool(_IN_THE_PROGRAM.search(errors)),
        warm=warm_for_runs,
        crash=r"^([\w.]+(?::.*)?)\Z",
        test="assert 4 * 3 == EXPECTED",
        startup_seconds=0.1,
    ),
    valid="def triple(n):\n    return n * 3",
    invalid="def triple(n)\n    return n * 3",
)
