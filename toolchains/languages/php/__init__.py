import shlex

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

CRASH = r"Fatal error: +(?:Uncaught )?(.*?)(?:, \d+ passed|, called)? in /"


def interpreter(toolchain: Toolchain) -> Argv:
    libraries = [f"-dinclude_path=.:{toolchain.library_path}"] if toolchain.libraries else []
    return [
        toolchain.compiler,
        "-dshort_open_tag=0",
        "-ddisplay_errors=stderr",
        "-dlog_errors=0",
        # The usual php.ini leaves every `assert` uncompiled, so that it would always pass.
        "-dzend.assertions=1",
        "-dassert.exception=1",
        *libraries,
        *toolchain.flags,
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    """Checks the syntax without php.ini, whose extensions take longer to load than the check itself."""
    return [*interpreter(toolchain), "-n", "-l", files[0].name]


def check_each(toolchain: Toolchain, files: Files) -> Argv:
    """Checks the syntax of every file in a loop, since PHP before 8.3 checks only one file at a time."""
    if not names_of_tests(files):
        return check(toolchain, files)
    loop = f'for file; do {shlex.join(map(str, check(toolchain, files)[:-1]))} "$file" || exit; done'
    return ["sh", "-c", loop, "sh", *names(files)]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*interpreter(toolchain), (names_of_tests(files) or names(files))[0]]


LANGUAGE = Language(
    name="php",
    title="PHP",
    extension="php",
    compiler=Executable(("php",), reveal=("-r", "echo PHP_BINARY;")),
    current=(8,),
    packages=Packages(debian=("php-cli",), conda=("php",), libraries=("php-mbstring",)),
    system_paths=("/etc/php",),
    check=check,
    syntax_only=True,
    execution=Execution(
        run=run,
        runs_first=lambda files: not names_of_tests(files),
        has_started=lambda errors: errors.lstrip().startswith("Fatal error: Uncaught "),
        crash=CRASH,
        build=check_each,
        startup_seconds=0.1,
        test='<?php if (mb_strlen("four") * 3 !== EXPECTED) throw new Exception();',
    ),
    diagnostics=Diagnostics(
        error=r"^(?:PHP )?(?:Parse|Fatal) error: +(?P<message>(?s:.{1,2000}?))"
        r" in (?P<file>\S+) on line (?P<line>\d+)"
    ),
    valid="<?php function triple($n) { return $n * 3; }",
    invalid="<?php function triple($n) { return $n * ; }",
    # A file without the opening tag is plain text, which would always pass.
    source=lambda code: code if "<?" in code else f"<?php {code}",
)
