"""Declares C++'s second compiler, which is a current GCC that compiles C++26."""

from dataclasses import replace

from toolchains.job import Files
from toolchains.language import Argv, Toolchain, latest_of
from toolchains.languages import cpp
from toolchains.languages.c.latest import GCC, with_standard


def _as_current(toolchain: Toolchain) -> Toolchain:
    return with_standard(toolchain, "gnu++26" if toolchain.version >= (14,) else "gnu++2b")


def check(toolchain: Toolchain, files: Files) -> Argv:
    return cpp.check(_as_current(toolchain), files)


def build(toolchain: Toolchain, files: Files) -> Argv:
    # libstdc++ is linked statically, because the system's is older than this compiler's.
    return [*cpp.build(_as_current(toolchain), files), "-static-libstdc++", "-static-libgcc"]


LANGUAGE = replace(
    latest_of(cpp.LANGUAGE, "current C++", "gcc", GCC, (14,)),
    prepare=None,
    check=check,
    execution=replace(
        cpp.EXECUTION, prepare=None, extras=(), batching=None, build=build, current_standard=None
    ),
)
