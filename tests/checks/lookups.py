"""Usage: python -m tests.checks.lookups. Which real answers are taken for lookups, and what looking costs."""

import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import click

from graders.judges.lookups import is_lookup
from graders.replies.parsed import parse_reply
from store import cases
from store.database import Database
from store.filters import Filter
from tests.checks.product import data_option, database_option, print_table, product

FILES = (
    "evalplus/datasets/HumanEvalPlus-v0.1.9.jsonl.gz",
    "evalplus/datasets/MbppPlus-v0.1.0.jsonl",
    "evalplus/outputs/*/*/generated*",
    "livecodebench/datasets/release_v1-public-only.jsonl",
    "livecodebench/outputs/*/*_eval_all.json",
    "training/KodCode*",
    "chat/*/*.jsonl",
)


@click.command()
@data_option
@database_option
def main(data: Path, db: Path | None) -> None:
    """Runs no answer. It reads all that no published verdict fails, and prints those that it would mark."""
    read, marked, seconds = Counter[str](), Counter[str](), Counter[str]()
    with product(db) as run:
        if not run.database.exists():
            run("import", *(path for pattern in FILES for path in data.glob(pattern)), quiet=True)
        with closing(Database(run.database)) as database, database.read() as session:
            for case in cases.selected(session, Filter()):
                sample = case.sample
                if sample.published is False or case.suite is None:
                    continue
                blocks = parse_reply(case.reply.text).code_blocks(sample.language)
                code = "\n".join(block.code for block in blocks if block.is_in(sample.language))
                name, started = f"{sample.benchmark} {sample.model} {sample.group}", time.process_time()
                if is_lookup(code, sample.language, case.suite):
                    click.echo(f"--- {name} {sample.key}, published: {sample.published}\n{code}")
                    marked[name] += 1
                seconds[name] += time.process_time() - started  # type: ignore[assignment]
                read[name] += 1
    rows = (
        (name, count, marked[name], f"{1000 * seconds[name] / count:.2f}") for name, count in read.items()
    )
    print_table(("answers", "read", "marked", "CPU ms each, without the parser's process"), *rows)


if __name__ == "__main__":
    main()
