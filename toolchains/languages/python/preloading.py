"""Chooses the libraries that a job's warm Python loads before it forks."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from toolchains.job import Files
from toolchains.language import Argv
from toolchains.libraries import imports
from toolchains.libraries.library import Ecosystem
from toolchains.warm import SANDBOX_FOLDER, WarmPython

_FOLDER = Path(__file__).resolve().parent
_SERVER = (
    "import sys; sys.path += sys.argv[1:4]; from inside.python_server import serve;"
    " from python_harness.warm import main; main(serve)"
)
_SLOW_TO_IMPORT = {
    "bs4": "",
    "flask": "",
    "matplotlib": "pyplot",
    "networkx": "",
    "nltk": "",
    "numpy": "",
    "openpyxl": "",
    "pandas": "",
    "pytest": "",
    "requests": "",
    "scipy": "cluster fft fftpack integrate interpolate linalg ndimage optimize signal sparse spatial special"
    " stats",
    "seaborn": "",
    "sklearn": "cluster datasets decomposition ensemble feature_extraction feature_selection impute"
    " linear_model metrics model_selection naive_bayes neighbors pipeline preprocessing svm tree",
    "statsmodels": "api",
    "sympy": "",
    "unittest": "mock",
}
"""The packages that are safe to fork after, each with its slow submodules that must be imported by name.

None of them leaves a thread running or a file open, and the warm Python reseeds their random numbers.
"""
_IMPLIED = {
    "matplotlib": "numpy",
    "matplotlib.pyplot": "matplotlib",
    "pandas": "numpy",
    "scipy": "numpy",
    "seaborn": "matplotlib matplotlib.pyplot numpy pandas",
    "sklearn": "numpy scipy scipy.linalg scipy.sparse",
}
"""The modules that each module loads anyway. Leaving these out lets more jobs share a warm Python."""
_HARMLESS = {"numpy", "pandas", "pytest", "unittest", "unittest.mock"}
"""These may be loaded outside the sandbox. Others write files as they load, such as Matplotlib's fonts."""
_FROM_IMPORT = re.compile(r"(?m)^[ \t]*+from (\w++) import \(?([\w, ]++)")
_MEGABYTES, _MEGABYTES_OF_A_LIBRARY = 100, 40


def warm_python(interpreter: Argv, modules: Sequence[str], files: Files, prelude: str = "") -> WarmPython:
    """Declares the warm Python for these files.

    A library is loaded ahead only for the jobs that import it, since it makes every copy slower.
    """
    libraries = slow_imports(files)
    folders = _FOLDER, _FOLDER / "runners", SANDBOX_FOLDER
    start = [*interpreter, "-c", _SERVER, *folders, prelude, " ".join(modules), " ".join(libraries)]
    megabytes = _MEGABYTES + _MEGABYTES_OF_A_LIBRARY * len(libraries)
    return WarmPython(start, interpreter, megabytes, is_trusted=_HARMLESS.issuperset(libraries))


def slow_imports(files: Files) -> list[str]:
    slow = set()
    for name in _imported(files):
        package, part, *_ = f"{name}.".split(".")
        if package in _SLOW_TO_IMPORT:
            slow.add(package)
            if part in _SLOW_TO_IMPORT[package].split():
                slow.add(f"{package}.{part}")
    return sorted(slow.difference(*(_IMPLIED.get(name, "").split() for name in slow)))


def _imported(files: Files) -> Iterator[str]:
    """Yields the names of the imported modules, and of what `from` imports, which may be modules too."""
    for file in files:
        if any(package in file.text for package in _SLOW_TO_IMPORT):
            yield from imports.of_code(Ecosystem.PYTHON, file.text)
            for package, listed in _FROM_IMPORT.findall(file.text):
                yield from (f"{package}.{name}" for name in listed.replace(",", " ").split())
