import shlex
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
    names,
    names_of_tests,
)
from toolchains.warm import FORK_LIBRARY, ForkServer

_FOLDER = Path(__file__).resolve().parent
CRASH = r"\b(\w+Error: .*?)(?: for .*)?$|: (.*?)(?: for .*)? \(\w+\)$"


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [toolchain.compiler, "--disable-gems", "-W0", "-c", *toolchain.flags, files[0].name]


def check_each(toolchain: Toolchain, files: Files) -> Argv:
    """Checks the syntax of every file in a loop, since Ruby checks only one file at a time."""
    if not names_of_tests(files):
        return check(toolchain, files)
    loop = f'for file; do {shlex.join(map(str, check(toolchain, files)[:-1]))} "$file" || exit; done'
    return ["sh", "-c", loop, "sh", *names(files)]


def interpreter(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, *(f"-I{folder}" for folder in toolchain.libraries), *toolchain.flags]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*interpreter(toolchain), "--", (names_of_tests(files) or names(files))[0]]


def warm(toolchain: Toolchain) -> ForkServer | None:
    # From 3.4 on, Ruby reads the program before it loads the server that -r names, which is too early.
    if toolchain.version >= (3, 4) or "LD_PRELOAD" in toolchain.environment:
        return None
    ruby, server = interpreter(toolchain), _FOLDER / "server.rb"
    start = ["env", f"LD_PRELOAD={FORK_LIBRARY}", *ruby, "-r", server, "--", "main.rb"]
    return ForkServer(start, ruby, run=["--", "main.rb"], placeholder=server)


def has_no_shebang(code: str) -> bool:
    """Returns whether the program has no `#!` line.

    Ruby reads that line's switches before the server forks.
    """
    return not code.startswith("#!")


LANGUAGE = Language(
    name="ruby",
    title="Ruby",
    aliases=("rb",),
    seed_variables=("CODEEVAL_SEED",),
    extension="rb",
    compiler=Executable(("ruby",), reveal=("-e", "print RbConfig.ruby")),
    current=(3,),
    packages=Packages(debian=("ruby",), conda=("ruby",), libraries=("ruby-test-unit",)),
    system_paths=("/var/lib/gems",),
    check=check,
    syntax_only=True,
    warm=warm,
    suits_warm=has_no_shebang,
    execution=Execution(
        run=run,
        crash=CRASH,
        build=check_each,
        runs_first=lambda files: len(files) == 1 and has_no_shebang(files[0].text),
        warm=lambda toolchain, files: warm(toolchain),
        startup_seconds=0.5,
        test="""require "test/unit"
        class Product < Test::Unit::TestCase
          def test_it; assert_equal(EXPECTED, 4 * 3); end
        end""",
    ),
    diagnostics=Diagnostics(error=r"^(?:\S*ruby\S*: )?(?P<file>[^\s:]+):(?P<line>\d+): (?P<message>.*)"),
    valid="def triple(n)\n  n * 3\nend",
    invalid="def triple(n)\n  n * 3",
)
