"""Usage: python -m tests.checks.suspects. The suspect answers on LiveCodeBench, against its known errata."""

from contextlib import closing
from pathlib import Path

import click

from graders.model.finding import FindingKind
from graders.workspace.auditing.comparing import find_suspects_and_duplicates
from store import findings
from store.database import Database
from store.filters import Filter
from tests.checks.product import data_option, database_option, print_table, product

SHOWN = {"abc311_c", "abc333_e", "abc337_e", "abc343_a"}
"""The errata whose public tests fail a published answer that is right, or that they cannot judge."""


@click.command()
@data_option
@database_option
def main(data: Path, db: Path | None) -> None:
    """Grades the published answers on the public tests, and prints the errata and every suspect."""
    outputs = sorted(data.glob("livecodebench/outputs/*/*_eval_all.json"))
    with product(db) as run:
        run("import", data / "livecodebench/datasets/release_v1-public-only.jsonl", *outputs, quiet=True)
        run("grade", "--where", "paired:yes", "--timeout", 1, quiet=True)
        with closing(Database(run.database)) as database:
            find_suspects_and_duplicates(database, Filter())
            with database.read() as session:
                found = findings.by_problem(session, Filter(), [FindingKind.SUSPECT_ANSWER])
        rows = [row for row in run.rows("problems") if row["flaw"] or row["problem_id"] in found]
    print_table(
        ("problem", "erratum", "passes", "suspect"),
        *(
            (row["id"], row["flaw"], f"{row['passed']} of {row['samples']}", own[0].summary if own else "")
            for row in rows
            for own in [found.get(row["problem_id"])]
        ),
    )
    if missed := SHOWN - {row["id"] for row in rows if row["problem_id"] in found}:
        raise click.ClickException(f"Not found: {', '.join(sorted(missed))}.")


if __name__ == "__main__":
    main()
