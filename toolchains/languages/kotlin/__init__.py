import re
from dataclasses import replace
from pathlib import Path, PurePosixPath

from toolchains.job import Files, SourceFile
from toolchains.language import Argv, Diagnostics, Executable, Execution, Language, Packages, Toolchain, names
from toolchains.languages.java import JDK_CONFIG, JVM_CRASH, QUICK_JVM, SERVER, WARM_JVM, class_archive
from toolchains.libraries.library import Ecosystem
from toolchains.outline import mask
from toolchains.warm import Warm


def prepare(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, f"-J{class_archive(toolchain, record=True)}", "-d", ".classes", "main.kt"]


def _kotlinc(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, f"-J{class_archive(toolchain)}"]


def check(toolchain: Toolchain, files: Files) -> Argv:
    libraries = ("-cp", toolchain.library_path) if toolchain.library_path else ()
    return [
        *_kotlinc(toolchain),
        "-nowarn",
        "-d",
        ".classes",
        *libraries,
        *toolchain.flags,
        *names(files),
    ]


def bundled_jar(toolchain: Toolchain, name: str) -> Path | None:
    home = toolchain.compiler.resolve().parents[1]
    jars = (folder / f"lib/kotlin-{name}.jar" for folder in (home, home / "libexec/kotlin"))
    return next((jar for jar in jars if jar.exists()), None)


def build(toolchain: Toolchain, files: Files) -> Argv:
    tests = bundled_jar(toolchain, "test")
    return check(replace(toolchain, libraries=(*toolchain.libraries, tests)) if tests else toolchain, files)


def run(toolchain: Toolchain, files: Files) -> Argv:
    paths = (
        ".classes",
        bundled_jar(toolchain, "stdlib"),
        bundled_jar(toolchain, "test"),
        toolchain.library_path,
    )
    classes = ":".join(map(str, filter(None, paths)))
    return [toolchain.companions["java"], *QUICK_JVM, "-ea", "-cp", classes, _main_class(files[0])]


def _main_class(file: SourceFile) -> str:
    """Returns the class that Kotlin makes of a file's top-level functions, or the object with `main`."""
    masked = mask(file.text)
    package = re.search(r"(?m)^package ([\w.]+)", masked)
    owners = re.findall(r"\b(?:class|object) (\w+)", masked[: masked.find("fun main")])
    stem = PurePosixPath(file.name).stem
    name = owners[-1] if owners and "@JvmStatic" in masked else f"{stem[0].upper()}{stem[1:]}Kt"
    return f"{package[1]}.{name}" if package else name


def warm(toolchain: Toolchain) -> Warm | None:
    if (jar := bundled_jar(toolchain, "compiler")) is None:
        return None
    java = (toolchain.companions["java"], *WARM_JVM, "-Dkotlin.environment.keepalive=true", "-cp", jar)
    return Warm([*java, SERVER, "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"], _kotlinc(toolchain))


LANGUAGE = Language(
    name="kotlin",
    title="Kotlin",
    aliases=("kt", "kts"),
    extension="kt",
    compiler=Executable(("kotlinc",)),
    companions=(Executable(("java",)),),
    version_flags=("-version",),
    current=(1, 9),
    packages=Packages(debian=("kotlin",), conda=("kotlin",)),
    system_paths=JDK_CONFIG,
    environment={"JAVA_OPTS": " ".join((*QUICK_JVM, "-Xms256m", "-Xmx2g"))},
    startup_seconds=30,
    prepare=prepare,
    ecosystem=Ecosystem.JAVA,
    check=check,
    warm=warm,
    execution=Execution(
        build=build,
        run=run,
        crash=JVM_CRASH,
        startup_seconds=1,
        test="fun main() { assert(4 * 3 == EXPECTED) }",
    ),
    compiles_files_together=True,
    diagnostics=Diagnostics(
        names=(r"(?<=^unresolved reference): .*",),
    ),
    valid='data class Crate(val kilos: Int)\nfun report(all: List<Crate>) = all.map { "${it.kilos * 3} kg" }',
    invalid='fun triple(n: Int): Int = "three"',
)
