"""Usage: python -m tests.checks.start_up [CHECKOUT]. How long `import` and `grade` of one sample take."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from tests.checks.product import Product, byte_compile, print_table
from tests.support import ROOT, write_lines

_TRIES = 7
_TARGET = 1.5
"""How many times as quick as the release of database format 11 we mean to be."""
_ROW = {"id": "one", "language": "python", "tests": "assert f() == 1", "response": "def f(): return 1"}


def _seconds(checkout: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        replies = write_lines(Path(folder, "wren.jsonl"), [_ROW])
        command = Product(Path(folder, "one.db")).command
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        started = time.monotonic()
        for arguments in (["import", replies], ["grade"]):
            subprocess.run([*command, *arguments], env=environment, check=True, capture_output=True)
        seconds = time.monotonic() - started
        time.sleep(1)  # for the worker to end
        return seconds


@click.command()
@click.argument("earlier", required=False, type=click.Path(exists=True, resolve_path=True, path_type=Path))
def main(earlier: Path | None) -> None:
    """Times this checkout, in turns with an earlier one if that is given. Fails if the target is missed."""
    checkouts = [ROOT, *filter(None, [earlier])]
    for checkout in checkouts:
        byte_compile(checkout)
    tries = [[_seconds(checkout) for checkout in checkouts] for _ in range(_TRIES)]
    ours, *theirs = medians = [median(column) for column in zip(*tries, strict=True)]
    rows = zip(checkouts, medians, strict=True)
    print_table(("checkout", "median"), *((checkout.name, f"{seconds:.2f} s") for checkout, seconds in rows))
    if theirs and theirs[0] / ours < _TARGET:
        raise click.ClickException(f"We are {theirs[0] / ours:.2f} times as quick, and not {_TARGET}.")


if __name__ == "__main__":
    main()
