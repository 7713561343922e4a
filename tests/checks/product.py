"""The product as a script sees it, and the published data."""

import compileall
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

data_option = click.option(
    "--data",
    envvar="CODEEVAL_DATA",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of the published data. By default CODEEVAL_DATA.",
)
database_option = click.option(
    "--db", type=click.Path(path_type=Path), help="Keep the work in this database, and resume from it."
)


@dataclass(frozen=True)
class Product:
    database: Path

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-P", "-m", "tui", "--db", str(self.database)]

    def __call__(self, *arguments: object, quiet: bool = False) -> str:
        """A quiet command shows its messages only if it fails."""
        command, messages = [*self.command, *map(str, arguments)], subprocess.PIPE if quiet else None
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=messages, text=True)
        if done.returncode:
            raise click.ClickException(f"`{arguments[0]}` ended with {done.returncode}. {done.stderr or ''}")
        return done.stdout

    def rows(self, *arguments: object) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self(*arguments, "--json").splitlines()]


def byte_compile(checkout: Path) -> None:
    """Compiles a checkout as an installation would, even where Python is told to write no bytecode."""
    for package in ("codeeval", "tui", "graders", "store", "toolchains"):
        compileall.compile_dir(checkout / package, quiet=1)


@contextmanager
def product(database: Path | None = None) -> Iterator[Product]:
    byte_compile(Path(__file__).parents[2])
    with tempfile.TemporaryDirectory() as folder:
        yield Product(database or Path(folder, "check.db"))


def print_table(*rows: tuple[object, ...]) -> None:
    """As Markdown, the first row being the headings."""
    for row in (rows[0], ("---",) * len(rows[0]), *rows[1:]):
        click.echo(f"| {' | '.join(map(str, row))} |")
