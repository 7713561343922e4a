from toolchains.job import Files
from toolchains.language import Command, Diagnostics, Language, Packages, Program, Toolchain


def check(toolchain: Toolchain, files: Files) -> Command:
    return [toolchain.compiler, "-p", *toolchain.flags, files[0].name]


LANGUAGE = Language(
    name="lua",
    title="Lua",
    extension="lua",
    compiler=Program(("luac5.4", "luac")),
    version_flags=("-v",),
    current=(5, 3),
    packages=Packages(debian=("lua5.4",), conda=("lua=5.4",)),
    check=check,
    diagnostics=Diagnostics(error=r"^\S*luac\S*: (?:(?P<file>[^\s:]+):(?P<line>\d+): )?(?P<message>.*)"),
    valid="local function triple(n) return n * 3 end",
    invalid="local function triple(n) return n * 3",
)
