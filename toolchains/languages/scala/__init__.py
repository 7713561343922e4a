from pathlib import Path

from toolchains.job import BROKEN, FaultError, Files
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    after,
    names,
)
from toolchains.languages.java import JDK_CONFIG, JVM_CRASH, QUICK_JVM, WARM_JVM, class_archive, main_class
from toolchains.warm import Warm

_FOLDER = Path(__file__).resolve().parent


def _class_path(toolchain: Toolchain) -> str:
    """Returns Scala's jars and the libraries as a class path, so that Java can be started directly.

    `scalac` is a slow script around these jars, and `scala` adds the compiler to every run.
    """
    home = toolchain.compiler.resolve().parents[1]
    for folder in (home / "lib", *home.glob("libexec/scala*/lib")):
        if jars := sorted(folder.glob("scala-*.jar")):
            return ":".join(map(str, [*jars, *toolchain.libraries]))
    raise FaultError(BROKEN, f"{home} has no Scala 2 jars. Run `codeeval-tui setup scala`.")


def _java(toolchain: Toolchain, *, record: bool = False) -> Argv:
    return [toolchain.companions["java"], *QUICK_JVM, class_archive(toolchain, record=record), "-cp"]


def _scalac(toolchain: Toolchain, *, record: bool = False) -> Argv:
    return [*_java(toolchain, record=record), _class_path(toolchain), "scala.tools.nsc.Main"]


def _flags(toolchain: Toolchain) -> Argv:
    return ["-classpath", _class_path(toolchain), "-nowarn", "-encoding", "UTF-8"]


def prepare(toolchain: Toolchain) -> Argv:
    return [*_scalac(toolchain, record=True), *_flags(toolchain), "main.scala"]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_scalac(toolchain), *_flags(toolchain), *toolchain.flags, *names(files)]


def run(toolchain: Toolchain, files: Files) -> Argv:
    """Runs a program with the compiler's class archive, which has most of the library that it needs."""
    return [*_java(toolchain), f"{_class_path(toolchain)}:.", main_class(files[0].text)]


def warm(toolchain: Toolchain) -> Warm:
    build = [*_scalac(toolchain), *_flags(toolchain), "-d", "../tmp", _FOLDER / "server.scala"]
    server: Argv = [
        toolchain.companions["java"],
        *WARM_JVM,
        class_archive(toolchain),
        "-cp",
        f"{_class_path(toolchain)}:../tmp",
        "WarmScalac",
    ]
    return Warm(after(build, server), _scalac(toolchain))


EXECUTION = Execution(
    run=run,
    crash=JVM_CRASH,
    startup_seconds=2,
    test="object Problem { def main(args: Array[String]) = { assert(4 * 3 == EXPECTED) } }",
)
LANGUAGE = Language(
    name="scala",
    title="Scala",
    extension="scala",
    compiler=Executable(("scalac",)),
    companions=(Executable(("java",)),),
    version_flags=("-version",),
    packages=Packages(debian=("scala",), conda=("scala2",)),
    system_paths=JDK_CONFIG,
    startup_seconds=20,
    prepare=prepare,
    check=check,
    warm=warm,
    execution=EXECUTION,
    compiles_files_together=True,
    diagnostics=Diagnostics(
        names=(
            r"(?<=^not found: value ).*",
            r"(?<=^not found: type ).*",
            r"(?<=^value )\S+",
            r"(?<=member of ).*",
        ),
    ),
    valid="""import scala.collection.mutable._
        object Ledger {
          def report(lines: List[String]): Map[String, Long] = {
            val sizes = Map[String, Long]()
            for (line <- lines if line.nonEmpty) line.toList match {
              case first :: _ => sizes(s"$first") = line.length.toLong
              case _ => assert(lines.map(_.trim).equals(List[String]()))
            }
            sizes
          }
        }""",
    invalid='object Ledger { val total: Int = "none" }',
)
