import re
from pathlib import Path

from toolchains.job import Files, Job
from toolchains.language import (
    GOLD,
    Argv,
    Batching,
    Diagnostics,
    Executable,
    Execution,
    Extra,
    Language,
    Packages,
    Toolchain,
    after,
    built_program,
    has_gold,
)
from toolchains.languages.c import gcc_flags, link_flags, sources
from toolchains.languages.cpp import batching
from toolchains.libraries.library import Ecosystem
from toolchains.outline import mask

# Programs are built as C++17, since C++20 drops `cin >> char*` and reserves more names that contest code
# uses.
BUILD_STANDARD = "-std=gnu++17"
# No command has `-w`, which would also silence some errors, such as narrowing `{1.5}` to an integer.

_INCLUDE = r"#\s?include\s?<(?:\w+|(?:assert|limits|math|time|bits/stdc\+\+)\.h)>"
_COMMENT = r"//[^\n\\]*+(?=\n)|/\*(?:(?!\*/|\\\s)[\s\S])*+\*/"
# `GCC optimize` and `GCC target` are not harmless. They apply to the headers' code too, and a program may be
# slower with a header that was precompiled without them.
_HARMLESS_PRAGMA = r"#\s?pragma (?:once\b|(?:comment|warning) ?\([^\n\\*]*+)"
# A header may be precompiled only if nothing but includes, comments and harmless pragmas comes before it.
_FIRST_INCLUDES = re.compile(
    rf"(?:\s*+(?:(?:{_INCLUDE}|{_HARMLESS_PRAGMA})(?=[ \t\r]*+(?:\n|//))|{_COMMENT}))*+"
)
_ALL_HEADERS_FILE = "everything.h"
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
"""The sets of headers that are precompiled for checks, with the slowest to compile first."""


def _first_includes(toolchain: Toolchain, files: Files) -> set[str]:
    first = _FIRST_INCLUDES.match(files[0].text)
    usable = first and toolchain.shortcuts and len(sources(files)) == 1
    return set(re.findall(r"#\s?include\s?<(.+?)>", mask(first[0]))) if first and usable else set()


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
    fitting = [
        f"-include{toolchain.prepared}/{headers}.h"
        for headers in _PRECOMPILED
        if set(headers.split("+")) <= included
    ]
    return [
        toolchain.compiler,
        _check_standard(toolchain),
        "-fsyntax-only",
        *fitting[:1],
        *gcc_flags(toolchain, files),
        "-xc++",
        *sources(files),
    ]


_NEW_HEADERS = "format|print|expected|generator|stacktrace|mdspan|flat_map|flat_set|stdfloat"


def prepare_builds(toolchain: Toolchain) -> Argv:
    """Writes the header that a build may start from. It is precompiled once a job needs it."""
    return ["sh", "-c", "echo '#include <bits/stdc++.h>' >\"$0\"", toolchain.prepared / _ALL_HEADERS_FILE]


def _precompiled(*, optimised: bool, current_standard: bool) -> Extra:
    def is_needed(toolchain: Toolchain, job: Job) -> bool:
        has_these_flags = (job.optimised, job.current_standard) == (optimised, current_standard)
        return has_these_flags and _includes_all_headers(toolchain, job.files)

    def prepare(toolchain: Toolchain, usual: Path) -> Argv:
        standard = _check_standard(toolchain) if current_standard else BUILD_STANDARD
        flags = (standard, "-O2" if optimised else "-O0")
        return after(
            prepare_builds(toolchain), [toolchain.compiler, *flags, toolchain.prepared / _ALL_HEADERS_FILE]
        )

    return Extra(name="header", is_needed=is_needed, prepare=prepare, is_shortcut=True)


def _includes_all_headers(toolchain: Toolchain, files: Files) -> bool:
    return "bits/stdc++.h" in _first_includes(toolchain, files)


def build(toolchain: Toolchain, files: Files) -> Argv:
    header = (
        ("-include", toolchain.prepared / _ALL_HEADERS_FILE)
        if _includes_all_headers(toolchain, files)
        else ()
    )
    return [
        toolchain.compiler,
        BUILD_STANDARD,
        "-pipe",
        *header,
        *(["-fuse-ld=gold"] if has_gold(toolchain) else []),
        "-oprogram",
        *sources(files),
        *link_flags(toolchain, files),
        *gcc_flags(toolchain, files),
    ]


def _build_batch(toolchain: Toolchain, files: Files) -> Argv:
    """Builds a batch. A warning names a program whose result may be undefined, which is then built alone."""
    return [*build(toolchain, files[:1]), "-Wuninitialized", "-fmax-errors=0"]


EXECUTION = Execution(
    prepare=prepare_builds,
    extras=tuple(
        _precompiled(optimised=optimised, current_standard=is_current)
        for optimised in (False, True)
        for is_current in (False, True)
    ),
    batching=Batching(
        member=batching.member,
        main=batching.main,
        build=_build_batch,
        test=batching.TEST,
        is_doubtful=batching.is_doubtful,
        own_errors=batching.own_errors,
    ),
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
