import re
from dataclasses import replace
from pathlib import Path

from toolchains.job import Files
from toolchains.language import (
    Argv,
    Diagnostics,
    Executable,
    Execution,
    Language,
    Packages,
    Toolchain,
    names,
)
from toolchains.libraries.library import Ecosystem
from toolchains.outline import declarations, mask
from toolchains.warm import Warm

_FOLDER = Path(__file__).resolve().parent
# A short-lived JVM spends most of its time compiling itself and starting collector threads.
QUICK_JVM = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xss16m",
    "-Djava.io.tmpdir=../tmp",  # The JVM ignores TMPDIR.
    "-Xlog:disable",  # Otherwise its notes on the class archive would start every message.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:ArchiveRelocationMode=0",  # From Java 20 on, each start would move the archive and patch it.
)
WARM_JVM = (*QUICK_JVM, "-Xms256m", "-Xmx1g", "-XX:ReservedCodeCacheSize=240m", "-XX:MetaspaceSize=128m")
SERVER = _FOLDER / "server.java"
JVM_CRASH = r'^Exception in thread "main" (?:[\w$]+\.)*([\w$]+)\b'
JDK_CONFIG = ("/etc/java-*",)

_TYPE = re.compile(
    r"(?>(?:@(?!interface\b)[\w.]++ ?(?:\(\) ?)?|(?:public|abstract|final|sealed|non-sealed|strictfp) )*)"
    r"(?:class|interface|enum|record|@interface) ([\w$]+)"
)


def class_archive(toolchain: Toolchain, *, record: bool = False, name: str = "classes") -> str:
    """Returns the JVM flag that loads classes from a prepared archive, or with `record` writes it."""
    return f"-XX:{'ArchiveClassesAtExit' if record else 'SharedArchiveFile'}={toolchain.prepared}/{name}.jsa"


def prepare(toolchain: Toolchain) -> Argv:
    flags = (f"-J{flag}" for flag in (*QUICK_JVM, class_archive(toolchain, record=True)))
    return [toolchain.compiler, *flags, "-d", ".classes", "Ledger.java"]


def _javac(toolchain: Toolchain) -> Argv:
    return [toolchain.compiler, *(f"-J{flag}" for flag in (*QUICK_JVM, class_archive(toolchain)))]


def check(toolchain: Toolchain, files: Files) -> Argv:
    return [
        *_javac(toolchain),
        *("-encoding", "UTF-8", "-proc:none", "-nowarn", "-Xmaxerrs", "100", "-d", ".classes"),
        *(("-cp", toolchain.library_path) if toolchain.library_path else ()),
        *toolchain.flags,
        *names(files),
    ]


def required_name(code: str) -> str | None:
    heads = [declaration.head for declaration in declarations(code)]
    if any(re.fullmatch(r"(?:open )?module [\w.]+", head) for head in heads):
        return "module-info.java"
    return next((f"{name}.java" for name in map(_public_type, heads) if name), None)


def _public_type(head: str) -> str | None:
    match = _TYPE.match(head)
    return match[1] if match and "public" in match[0].split() else None


def _with_javatuples(toolchain: Toolchain) -> Toolchain:
    return replace(toolchain, libraries=(*toolchain.libraries, Path("/usr/share/java/javatuples.jar")))


def build(toolchain: Toolchain, files: Files) -> Argv:
    return check(_with_javatuples(toolchain), files)


def run(toolchain: Toolchain, files: Files) -> Argv:
    classes = f".classes:{_with_javatuples(toolchain).library_path}"
    return [toolchain.companions["java"], *QUICK_JVM, "-ea", "-cp", classes, main_class(files[0].text)]


def main_class(code: str) -> str:
    """Returns the name of the top-level class or Scala object in which `main` is declared."""
    masked = mask(code)
    main = re.search(r"\b(?:void|def) main ?\(|\bextends App\b", masked)
    head = next((part.head for part in declarations(code) if main and part.end > main.start()), "")
    name = [*re.findall(r"\b(?:class|object|enum|record|interface) (\w+)", head)] or ["Main"]
    package = re.match(r"\s*package ([\w.]+)", masked)
    return f"{package[1]}.{name[-1]}" if package else name[-1]


def warm(toolchain: Toolchain) -> Warm:
    return Warm([toolchain.companions["java"], *WARM_JVM, SERVER], _javac(toolchain))


LANGUAGE = Language(
    name="java",
    title="Java",
    extension="java",
    compiler=Executable(("javac",)),
    companions=(Executable(("java",)),),
    version_flags=("-version",),
    current=(21,),
    packages=Packages(
        debian=("openjdk-21-jdk-headless",), conda=("openjdk=21",), libraries=("libjavatuples-java",)
    ),
    system_paths=JDK_CONFIG,
    startup_seconds=3,
    prepare=prepare,
    ecosystem=Ecosystem.JAVA,
    check=check,
    release_flags=lambda version: ("--release", version.removeprefix("1.").partition(".")[0]),
    warm=warm,
    execution=Execution(
        build=build,
        run=run,
        crash=JVM_CRASH,
        startup_seconds=1,
        test="""class Problem {
            public static void main(String[] a) { assert org.javatuples.Unit.with(4 * 3).contains(EXPECTED); }
        }""",
    ),
    compiles_files_together=True,
    diagnostics=Diagnostics(
        too_old=r"error: (?:patterns in switch statements|null in switch cases) (?:are|is) a preview feature",
        names=(
            r"(?<=variable )\S+(?= (?:might|is|cannot))",
            r"(?<=package )\S+(?= does)",
            r"(?<=^incompatible types): .*",
            r"(?<=class )\S+(?= is public)",
            r"(?<=exception )[^\s;]+",
            r"(?<=found for )\S+",
            r"(?<=already defined in ).*",
            r"^(?:constructor|method) .*(?= cannot be applied)",
            r"^\S+(?= is (?:not )?abstract)",
            r"(?:(?<=abstract method )|(?<=final variable )|(?<=duplicate class: )|(?<=arguments for )).*",
            r"(?<=^reference to )\S+",
        ),
    ),
    valid="""import java.util.*;
        public class Ledger {
            String report(List<String> lines) {
                for (var line : lines) if (line.isEmpty()) throw new IllegalStateException("empty " + line);
                return String.join(", ", lines.stream().map(line -> line.trim()).toArray(String[]::new));
            }
        }""",
    invalid='class Ledger { int total = "none"; }',
    required_name=required_name,
)
