from pathlib import Path

from toolchains.job import Files
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
)
from toolchains.warm import ForkServer

_FOLDER = Path(__file__).resolve().parent
_CHECK = ("-u", _FOLDER / "check.rkt")
_RUN = ("-u", _FOLDER / "run.rkt")


def _racket(toolchain: Toolchain) -> Argv:
    libraries = (word for folder in toolchain.libraries for word in ("-S", folder))
    return [toolchain.compiler, *libraries, *toolchain.flags, "-l", "racket/base"]


def check(toolchain: Toolchain, files: Files) -> Argv:
    """Compiles the module, and leaves the result where a run finds it."""
    return [*_racket(toolchain), *_CHECK, files[0].name]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*_racket(toolchain), *_RUN, files[0].name]


def warm(toolchain: Toolchain) -> ForkServer:
    racket = _racket(toolchain)
    start = [*racket, "-t", _FOLDER / "server.rkt", *_RUN, "main.rkt"]
    return ForkServer(start, racket, run=[*_RUN, "main.rkt"], check=[*_CHECK, "main.rkt"])


LANGUAGE = Language(
    name="racket",
    title="Racket",
    aliases=("rkt",),
    extension="rkt",
    compiler=Executable(("racket",)),
    packages=Packages(debian=("racket",), elsewhere="install it from racket-lang.org"),
    system_paths=("/etc/racket",),
    startup_seconds=3,
    check=check,
    compiling_runs_code=True,
    warm=warm,
    execution=Execution(
        run=run,
        crash=r"^ERROR\n(?:\w+: .*\n)*\n(.*)|\A(?!-----)(.*)",
        startup_seconds=2,
        test="#lang racket\n(require rackunit)\n(check-within (* 4 3) EXPECTED 0.1)",
    ),
    diagnostics=Diagnostics(names=(r"^\S+(?=: unbound)",)),
    valid="#lang racket/base\n(define (triple n) (* n 3))",
    invalid="#lang racket/base\n(define (triple n) (* m 3))",
    source=lambda code: code if "#lang" in code or "(module" in code else f"#lang racket {code}",
)
