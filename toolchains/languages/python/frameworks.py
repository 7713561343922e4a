"""unittest and pytest, each started by a script that no file of the project can stand in for."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from toolchains.job import REPORT, Files, TestFile, UnchangedFile
from toolchains.language import Argv, Execution, Framework, Packages, Toolchain, framework_of, names_of_tests
from toolchains.languages.python import LANGUAGE, with_libraries
from toolchains.languages.python.preloading import warm_python
from toolchains.warm import WarmPython

_RUNNERS = Path(__file__).resolve().parent / "runners"


def _interpreter(toolchain: Toolchain) -> Argv:
    """Every library set is on the path, since any file of the project may import from one."""
    paths = [*toolchain.libraries, *(path for each in toolchain.sets for path in each.search_paths)]
    binary_paths = [path for each in toolchain.sets for path in each.binary_paths]
    libraries = with_libraries(toolchain, ":".join(map(str, paths)), binary_paths)
    return [*libraries, toolchain.compiler, "-s", "-B", *toolchain.flags]


def _execution(runner: str, modules: Sequence[str], test: str) -> Execution:
    """`modules` are those that the runner loads before any file of the project."""

    def run(toolchain: Toolchain, files: Files) -> Argv:
        written = [file.name for file in files if not isinstance(file, TestFile | UnchangedFile)]
        return [*_interpreter(toolchain), _RUNNERS / runner, REPORT, *names_of_tests(files), "--", *written]

    def warm(toolchain: Toolchain, files: Files) -> WarmPython:
        server = warm_python(_interpreter(toolchain), (*modules, "project_guard", "project_paths"), files)
        return replace(server, memo=runner, is_trusted=False)  # pytest loads any plug-in that it finds

    assert LANGUAGE.execution
    return Execution(run=run, warm=warm, test=test, crash=LANGUAGE.execution.crash, startup_seconds=1)


def _find_pytest(toolchain: Toolchain) -> Sequence[Path] | None:
    """It is in a library set, among the config's libraries, or among the packages of the Python itself."""
    own = toolchain.compiler.parent.parent.glob("lib/python3*/*-packages")
    places = [*toolchain.libraries, *(path for each in toolchain.sets for path in each.search_paths), *own]
    return next(([place / "pytest"] for place in places if (place / "pytest").is_dir()), None)


_UNITTEST = """import unittest
class Test(unittest.TestCase):
    def test_product(self): self.assertEqual(4 * 3, EXPECTED)
"""
_USUAL = replace(LANGUAGE, latest=None)

FRAMEWORKS = (
    framework_of(
        _USUAL,
        "unittest",
        "unittest",
        Framework(test_name="test_product.py"),
        _execution("run_unittest.py", ("unittest", "xml.etree.ElementTree"), _UNITTEST),
        Packages(),
    ),
    framework_of(
        _USUAL,
        "pytest",
        "pytest",
        Framework(find=_find_pytest, test_name="test_product.py", libraries=("pytest",)),
        _execution(
            "run_pytest.py",
            ("pytest_rehearsal", "pytest_needs"),
            "def test_product(): assert 4 * 3 == EXPECTED",
        ),
        Packages(),
    ),
)
