import os
import re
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
from toolchains.warm import FORK_LIBRARY, ForkServer

_FOLDER = Path(__file__).resolve().parent
_PHASE_BLOCK = r"\b(?:BEGIN|UNITCHECK|CHECK|END)\b"
_USE_WITH_EXPRESSION = r"\b(?:use|no)\s++(?![\w:.]++\s*+(?:qw\([\w\s:]*+\)|'[\w:]*+')?;)"
_TEST_LIBRARY = re.compile(r"(?m)^use Test::Deep;$")
_SEES_LOADED_MODULES = re.compile(r"\A#!|(?<!^use )\b\w++::|\bINC\b|__(?:DATA|END)__", re.MULTILINE)


def _perl(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, *(f"-I{folder}" for folder in toolchain.libraries), *toolchain.flags]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_perl(toolchain), "-c", "-X", files[0].name]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*_perl(toolchain), files[0].name]


def runs_first(files: Files) -> bool:
    """Returns whether Perl compiles all of the program before it runs any of it.

    Blocks such as BEGIN and END, and a `use` with an expression, run code during the compilation or after it
    has failed.
    """
    return not re.search(f"{_PHASE_BLOCK}|{_USE_WITH_EXPRESSION}", files[0].text)


def warm_for_runs(toolchain: Toolchain, files: Files) -> ForkServer | None:
    """Returns a fork server with Test::Deep loaded, since loading it takes most of such a program's time.

    Returns None if the program does not use it, or could notice that it was loaded early.
    """
    code, perl = files[0].text, _perl(toolchain)
    if (
        not _TEST_LIBRARY.search(code)
        or _SEES_LOADED_MODULES.search(code)
        or "LD_PRELOAD" in toolchain.environment
    ):
        return None
    # This -I must come first. Later in @INC, the server could not remove it again.
    start = [
        "env",
        f"LD_PRELOAD={FORK_LIBRARY}",
        perl[0],
        f"-I{_FOLDER}",
        *perl[1:],
        "-mperl_server",
    ]
    return ForkServer([*start, "main.pl"], perl, run=["main.pl"], placeholder=Path(os.devnull))


LANGUAGE = Language(
    name="perl",
    title="Perl",
    aliases=("pl", "pm"),
    extension="pl",
    compiler=Executable(("perl",), reveal=("-e", "print $^X")),
    packages=Packages(debian=("perl",), conda=("perl", "perl-test-deep"), libraries=("libtest-deep-perl",)),
    system_paths=("/etc/perl",),
    environment={"PERL_HASH_SEED": "0", "PERL_PERTURB_KEYS": "0"},
    seed_variables=("PERL_HASH_SEED",),
    check=check,
    compiling_runs_code=True,
    syntax_only=True,
    execution=Execution(
        run=run,
        runs_first=runs_first,
        warm=warm_for_runs,
        crash=r"^(.*?) at \S+ line \d+.*\Z",
        startup_seconds=0.1,
        test="use Test::Deep;\nexit !eq_deeply([4 * 3], [EXPECTED]);",
    ),
    diagnostics=Diagnostics(
        error=r"^(?P<message>.{1,2000}?) at (?P<file>\S+) line (?P<line>\d+)",
    ),
    valid="sub triple { return $_[0] * 3; }",
    invalid="sub triple { return $_[0] * ; }",
)
