"""Usage: python -m tests.checks.responsiveness. Times the app in a terminal while a run uses every core."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from graders.workspace import selection
from store import tallies
from store.database import Database
from tests.checks.load import peak_mb
from tests.checks.population import add_scorer, populate
from tests.checks.product import Product, database_option, print_table, product
from tests.checks.terminal import Terminal


def _cursor_keys(app: Terminal, until: str, first: int) -> float:
    """The median of 15."""
    times = []
    for number in range(first, first + 15):
        times.append(app.seconds("j", until.format(number)))
        app.settle(0.15)
    return statistics.median(times)


@contextmanager
def _busy(run: Product) -> Iterator[None]:
    """Answers that each take a second of CPU, graded into the same database."""
    code = (
        "def f(n): return sum(range(n)) * 0\ndef check(candidate):\n    assert candidate(????) == 0\ncheck(f)"
    )
    entries = [{"id": n, "code": code, "answer": f"candidate({50_000_000 + n})"} for n in range(2000)]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "py_input.json")).write_text(json.dumps(entries))
        run("import", file, "--model", "busy")
    run("rerun", "--detach", "--where", "model:busy status:*")
    try:
        time.sleep(5)
        yield
    finally:
        run("cancel")


def _walk(app: Terminal, count: Callable[[str], int], scorer: str) -> Iterator[tuple[str, float, float]]:
    yield "First screen", app.seconds("", "overall"), 2
    app.settle(3)
    if scorer:
        yield "Turning to the scorer", app.seconds("z", f"by {scorer} .z[^$]*rule"), 2
        app.settle(3)
    yield "Cursor key, scores", statistics.median(_timed_moves(app)), 0.05
    yield "Cause list", app.seconds("C", r"kinds of \d"), 0.5
    app.settle(2)
    app.seconds("\x1b", "Scores")
    app.settle(2)
    yield "Trend", app.seconds("S", "Enter compares"), 1
    app.settle(0.5)
    yield "Cursor key, trend, while drops are tested", statistics.median(_timed_steps(app)), 0.05
    app.seconds("\r", "shared problems")  # for the peak of memory
    app.settle(1)
    app.seconds("\x1b", "Trend")
    app.seconds("\x1b", "Scores")
    app.settle(2)
    yield "All samples", app.seconds("a", r"Samples · 1 of \d"), 0.5
    yield "Cursor key, samples, while the list loads", _cursor_keys(app, "Samples · {} of", 2), 0.05
    app.settle(5)
    typed = ""
    for text in ("lang:rust", "status:failed", "model:model-7"):
        app.seconds("/", "Tab:")
        app.settle(0.5)
        typed = f"{typed} {text}"
        listed = f"Samples · 1 of {count(typed):,}"
        yield f"Filter, adding `{text}`", app.seconds(f"\x1b[200~{text}\x1b[201~", listed), 0.5
        app.seconds("\r", "Open")
        app.settle(1)
    app.seconds("\x1b", "Scores")
    app.settle(1)
    app.seconds("a", r"Samples · 1 of \d")
    app.seconds("/", "Tab:")
    app.settle(5)
    app.seconds("\x1b[200~nowhere\x1b[201~", "searching")
    yield "A key, during a text search", app.seconds("x", "nowherex"), 0.05


def _count(database: Database, text: str) -> int:
    with database.read() as session:
        return tallies.count(session, selection.parse(text))


def _timed_moves(app: Terminal) -> Iterator[float]:
    for language in ("bash", "cpp", "csharp", "d", "go", "java", "javascript"):
        for task in ("input", "output"):
            yield app.seconds("j", f"· {language} {task}")
            app.settle(0.15)


def _timed_steps(app: Terminal) -> Iterator[float]:
    for key in "hl" * 8:
        yield app.seconds(key, r"· model-\d+ ·")
        app.settle(0.15)


@click.command()
@click.option("--samples", default=1_000_000, show_default=True, type=click.IntRange(200_000))
@click.option("--repeats", default=1, type=click.IntRange(1), help="The most samples that a problem has.")
@click.option("--scorer", default="", help="Add a second scorer of this name, and time its screens.")
@database_option
def main(samples: int, repeats: int, scorer: str, db: Path | None) -> None:
    with product(db) as run:
        if not _count(database := Database(run.database), ""):
            populate(database, samples, repeats)
        if scorer:
            add_scorer(database, scorer)
        with _busy(run):
            started = time.perf_counter()
            subprocess.run([*run.command, "--help"], stdout=subprocess.DEVNULL, check=True)
            times = [("`--help`", time.perf_counter() - started, 0.3)]
            app = Terminal(run.command)
            try:
                times += _walk(app, partial(_count, database.through(scorer)), scorer)
                memory = peak_mb(app.process.pid)
            finally:
                app.process.kill()
    rows = [(what, f"{took * 1000:,.0f} ms", f"{target * 1000:,.0f} ms") for what, took, target in times]
    print_table(("what", "measured", "target"), *rows, ("Peak memory", f"{memory:.0f} MB", "300 MB"))


if __name__ == "__main__":
    main()
