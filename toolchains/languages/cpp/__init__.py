import re

from toolchains.job import Files
from toolchains.language import (
    GOLD,
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    built_program,
    has_gold,
)
from toolchains.languages.c import gcc_flags, link_flags, sources
from toolchains.libraries.library import Ecosystem

BUILD_STANDARD = "-std=gnu++17"  # C++20 drops `cin >> char*`, and takes more names from contest code

# Only what no other kind of line comes before can be read ahead of the program.
_FIRST_INCLUDES = re.compile(
    r"(?:\s*+(?:#\s?include\s?<(?:\w+|(?:assert|limits|math|time|bits/stdc\+\+)\.h)>|//[^\n\\]*+\n))*+"
)
_PRECOMPILED = (
    "iostream+vector+algorithm+map",
    "iostream+vector+algorithm",
    "iostream+vector+cmath",
    "iostream+vector+map",
    "iostream+cmath",
    "iostream+vector",
    "iostream+map",
    "iostream",
    "stdexcept+vector",
    "string+vector",
    "stdexcept",
    "vector+algorithm",
    "string",
    "vector",
)
"""The sets of headers that a check may start from, the costliest first."""


def _first_includes(toolchain: Toolchain, files: Files) -> set[str]:
    first = _FIRST_INCLUDES.match(files[0].text)
    usable = first and toolchain.shortcuts and len(sources(files)) == 1
    return set(re.findall(r"(?m)^[ \t]*+#\s?include\s?<(.+?)>", first[0])) if first and usable else set()


def _check_standard(toolchain: Toolchain) -> str:
    return "-std=gnu++23" if toolchain.version >= (11,) else "-std=gnu++2a"


def prepare_checks(toolchain: Toolchain) -> Argv:
    script = """cd "$2" && for set in $4; do
        printf '#include <%s>\\n' $(echo $set | tr + ' ') >$set.h && "$1" $3 $set.h || exit; done"""
    standard = _check_standard(toolchain)
    return [
        "sh",
        "-c",
        script,
        "sh",
        toolchain.compiler,
        toolchain.prepared,
        standard,
        " ".join(_PRECOMPILED),
    ]


def check(toolchain: Toolchain, files: Files) -> Argv:
    included = _first_includes(toolchain, files)
    fitting = [f"-include{toolchain.prepared}/{s}.h" for s in _PRECOMPILED if set(s.split("+")) <= included]
    return [
        toolchain.compiler,
        _check_standard(toolchain),
        "-fsyntax-only",
        *fitting[:1],
        "-w",
        *gcc_flags(toolchain, files),
        "-xc++",
        *sources(files),
    ]


_NEW_HEADERS = "format|print|expected|generator|stacktrace|mdspan|flat_map|flat_set|stdfloat"


def prepare_builds(toolchain: Toolchain) -> Argv:
    """A folder of precompiled headers, of which the compiler takes the one that fits its flags, if any."""
    script = """cd "$2" && mkdir -p everything.h.gch && echo '#include <bits/stdc++.h>' > everything.h &&
        for level in 0 2; do "$1" $3 -O$level everything.h -o everything.h.gch/$level || exit; done"""
    return ["sh", "-c", script, "sh", toolchain.compiler, toolchain.prepared, BUILD_STANDARD]


def build(toolchain: Toolchain, files: Files) -> Argv:
    header = (
        ("-include", toolchain.prepared / "everything.h")
        if "bits/stdc++.h" in _first_includes(toolchain, files)
        else ()
    )
    return [
        toolchain.compiler,
        BUILD_STANDARD,
        "-pipe",
        "-w",
        *header,
        *(["-fuse-ld=gold"] if has_gold(toolchain) else []),
        "-oprogram",
        *sources(files),
        *link_flags(toolchain, files),
        *gcc_flags(toolchain, files),
    ]


EXECUTION = Execution(
    prepare=prepare_builds,
    build=build,
    run=built_program,
    crash=r"throwing an instance of '(.*)'|(Assertion) `",
    optimise=("-O2",),
    current_standard=_check_standard,
    test="#include <cassert>\nint main() { assert(4 * 3 == EXPECTED); }",
)
LANGUAGE = Language(
    name="cpp",
    title="C++",
    seed_variables=("CODEEVAL_SEED",),
    aliases=("c++", "cc", "cxx", "hpp", "cplusplus", "c++11", "c++14", "c++17", "c++20", "c++23"),
    extension="cpp",
    compiler=Executable(("g++",)),
    companions=(GOLD,),
    version_flags=("-dumpfullversion", "-dumpversion"),
    current=(11,),
    packages=Packages(debian=("g++",), conda=("gxx",)),
    startup_seconds=3,
    prepare=prepare_checks,
    prepares_system_headers=True,
    ecosystem=Ecosystem.CPP,
    check=check,
    execution=EXECUTION,
    diagnostics=Diagnostics(too_old=rf"fatal error: (?:{_NEW_HEADERS}): No such file"),
    valid="#include <optional>\nstd::optional<int> one() { return 1; }",
    invalid='int one() { return "one"; }',
)
