from toolchains.job import Files
from toolchains.language import Command, Diagnostics, Language, Packages, Program, Toolchain
from toolchains.languages.c import MISSING_HEADER, gcc_flags, sources


def check(toolchain: Toolchain, files: Files) -> Command:
    standard = "-std=gnu++23" if toolchain.version >= (11,) else "-std=gnu++2a"
    return [
        toolchain.compiler,
        standard,
        "-fsyntax-only",
        *gcc_flags(toolchain, files),
        "-xc++",
        *sources(files),
    ]


_NEW_HEADERS = "format|print|expected|generator|stacktrace|mdspan|flat_map|flat_set|stdfloat"

LANGUAGE = Language(
    name="cpp",
    title="C++",
    aliases=("c++", "cc", "cxx", "hpp", "cplusplus", "c++11", "c++14", "c++17", "c++20", "c++23"),
    extension="cpp",
    compiler=Program(("g++",)),
    version_flags=("-dumpfullversion", "-dumpversion"),
    current=(11,),
    packages=Packages(debian=("g++",), conda=("gxx",)),
    startup_seconds=3,
    check=check,
    diagnostics=Diagnostics(
        missing_dependency=MISSING_HEADER, too_old=rf"fatal error: (?:{_NEW_HEADERS}): No such file"
    ),
    valid="#include <optional>\nstd::optional<int> one() { return 1; }",
    invalid='int one() { return "one"; }',
)
