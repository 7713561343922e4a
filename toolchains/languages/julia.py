from toolchains.job import Files
from toolchains.language import LANGUAGES_FOLDER, Command, Language, Packages, Program, Toolchain, names

_QUICK = ("--startup-file=no", "--history-file=no", "-O0", "--compile=min")


def check(toolchain: Toolchain, files: Files) -> Command:
    return [toolchain.compiler, *_QUICK, *toolchain.flags, LANGUAGES_FOLDER / "julia_check.jl", *names(files)]


LANGUAGE = Language(
    name="julia",
    title="Julia",
    aliases=("jl",),
    extension="jl",
    compiler=Program(("julia",), reveal=(*_QUICK, "-e", "print(dirname(Sys.BINDIR))")),
    current=(1, 10),
    packages=Packages(conda=("julia",)),
    environment={"OPENBLAS_NUM_THREADS": "1"},
    startup_seconds=3,
    check=check,
    valid="triple(n::Int) = n * 3",
    invalid="function triple(n::Int)\n    n * 3",
)
