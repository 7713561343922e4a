"""Usage: python -m tests.checks.throughput. What the product itself costs per sample, at two sizes."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from graders.benchmarks.reader_types import ImportOptions
from graders.workspace.gc_tuning import collect_less_often
from graders.workspace.importing.importer import import_paths
from store.database import Database
from tests.checks.load import busy_seconds, grade_for_peak_mb, idle_seconds
from tests.checks.product import print_table, product

_PROBLEMS = 1000
_CODE = (
    "def f(n):\n"
    + "    n = n + 0\n" * 20
    + "    return n\ndef check(candidate):\n    assert candidate(4) == ????\ncheck(f)"
)


def _import(database: Database, models: range) -> float:
    """Every model gives the same answers. Returns the seconds."""
    entries = json.dumps([{"id": n, "code": _CODE, "answer": str(n)} for n in range(_PROBLEMS)])
    with tempfile.TemporaryDirectory() as folder:
        for model in models:
            Path(folder, f"model{model}_py_output.json").write_text(entries)
        started = time.perf_counter()
        import_paths(database, [Path(folder)], ImportOptions())
        return time.perf_counter() - started


def _grade(database: Database) -> tuple[float, float, float]:
    """The seconds, the worker's start included; its peak memory in MB; and how busy the cores were."""
    started, busy, idle = time.perf_counter(), busy_seconds(), idle_seconds()
    peak = grade_for_peak_mb(database)
    seconds = time.perf_counter() - started
    busy, idle = busy_seconds() - busy, idle_seconds() - idle
    return seconds, peak, busy / (busy + idle)


def _measure(database: Database, models: int) -> Iterator[tuple[str, ...]]:
    _import(database, range(1))
    seconds, peak, busy = _grade(database)
    yield (
        "Grading, empty cache",
        f"{_PROBLEMS:,}",
        f"{seconds:.1f}",
        f"{_PROBLEMS / seconds:,.0f}",
        f"{peak:.0f} MB; cores {busy:.0%} busy",
    )
    for some in (range(1, 1 + models), range(1 + models, 1 + 11 * models)):
        samples, seconds = len(some) * _PROBLEMS, _import(database, some)
        yield "Import", f"{samples:,}", f"{seconds:.1f}", f"{samples / seconds:,.0f}", ""
        seconds, peak, _ = _grade(database)
        yield (
            "Grading, full cache",
            f"{samples:,}",
            f"{seconds:.1f}",
            f"{samples / seconds:,.0f}",
            f"{peak:.0f} MB",
        )


@click.command()
@click.option("--thousands", type=click.IntRange(1), default=10, show_default=True, help="The smaller size.")
def main(thousands: int) -> None:
    collect_less_often()  # as the import command does
    with product() as run:
        rows = list(_measure(Database(run.database), thousands))
    print_table(("what", "samples", "seconds", "a second", "the worker"), *rows)


if __name__ == "__main__":
    main()
