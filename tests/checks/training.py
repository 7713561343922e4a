"""Usage: python -m tests.checks.training COMMAND. Checks of the exports `sft`, `dpo` and `rows`."""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from multiprocessing import Process
from pathlib import Path

import click

from graders.model.attempt import Attempt
from graders.model.status import Blame, Status
from store import attempts, queries
from store.database import Database
from store.filters import Filter
from tests.checks.large_import import MOST_MEGABYTES, write
from tests.checks.product import Product, print_table, product

_ROLLOUTS = 4
_FILES = ("sft.jsonl", "sft.parquet", "dpo.jsonl", "dpo.parquet")


def rows(count: int, characters: int) -> Iterator[dict[str, str]]:
    """Reasoning replies, four to a problem, of which every other one is right."""
    chance = random.Random(0)
    words = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(1, 9))) for _ in range(5000)]
    text = " ".join(chance.choices(words, k=characters * 20))
    for number in range(count):
        problem, rollout = divmod(number, _ROLLOUTS)
        start = chance.randrange(len(text) - characters)
        code = f"x = {problem + rollout % 2 - rollout} + {rollout}"
        yield {
            "id": str(problem),
            "language": "python",
            "system": "Be brief.",
            "prompt": f"Set x to {problem}.",
            "response": f"<think>{text[start : start + characters]}</think>\n```python\n{code}\n```",
            "tests": f"assert x == {problem}",
        }


def build(run: Product, count: int, characters: int) -> None:
    """Fills the database, and gives the replies their verdicts without running them."""
    path = run.database.with_name("wren.jsonl")
    write(path, rows(count, characters))
    run("import", path, quiet=True)
    path.unlink()
    with closing(Database(run.database)) as database, database.write() as session:
        for place, number in enumerate(queries.sample_ids(session, Filter())):
            failure = Attempt(
                sample_id=number, status=Status.WRONG_ANSWER, blame=Blame.MODEL, language="python"
            )
            attempts.record(
                session,
                [
                    failure
                    if place % 2
                    else Attempt(sample_id=number, status=Status.PASSED, language="python")
                ],
            )


@click.group()
def main() -> None:
    """Checks the exports for training."""


@main.command()
@click.option("--gigabytes", default=5.0)
@click.option("--characters", default=50_000, help="The length of a reply.")
@click.argument("files", nargs=-1)
def memory(gigabytes: float, characters: int, files: tuple[str, ...]) -> None:
    """Fails if an export takes more than 400 MB. It needs four times the replies' size on the disk."""
    table = []
    with product() as run:
        builder = Process(target=build, args=(run, int(gigabytes * 1e9 / characters), characters))
        builder.start()  # apart, so that the exports do not inherit its peak
        builder.join()
        for name in files or (*_FILES, "rows.jsonl", "rows.parquet"):
            path = run.database.with_name(name)
            options = () if path.stem == "rows" else ("--best", "2")
            exporter = subprocess.Popen([*run.command, "export", path.stem, "--out", str(path), *options])
            _, exporter.returncode, usage = os.wait4(exporter.pid, 0)
            if exporter.returncode:
                raise click.ClickException("The export failed.")
            seconds = round(usage.ru_utime + usage.ru_stime)
            table.append((name, path.stat().st_size >> 20, usage.ru_maxrss >> 10, seconds))
            path.unlink()
    print_table(("export", "MB written", "peak MB", "CPU seconds"), *table)
    if any(row[2] > MOST_MEGABYTES for row in table):
        raise click.ClickException(f"More than {MOST_MEGABYTES} MB.")


@main.command()
@click.option(
    "--python", help="A Python that has datasets, transformers and trl. By default they are installed."
)
def trainers(python: str | None) -> None:
    """Fails unless Hugging Face's `datasets` loads each export, and TRL takes each row for a conversation."""
    with tempfile.TemporaryDirectory() as folder, product() as run:
        if python is None:
            subprocess.run([sys.executable, "-m", "venv", f"{folder}/venv"], check=True)
            python = f"{folder}/venv/bin/python"
            for packages in (["datasets", "transformers", "jinja2"], ["--no-deps", "trl"]):  # without torch
                subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        build(run, 40, 200)
        paths = [Path(folder, name) for name in _FILES]
        for path in paths:
            run("export", path.stem, "--out", path, "--best", 2)
        offline = {"HF_HOME": f"{folder}/cache", "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
        loader = Path(__file__).with_name("training_run.py")
        if subprocess.run([python, "-I", loader, *paths], env=os.environ | offline).returncode:
            raise click.ClickException("An export was not accepted.")


if __name__ == "__main__":
    main()
