"""Libraries that a warm Python loads before it forks."""

import pytest

from tests.support import need
from toolchains.job import Job, ProgramRun, SourceFile
from toolchains.languages.python.preloading import slow_imports
from toolchains.machine import Machine
from toolchains.machine.config import Overrides
from toolchains.sandbox.launch import Sandbox, Tier

NOTES_ITS_LOADING = """import ctypes, os, random
token, setting, folder = random.random(), os.environ.get("TIDE"), os.path.dirname(__path__[0])
REMOUNT, BIND, DETACH = 32, 4096, 2
libc = ctypes.CDLL(None)
path = folder.encode()
changes = [libc.mount(None, path, None, REMOUNT | BIND, None), libc.umount2(path, DETACH)]
try:
    open(folder + "/written", "w")
except OSError:
    pass
def __getattr__(name):
    if name != "tree":
        raise AttributeError(f"sklearn has no attribute {name!r}")
    return __import__("sklearn.tree", fromlist=["tree"])
"""


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("libraries")
    (folder / "sklearn").mkdir()
    (folder / "sklearn/__init__.py").write_text(NOTES_ITS_LOADING)
    for part in ("svm", "tree"):
        (folder / f"sklearn/{part}.py").write_text("")
    return folder


@pytest.fixture(scope="module")
def printed(libraries):
    need("python")
    machine = Machine(Sandbox(Tier.BUBBLEWRAP), {"python": Overrides(libraries=(libraries,))})

    def run(code, *others):
        (step,) = machine.run(
            Job("python", (SourceFile("main.py", code), *others), runs=(ProgramRun(),))
        ).runs
        return step.output.splitlines()[-1]

    yield run
    machine.sandbox.stop()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import math  # import pandas", []),
        ("import numpy as np, pandas as pd", ["pandas"]),
        ("from scipy import stats, constants", ["scipy", "scipy.stats"]),
        ("def f():\n    from sklearn.svm._base import x", ["sklearn", "sklearn.svm"]),
        ("import numpy.f2py.__main__", ["numpy"]),
    ],
)
def test_only_known_modules_are_loaded_ahead(code, expected):
    assert slow_imports((SourceFile("main.py", code),)) == expected


def test_a_library_is_loaded_once_whatever_a_comment_says(printed):
    code = "import sklearn\nprint(sklearn.token)"
    assert printed(code) == printed(f"{code}  # inspect sys.modules")


def test_a_module_of_the_program_sees_the_command_that_it_would_see_cold(printed):
    module = SourceFile("tide.py", "import sys\nprint(sys.orig_argv[-1])")
    assert printed("import tide", module) == "main.py"


@pytest.mark.containment
def test_a_library_that_is_loaded_ahead_cannot_change_the_sandboxs_mounts(printed, libraries):
    assert printed("import sklearn\nprint(sklearn.changes)") == "[-1, -1]"
    assert not (libraries / "written").exists()


def test_a_part_of_a_library_is_not_there_until_it_is_imported(printed):
    unused_import = SourceFile("other.py", "import sklearn.svm")
    assert "has no attribute 'svm'" in printed("import sklearn as s\nprint(s.svm)", unused_import)


def test_a_part_that_a_library_loads_on_demand_needs_no_new_python(printed):
    code = "import sklearn\nprint(sklearn.tree and sklearn.token)"
    unused_import = SourceFile("other.py", "import sklearn.tree")
    assert printed(code, unused_import) == printed(code, unused_import)


def test_a_file_of_the_job_hides_a_library(printed):
    assert printed("import sklearn.svm", SourceFile("sklearn.py", "")).endswith("is not a package")


def test_a_library_sees_the_settings_that_a_program_makes_first(printed):
    assert printed("import os\nos.environ['TIDE'] = 'low'\nimport sklearn\nprint(sklearn.setting)") == "low"
