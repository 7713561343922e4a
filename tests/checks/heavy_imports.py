"""Usage: python -m tests.checks.heavy_imports [WORK...]. Programs with libraries, beside plain ones."""

import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import click

from tests.checks.product import Product, print_table, product
from tests.support import write_json


class Work(NamedTuple):
    code: str
    tests: str = "assert f() == 3"


PLAIN = Work("def f():\n    return sum([1, 2])")
WORKS = {
    "pandas": Work("import pandas as pd\ndef f():\n    return int(pd.DataFrame({'a': [1, 2]}).a.sum())"),
    "numpy": Work("import numpy as np\ndef f():\n    return int(np.array([1, 2]).sum())"),
    "scipy": Work("from scipy import stats\ndef f():\n    return int(stats.rankdata([5, 7]).sum())"),
    "sklearn": Work(
        "from sklearn.preprocessing import LabelEncoder\n"
        "def f():\n    return len(LabelEncoder().fit([4, 5, 6]).classes_)"
    ),
    "matplotlib": Work("import matplotlib.pyplot as plt\ndef f():\n    return plt.figure(3).number"),
    "pytest": PLAIN._replace(tests="import pytest\ndef test_f():\n    assert f() == pytest.approx(3)"),
    "pytest-session": PLAIN._replace(
        tests="import pytest\n@pytest.mark.parametrize('n', [3, 3.0])\ndef test_f(n):\n    assert f() == n"
    ),
}


def _seconds(name: str, work: Work, count: int, folder: Path) -> float:
    """Each copy of the program has a comment of its own, so that no cache can answer for it."""
    rows = [
        {"id": number, "language": "python", "reply": f"{work.code}\n# copy {number}\n", "tests": work.tests}
        for number in range(count)
    ]
    run, started = Product(folder / f"{name}.db"), time.monotonic()
    run("import", write_json(folder / f"{name}.json", rows), quiet=True)
    run("grade", quiet=True)
    seconds = time.monotonic() - started
    if len(run.rows("results", "--where", "status:passed")) != count:
        raise click.ClickException(f"Not all of the {name} programs pass.")
    return seconds


@click.command()
@click.option("--programs", default=300, show_default=True)
@click.option("--libraries", type=click.Path(path_type=Path), help="Keep the library set here.")
@click.argument("names", metavar="[WORK]...", nargs=-1, type=click.Choice(list(WORKS)))
def main(programs: int, libraries: Path | None, names: tuple[str, ...]) -> None:
    """Times each from the file to the verdicts, after one untimed program."""
    names = names or tuple(WORKS)
    with tempfile.TemporaryDirectory() as folder, product() as run:
        os.environ["CODEEVAL_LIBRARIES"] = str((libraries or Path(folder, "libraries")).absolute())
        packages = dict.fromkeys(name.partition("-")[0] for name in names)
        run("libraries", "add", "python", *packages, "--yes", quiet=True)
        _seconds("first", PLAIN, 1, Path(folder))
        plain = _seconds("plain", PLAIN, programs, Path(folder))
        seconds = {name: _seconds(name, WORKS[name], programs, Path(folder)) for name in names}
    rows = [
        (name, f"{each:.1f} s", f"{each / plain:.2f}") for name, each in {"plain": plain, **seconds}.items()
    ]
    print_table((f"{programs} programs", "time", "times the plain ones'"), *rows)


if __name__ == "__main__":
    main()
