import re
from pathlib import Path

from toolchains.job import Files
from toolchains.language import (
    Argv,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    names,
)
from toolchains.warm import ForkServer

_FOLDER = Path(__file__).resolve().parent
_QUICK = ("--startup-file=no", "--history-file=no", "-O0", "--compile=min")
_CHECK = _FOLDER / "check.jl"


def _julia(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, *_QUICK, "--threads=1", *toolchain.flags]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_julia(toolchain), _CHECK, *names(files)]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*_julia(toolchain), files[0].name]


def warm(toolchain: Toolchain) -> ForkServer:
    julia = _julia(toolchain)
    start = [*julia, "--load", _FOLDER / "server.jl", "main.jl"]
    return ForkServer(start, julia, run=["main.jl"], check=[_CHECK, "main.jl"])


def loads_test(code: str) -> bool:
    """Returns whether the program imports Test, and so may use the warm server.

    The server has loaded Test and its dependencies, and other programs must not see their methods.
    """
    return re.search(r"(?m)^(?:using|import) [\w, ]{0,200}\bTest\b", code) is not None


LANGUAGE = Language(
    name="julia",
    title="Julia",
    aliases=("jl",),
    extension="jl",
    compiler=Executable(("julia",), reveal=(*_QUICK, "-e", "print(dirname(Sys.BINDIR))")),
    current=(1, 10),
    packages=Packages(conda=("julia",)),
    environment={"OPENBLAS_NUM_THREADS": "1"},
    startup_seconds=3,
    check=check,
    syntax_only=True,
    warm=warm,
    suits_warm=loads_test,
    execution=Execution(
        run=run,
        crash=r"(?:Test threw exception\n.*\n|^ERROR:)\s*(?:LoadError: )?(\w+(?:Error|Exception)\b|.*)",
        startup_seconds=5,
        optimise=("-O2", "--compile=yes"),
        test="using Test\n@test 4 * 3 == EXPECTED",
    ),
    valid="triple(n::Int) = n * 3",
    invalid="function triple(n::Int)\n    n * 3",
)
