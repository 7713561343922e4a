from toolchains.job import Files
from toolchains.language import (
    GOLD,
    Argv,
    Batching,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    built_program,
    has_gold,
    names,
    with_huge_pages,
)
from toolchains.languages.d import batching


def _compiler(toolchain: Toolchain) -> Argv:
    return [
        toolchain.compiler,
        "-unittest",
        *(f"-I{folder}" for folder in toolchain.libraries),
        *toolchain.flags,
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_compiler(toolchain), "-o-", *names(files)]


def build(toolchain: Toolchain, files: Files) -> Argv:
    return [
        *with_huge_pages(toolchain),
        *_compiler(toolchain),
        *(["--linker=gold"] if has_gold(toolchain) else []),
        "-of=program",
        *names(files),
    ]


LANGUAGE = Language(
    name="d",
    title="D",
    aliases=("dlang",),
    extension="d",
    compiler=Executable(("ldc2",)),
    companions=(GOLD,),
    packages=Packages(debian=("ldc",), conda=("ldc",), libraries=("gcc", "libc6-dev")),
    system_paths=("/etc/ldc2.conf",),
    startup_seconds=3,
    check=check,
    execution=Execution(
        build=build,
        batching=Batching(
            member=batching.member,
            main=batching.main,
            build=lambda toolchain, files: [*build(toolchain, files), "-verrors=0"],
            test=batching.TEST,
            own_output=batching.own_output,
            own_errors=batching.own_errors,
        ),
        run=built_program,
        crash=r"^(?:\w+\.)*(\w+)@|(\[unittest\] .*)",
        optimise=("-O2",),
        test="unittest { int n = 4; assert(n * 3 == EXPECTED); }\nvoid main() {}",
    ),
    diagnostics=Diagnostics(
        error=r"^(?P<file>[^\s(]+)\((?P<line>\d+)(?:,\d+)?\): Error: (?P<message>.*)",
    ),
    valid="int triple(int n) { return n * 3; }",
    invalid='int triple(int n) { return "three"; }',
)
