"""Runs Java's and Kotlin's tests with JUnit's launcher."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from toolchains.job import REPORT, Files, TestFile
from toolchains.language import Argv, Packages, Toolchain, after, names_of_tests
from toolchains.languages.java import QUICK_JVM
from toolchains.outline import declarations, mask

_FOLDER = Path(__file__).resolve().parent
# Tests may compute for a long time, so the optimising compiler is on. It starts late, to spare short runs.
_JVM = (*(flag for flag in QUICK_JVM if "TieredStopAtLevel" not in flag), "-XX:CompileThresholdScaling=5")
PACKAGES = Packages(
    jars=("junit5", "libassertj-core-java"),
    elsewhere="run `codeeval-tui libraries add java org.junit.jupiter org.assertj`",
)
SUMMARY = "--summary"
"""The argument with which a run also prints its failures and counts, as JUnit's console launcher does."""
CRASH = r'(?:\A|^Exception in thread "main" )(?:[\w$]+\.)+([\w$]+)(?::|$)'


def prepare(toolchain: Toolchain, preparing_compiler: Argv) -> Argv:
    places = toolchain.companions["java"], toolchain.prepared, _joined(toolchain.framework)
    return after(preparing_compiler, ["sh", _FOLDER / "prepare.sh", *places, *_JVM])


def run(toolchain: Toolchain, files: Files) -> Argv:
    """Returns the command that runs the tests.

    JUnit comes before the project on the class path, so that a reply cannot replace one of JUnit's classes.
    """
    libraries: Argv = (toolchain.prepared / "runner.jar", *toolchain.framework, toolchain.library_path)
    tests = [file for file in files if isinstance(file, TestFile)]
    return [
        toolchain.companions["java"],
        *(*_JVM, f"-XX:SharedArchiveFile={toolchain.prepared}/junit.jsa", "-ea"),
        *("-cp", _joined([*libraries, ".classes", *_resource_folders(files)])),
        *("codeeval.RunTests", REPORT, files[0].name, _joined(names_of_tests(files))),
        _joined([name for file in tests for name in _top_level_classes(file.text)]),
    ]


def _joined(paths: Sequence[str | Path]) -> str:
    return ":".join(map(str, filter(None, paths)))


def _resource_folders(files: Files) -> list[str]:
    """Returns each module's resource folders in Maven's and Gradle's layout, or else the project's folder."""
    matches = (re.match(r"((?:.*/)?src)/(?:main|test)/", file.name) for file in files)
    roots = dict.fromkeys(PurePosixPath(match[1]) for match in matches if match)
    return [str(root / part / "resources") for part in ("test", "main") for root in roots] or ["."]


def _top_level_classes(code: str) -> Iterator[str]:
    package = re.search(r"(?m)^[ \t]*+package\s++([\w.]++)", mask(code))
    for declaration in declarations(code):
        # A head may hold several of Kotlin's declarations, since those need no body and no semicolon.
        for name in re.findall(r"(?<![\w.:])(?:class|record|object) ([\w$]++)", declaration.head):
            yield f"{package[1]}.{name}" if package else name
