"""Declares C's second compiler, which is a current GCC that compiles C23."""

import platform
from dataclasses import replace

from toolchains.job import Files
from toolchains.language import Argv, Packages, Toolchain, latest_of
from toolchains.languages import c

GCC = Packages(conda=("gcc>=15", "gxx>=15"))
# conda-forge's GCC has system headers of its own, and would otherwise miss the system's libraries.
_SYSTEM_HEADERS = ("-idirafter/usr/include", f"-idirafter/usr/include/{platform.machine()}-linux-gnu")


def with_standard(toolchain: Toolchain, standard: str) -> Toolchain:
    """Returns the toolchain with a `-std` flag for this standard.

    GCC obeys the last `-std`, so this one overrides the usual command's, and the user's overrides this one.
    """
    return replace(toolchain, flags=(f"-std={standard}", *_SYSTEM_HEADERS, *toolchain.flags), shortcuts=False)


def _as_c23(toolchain: Toolchain) -> Toolchain:
    return with_standard(toolchain, "gnu23" if toolchain.version >= (14,) else "gnu2x")


def check(toolchain: Toolchain, files: Files) -> Argv:
    return c.check(_as_c23(toolchain), files)


def build(toolchain: Toolchain, files: Files) -> Argv:
    return c.build(_as_c23(toolchain), files)


LANGUAGE = replace(
    latest_of(c.LANGUAGE, "C23", "gcc", GCC, (14,)), check=check, execution=replace(c.EXECUTION, build=build)
)
