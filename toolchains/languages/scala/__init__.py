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


def _own_jar(toolchain: Toolchain) -> Path:
    return toolchain.prepared / "own.jar"


def _scalac(toolchain: Toolchain, *, record: bool = False) -> Argv:
    java: Argv = [toolchain.companions["java"], *QUICK_JVM, class_archive(toolchain, record=record)]
    return [*java, "-cp", _class_path(toolchain), "scala.tools.nsc.Main"]


def _flags(toolchain: Toolchain) -> Argv:
    return ["-classpath", _class_path(toolchain), "-nowarn", "-encoding", "UTF-8"]


def _runner(toolchain: Toolchain, *, record: bool = False) -> Argv:
    """Returns the start of a run's command, with an archive of the library's common classes.

    The class path must begin as it did when that was recorded. The program's classes come next, so that no
    other jar is opened unless it is needed.
    """
    jars = _class_path(toolchain).split(":")
    library = [jar for jar in jars if Path(jar).name.startswith("scala-library")][:1]
    further = [] if record else [".", *(jar for jar in jars if jar not in library)]
    path = ":".join([*library, str(_own_jar(toolchain)), *further])
    archive = class_archive(toolchain, record=record, name="library")
    return [toolchain.companions["java"], *QUICK_JVM, archive, "-cp", path]


def prepare(toolchain: Toolchain) -> Argv:
    """Builds the warm compiler and the rehearsal, and records the classes that compiling and running load.

    The command contains the sources' text and not their paths, because prepared files are keyed by their
    command.
    """
    sources = [(_FOLDER / name).read_text(encoding="utf-8") for name in ("server.scala", "rehearsal.scala")]
    write = ["sh", "-c", 'printf %s "$0" >server.scala && printf %s "$1" >rehearsal.scala', *sources]
    flags = [*_flags(toolchain), "-d", _own_jar(toolchain)]
    # The server uses the compiler's inner classes. If those have changed, programs are compiled without it.
    either = '"$@" server.scala rehearsal.scala || "$@" rehearsal.scala'
    build = ["sh", "-c", either, "sh", *_scalac(toolchain, record=True), *flags]
    return after(write, after(build, [*_runner(toolchain, record=True), "codeeval_own.Rehearsal"]))


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [*_scalac(toolchain), *_flags(toolchain), *toolchain.flags, *names(files)]


def run(toolchain: Toolchain, files: Files) -> Argv:
    return [*_runner(toolchain), main_class(files[0].text)]


def warm(toolchain: Toolchain) -> Warm:
    java: Argv = [toolchain.companions["java"], *WARM_JVM, class_archive(toolchain)]
    path = f"{_class_path(toolchain)}:{_own_jar(toolchain)}"
    return Warm([*java, "-cp", path, "codeeval_own.WarmScalac"], _scalac(toolchain))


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
