"""Declares unittest and pytest. Each is started by a script that the project cannot replace."""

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
    """Returns Python's command with every library set on its path, since any file may import from one."""
    paths = [
        *toolchain.libraries,
        *(path for library_set in toolchain.sets for path in library_set.search_paths),
    ]
    binary_paths = [path for library_set in toolchain.sets for path in library_set.binary_paths]
    libraries = with_libraries(toolchain, ":".join(map(str, paths)), binary_paths)
    return [*libraries, toolchain.compiler, "-s", "-B", *toolchain.flags]


def _execution(runner: str, modules: Sequence[str], test: str) -> Execution:
    """Declares how a runner is started. `modules` are those that it loads before any file of the project."""

    def run(toolchain: Toolchain, files: Files) -> Argv:
        written = [file.name for file in files if not isinstance(file, TestFile | UnchangedFile)]
        return [*_interpreter(toolchain), _RUNNERS / runner, REPORT, *names_of_tests(files), "--", *written]

    def warm(toolchain: Toolchain, files: Files) -> WarmPython:
        server = warm_python(_interpreter(toolchain), (*modules, "project_guard", "project_paths"), files)
        return replace(server, memo=runner, is_trusted=False)  # pytest loads any plug-in that it finds

    assert LANGUAGE.execution
    return Execution(run=run, warm=warm, test=test, crash=LANGUAGE.execution.crash, startup_seconds=1)


def _find_pytest(toolchain: Toolchain) -> Sequence[Path] | None:
    """Finds pytest in the config's `libraries`, in a library set, or among the Python's own packages."""
    site_packages = toolchain.compiler.parent.parent.glob("lib/python3*/*-packages")
    places = [
        *toolchain.libraries,
        *(path for library_set in toolchain.sets for path in library_set.search_paths),
        *site_packages,
    ]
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
