"""Prints data to stdout, and progress and messages to stderr. No text is read as markup."""

import json
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
from rich.cells import cell_len

from graders.model.text import one_line, printable

_LOG_SECONDS = 15


def say(*lines: str) -> None:
    """Prints messages to stderr."""
    for line in lines:
        click.echo(printable(line), err=True)


def json_lines(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
    sys.stdout.flush()


def records(rows: Sequence[dict[str, Any]], *, as_json: bool, otherwise: str) -> None:
    """Prints rows as JSON Lines or as a table. In place of an empty table, it says `otherwise`."""
    if as_json:
        json_lines(rows)
    elif rows:
        table(list(rows[0]), [list(map(str, row.values())) for row in rows])
    else:
        say(otherwise)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str] = (), longest: int = 300
) -> None:
    """Prints a table with one line per row, so that `grep` and `less -S` work on it.

    A cell is cut only at `longest` characters, however narrow the terminal.
    """
    cells = [list(headings), *([one_line(text, longest) for text in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for number, row in enumerate(cells):
        padded = (
            " " * (width - cell_len(text)) + text
            if heading in right
            else text + " " * (width - cell_len(text))
            for heading, width, text in zip(headings, widths, row, strict=True)
        )
        click.secho("  ".join(padded).rstrip(), bold=number == 0 or None)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Shows a progress bar, and yields the function `update(done, total, note="")` that moves it.

    Without a terminal, it writes a line now and then instead.
    """
    with _bar(title) if sys.stderr.isatty() else _lines(title) as update:
        yield update


@contextmanager
def _bar(title: str) -> Iterator[Callable[..., None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    note_column = TextColumn("{task.fields[note]}", markup=False)
    columns = (TextColumn(title), BarColumn(20), MofNCompleteColumn(), note_column)
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task(title, total=None, note="")
        yield lambda done, total, note="": bar.update(task, completed=done, total=total, note=note)


@contextmanager
def _lines(title: str) -> Iterator[Callable[..., None]]:
    logged = time.monotonic()

    def update(done: int, total: int, note: str = "") -> None:
        nonlocal logged
        if time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            say(f"{title} {done}/{total} {note}".strip())

    yield update
