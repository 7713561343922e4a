"""Declares Scala's second compiler, which is Scala 3."""

import re
from dataclasses import replace
from pathlib import Path

from toolchains.job import BROKEN, FaultError, Files, SourceFile
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Packages,
    Toolchain,
    after,
    latest_of,
    names,
)
from toolchains.languages import scala
from toolchains.languages.java import QUICK_JVM, WARM_JVM, class_archive
from toolchains.outline import mask
from toolchains.warm import Warm

_FOLDER = Path(__file__).resolve().parent
# conda-forge's later builds, 3.6.4 and 3.7.4, lack the compiler's jars.
_PACKAGES = Packages(conda=("scala3=3.4.2", "openjdk=21"))
_COMPANIONS = (Executable(("java",)), Executable(("javac",)), Executable(("jar",)))
_DIAGNOSTICS = Diagnostics(
    names=(
        r"(?<=^Not found: type ).*",
        r"(?<=^Not found: )(?!type ).*",
        r"(?<=^value )\S+",
        r"(?<=member of ).*",
    ),
)

_LIBRARY_JARS = ("scala-library-", "scala3-library_")
_COMPILER_JARS = (
    "scala3-compiler_",
    "scala3-interfaces-",
    "tasty-core_",
    "scala-asm-",
    "compiler-interface-",
)
_MAY_HOLD_A_MACRO = re.compile(r"\b(?:inline|quoted|MacroAnnotation)\b")


def _jars(toolchain: Toolchain, beginnings: tuple[str, ...]) -> list[str]:
    """Returns Scala's jars whose names start with one of `beginnings`.

    They are in `lib` up to Scala 3.4, and below `maven2` from then on.
    """
    prefix = toolchain.compiler.resolve().parents[1]
    for home in (prefix / "libexec/scala3", prefix):
        jars = sorted([*home.glob("lib/*.jar"), *home.glob("maven2/org/scala-*/**/*.jar")])
        if any(jar.name.startswith("scala3-compiler_") for jar in jars):
            return [str(jar) for jar in jars if jar.name.startswith(beginnings)]
    raise FaultError(BROKEN, f"{prefix} has no Scala 3 jars. Run `codeeval-tui setup scala-latest`.")


def _class_path(toolchain: Toolchain) -> str:
    return ":".join([*_jars(toolchain, _LIBRARY_JARS + _COMPILER_JARS), f"{toolchain.prepared}/check.jar"])


def _checker(toolchain: Toolchain, *jvm_flags: str) -> Argv:
    return [toolchain.companions["java"], *jvm_flags, "-cp", _class_path(toolchain), "Scala3Check"]


def _libraries(toolchain: Toolchain) -> str:
    return ":".join([*_jars(toolchain, _LIBRARY_JARS), *map(str, toolchain.libraries)])


def _flags(toolchain: Toolchain) -> Argv:
    return ["-classpath", _libraries(toolchain), "-nowarn", "-color:never", "-encoding", "UTF-8"]


def prepare(toolchain: Toolchain) -> Argv:
    """Builds the checker, and records the classes that it loads."""
    source, jar = _FOLDER / "scala3_check.java", toolchain.prepared / "check.jar"
    build: Argv = [toolchain.companions["javac"], "-cp", _class_path(toolchain), "-d", "classes", source]
    pack: Argv = [toolchain.companions["jar"], "cf", jar, "-C", "classes", "."]
    checker = _checker(toolchain, *QUICK_JVM, class_archive(toolchain, record=True))
    return after(build, after(pack, [*checker, *_flags(toolchain), "main.scala"]))


def check(toolchain: Toolchain, files: Files) -> Argv:
    # The compiler runs a program's macros, so these must not reach the warm process. The extra flag makes the
    # command differ from the one that the warm process replaces.
    alone = ["-Dalone"] if any(_MAY_HOLD_A_MACRO.search(file.text) for file in files) else []
    checker = _checker(toolchain, *QUICK_JVM, class_archive(toolchain), *alone)
    return [*checker, *_flags(toolchain), *toolchain.flags, *names(files)]


def warm(toolchain: Toolchain) -> Warm:
    archive = class_archive(toolchain)
    return Warm(_checker(toolchain, *WARM_JVM, archive), _checker(toolchain, *QUICK_JVM, archive))


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [
        toolchain.companions["java"],
        *QUICK_JVM,
        "-cp",
        f"{_libraries(toolchain)}:.",
        _main_class(files[0]),
    ]


def _main_class(file: SourceFile) -> str:
    """Returns the class that starts a program.

    The enclosing object is found by the start of its line, since Scala 3 needs no braces.
    """
    code = mask(file.text)
    package = re.match(r"\s*+package ([\w.]+)", code)
    prefix = f"{package[1]}." if package else ""
    if method := re.search(r"\bdef main ?\(\w+ ?: ?Array\b|\bextends App\b", code):
        start = code[: method.start()]
        owners = re.findall(r"(?m)^object (\w+)", start) or re.findall(r"\bobject (\w+)", start)
        return prefix + (owners[-1] if owners else f"{Path(file.name).stem}$package")
    annotated = re.search(r"@main\s++def (\w+)", code)
    return prefix + (annotated[1] if annotated else "Main")


LANGUAGE = replace(
    latest_of(scala.LANGUAGE, "Scala 3", "scala", _PACKAGES, (3,)),
    companions=_COMPANIONS,
    prepare=prepare,
    check=check,
    warm=warm,
    execution=replace(scala.EXECUTION, run=run),
    diagnostics=_DIAGNOSTICS,
)
