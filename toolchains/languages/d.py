from toolchains.job import Files
from toolchains.language import (
    GOLD,
    Command,
    Diagnostics,
    Execution,
    Language,
    Packages,
    Program,
    Toolchain,
    built_program,
    has_gold,
    names,
)


def _compiler(toolchain: Toolchain) -> Command:
    return [
        toolchain.compiler,
        "-unittest",
        *(f"-I{folder}" for folder in toolchain.libraries),
        *toolchain.flags,
    ]


def check(toolchain: Toolchain, files: Files) -> Command:
    return [*_compiler(toolchain), "-o-", *names(files)]


def build(toolchain: Toolchain, files: Files) -> Command:
    return [*_compiler(toolchain), *["--linker=gold"] * has_gold(toolchain), "-of=program", *names(files)]


LANGUAGE = Language(
    name="d",
    title="D",
    aliases=("dlang",),
    extension="d",
    compiler=Program(("ldc2",)),
    companions=(GOLD,),
    packages=Packages(debian=("ldc",), conda=("ldc",), libraries=("gcc", "libc6-dev")),
    system_paths=("/etc/ldc2.conf",),
    startup_seconds=3,
    check=check,
    execution=Execution(
        build=build,
        run=built_program,
        crash=r"^(?:\w+\.)*(\w+)@|(\[unittest\] .*)",
        optimise=("-O2",),
        test="unittest { int n = 4; assert(n * 3 == EXPECTED); }\nvoid main() {}",
    ),
    diagnostics=Diagnostics(
        error=r"^(?P<file>[^\s(]+)\((?P<line>\d+)(?:,\d+)?\): Error: (?P<message>.*)",
        missing_dependency=r"Expected '(?!std/|core/)\S+\.d' or ",
    ),
    valid="int triple(int n) { return n * 3; }",
    invalid='int triple(int n) { return "three"; }',
)
