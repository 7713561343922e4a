import re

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
)
from toolchains.languages.c import MISSING_HEADER, gcc_flags, sources

# Only where nothing but other standard headers comes first can it be read ahead of the program.
_INCLUDES_EVERYTHING = re.compile(r"(?:\s*+#\s?include\s?<[\w.]+>){0,30}\s*+#\s?include\s?<bits/stdc\+\+\.h>")
_BUILD_STANDARD = "-std=gnu++17"  # C++20 drops `cin >> char*`, and takes more names from contest code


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


def prepare(toolchain: Toolchain) -> Command:
    """A folder of precompiled headers, of which the compiler takes the one that fits its flags, if any."""
    script = """cd "$2" && mkdir -p everything.h.gch && echo '#include <bits/stdc++.h>' > everything.h &&
        for level in 0 2; do "$1" $3 -O$level everything.h -o everything.h.gch/$level || exit; done"""
    return ["sh", "-c", script, "sh", toolchain.compiler, toolchain.prepared, _BUILD_STANDARD]


def build(toolchain: Toolchain, files: Files) -> Command:
    header = (
        ("-include", toolchain.prepared / "everything.h")
        if toolchain.shortcuts and _INCLUDES_EVERYTHING.match(files[0].text)
        else ()
    )
    return [
        toolchain.compiler,
        _BUILD_STANDARD,
        "-pipe",
        *header,
        *["-fuse-ld=gold"] * has_gold(toolchain),
        "-oprogram",
        *sources(files),
        *gcc_flags(toolchain, files),
    ]


LANGUAGE = Language(
    name="cpp",
    title="C++",
    aliases=("c++", "cc", "cxx", "hpp", "cplusplus", "c++11", "c++14", "c++17", "c++20", "c++23"),
    extension="cpp",
    compiler=Program(("g++",)),
    companions=(GOLD,),
    version_flags=("-dumpfullversion", "-dumpversion"),
    current=(11,),
    packages=Packages(debian=("g++",), conda=("gxx",)),
    startup_seconds=3,
    check=check,
    execution=Execution(
        prepare=prepare,
        build=build,
        run=built_program,
        crash=r"throwing an instance of '(.*)'|(Assertion) `",
        optimise=("-O2",),
        test="#include <cassert>\nint main() { assert(4 * 3 == EXPECTED); }",
    ),
    diagnostics=Diagnostics(
        missing_dependency=MISSING_HEADER, too_old=rf"fatal error: (?:{_NEW_HEADERS}): No such file"
    ),
    valid="#include <optional>\nstd::optional<int> one() { return 1; }",
    invalid='int one() { return "one"; }',
)
